#include "check/point_checks.h"

#include <algorithm>

namespace tacit::check {

RouteKey PointChecks::onlyFlags(RouteKey key, RouteKey::Extent extent) const {
  std::uint32_t left = point_->flagBits;
  for (model::Word& word : key.words) {
    if (left < 64) word &= (model::Word{1} << left) - 1;
    left -= std::min(left, 64U);
  }
  key.extent = extent;
  return key;
}

const Route* PointChecks::compiled(const RouteKey& key) {
  if (const auto known = routes_.find(key); known != routes_.end()) return known->second.get();
  std::unique_ptr<Route> route = compileRoute(*point_, obligations_, key);
  if (!route) return nullptr;
  for (auto& lack : std::exchange(route->lacking, {})) lacks_.insert(std::move(lack));
  return routes_.emplace(key, std::move(route)).first->second.get();
}

const Route* PointChecks::routeFor(std::span<const model::Word> key, bool unfinished) {
  const RouteKey whole{.words = {key.begin(), key.end()}};
  const std::scoped_lock lock(mutex_);
  if (unfinished) return compiled(onlyFlags(whole, RouteKey::Extent::Unfinished));
  if (routes_.size() < kMostRoutes || point_->blocks.empty() || routes_.contains(whole))
    return compiled(whole);
  const std::optional<model::Path> path = model::followKey(*point_, key);
  if (!path) return nullptr;
  overflowed_ = true;
  const bool ends = endsNormally(point_->blocks[path->steps.back().block].end);
  return compiled(onlyFlags(whole, ends ? RouteKey::Extent::Ends : RouteKey::Extent::Start));
}

const Route& PointChecks::routeWithout(const Route& route, const Route::Premise& premise) {
  if (const Route* known = premise.otherwise.load(std::memory_order_acquire)) return *known;
  RouteKey key = route.key;
  key.changed.push_back(premise.position);
  const std::scoped_lock lock(mutex_);
  if (routes_.size() >= kMostRoutes) key = {.words = key.words, .trustsRereads = false};
  const Route* other = compiled(key);
  premise.otherwise.store(other, std::memory_order_release);
  return *other;
}

std::optional<model::Expr> PointChecks::lackOf(std::uint32_t obligation) const {
  const auto lack = lacks_.find(obligation);
  return lack == lacks_.end() ? std::nullopt : std::optional(lack->second);
}

} // namespace tacit::check
