#include "check/run_checker.h"

#include "check/evidence.h"
#include "check/machine.h"

#include <algorithm>
#include <bit>

namespace tacit::check {
namespace {

constexpr unsigned kRecentRouteBits = 8;

} // namespace

void RunChecker::addModule(const std::string& /*program*/, std::uint32_t firstPoint,
                           const model::ModulePtr& module) {
  placement_.addModule(module);
  bound_.resize(std::max(bound_.size(), firstPoint + module->points.size()));
  for (std::size_t i = 0; i < module->points.size(); ++i)
    bound_[firstPoint + i] = {.point = &module->points[i]};
}

void RunChecker::addRows(std::uint32_t thread, std::span<const model::Word> rows) {
  site_.thread = thread;
  watchedDepth_ = breaches_.watchedDepth(thread);
  while (!rows.empty()) {
    const auto header = std::bit_cast<wire::RowHeader>(rows.front());
    // After a wrong length, nothing tells where the next row starts.
    if (header.words == 0 || header.words > rows.size()) {
      ++malformed_;
      return;
    }
    if (!addRow(header, rows.subspan(1, header.words - 1))) ++malformed_;
    rows = rows.subspan(header.words);
  }
}

RunChecker::Visited& RunChecker::visit(const model::PointPtr& point) {
  const auto [entry, isNew] = visited_.try_emplace(point.get());
  Visited& visited = entry->second;
  if (!isNew) return visited;
  visited.checks = &placement_.checksOf(point);
  visited.outcomes.resize(visited.checks->obligations().size());
  if (!visited.outcomes.empty()) visited.routes.resize(std::size_t{1} << kRecentRouteBits);
  visited.keys.resize(visited.routes.size() * point->keyWords);
  return visited;
}

bool RunChecker::addRow(wire::RowHeader header, std::span<const model::Word> words) {
  if (header.point >= bound_.size() || bound_[header.point].point == nullptr) return false;
  Bound& bound = bound_[header.point];
  const model::Point& point = **bound.point;
  if (words.size() < point.keyWords) return false;
  ++site_.row;
  site_.depth = header.depth;
  if (site_.depth < watchedDepth_ && point.kind == model::Point::Kind::Function) {
    breaches_.follow(site_, point);
    watchedDepth_ = breaches_.watchedDepth(site_.thread);
  }
  if (bound.visited == nullptr) bound.visited = &visit(*bound.point);
  Visited& visited = *bound.visited;
  if (visited.outcomes.empty()) return true;

  key_.resize(point.keyWords);
  for (std::size_t i = 0; i < key_.size(); ++i) key_[i] = words[i];
  const std::span<const model::Word> values = words.subspan(key_.size());
  const Route* route = routeOf(visited, header.unfinished != 0);
  if (route == nullptr || values.size() < route->columns) return false;
  check(visited, *soundRoute(visited, route, values), values);
  return true;
}

const Route* RunChecker::routeOf(Visited& visited, bool unfinished) {
  if (unfinished) return visited.checks->routeFor(key_, true);
  model::Word hash = 0;
  for (const model::Word word : key_) hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
  const std::size_t slot = hash >> (64 - kRecentRouteBits);
  model::Word* recentKey = &visited.keys[slot * key_.size()];
  bool isRecent = visited.routes[slot] != nullptr;
  for (std::size_t i = 0; i < key_.size(); ++i)
    isRecent &= std::exchange(recentKey[i], key_[i]) == key_[i];
  if (!isRecent) visited.routes[slot] = visited.checks->routeFor(key_, false);
  return visited.routes[slot];
}

const Route* RunChecker::soundRoute(Visited& visited, const Route* route,
                                    std::span<const model::Word> values) {
  if (route->premises.empty()) return route;
  Machine machine(route->program, *visited.checks->point(), key_, values);
  for (const Route::Premise& premise : route->premises)
    if (machine.truthOf(premise.holds) != Truth::True)
      return soundRoute(visited, &visited.checks->routeWithout(*route, premise), values);
  return route;
}

void RunChecker::check(Visited& visited, const Route& route, std::span<const model::Word> values) {
  Machine machine(route.program, *visited.checks->point(), key_, values);
  NodeId guard = kAbsent;
  Truth applies = Truth::Unknown;
  for (const Route::Check& each : route.checks) {
    if (each.guard != guard) {
      guard = each.guard;
      applies = machine.truthOf(guard);
    }
    if (applies == Truth::False) continue;
    const Truth holds = applies == Truth::True ? machine.truthOf(each.holds) : Truth::Unknown;
    Outcome& outcome = visited.outcomes[each.obligation];
    if (holds == Truth::True)
      outcome.held = true;
    else if (holds == Truth::Unknown)
      outcome.undecided = true;
    else if (++outcome.broken == 1)
      addBreach(visited, route, each.obligation, values);
  }
}

void RunChecker::addBreach(Visited& visited, const Route& route, std::uint32_t obligation,
                           std::span<const model::Word> values) {
  const model::Point& point = *visited.checks->point();
  const Obligation& broken = visited.checks->obligations()[obligation];
  visited.outcomes[obligation].first =
      &breaches_.add(site_, point, broken.onEntry, evidenceOf(point, route.key, broken, values));
  watchedDepth_ = breaches_.watchedDepth(site_.thread);
}

} // namespace tacit::check
