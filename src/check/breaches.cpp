#include "check/breaches.h"

#include <algorithm>

namespace tacit::check {

const Breach& Breaches::add(const Site& site, const model::Point& point, bool onEntry,
                            Evidence evidence) {
  Breach& breach = breaches_.emplace_back(Breach{.order = {site.row, onEntry ? 0 : 1},
                                                 .evidence = std::move(evidence),
                                                 .stack = {{point.name, point.file, point.line}}});
  // A call was entered before anything inside it went wrong, although its row comes later.
  if (onEntry && enclosingRow_ == site.row) breach.order = {enclosed_.first, enclosed_.second - 1};
  const bool inLoop = point.kind == model::Point::Kind::Loop;
  open_[site.thread].push_back({&breach, site.depth + (inLoop ? 1 : 0), inLoop});
  return breach;
}

void Breaches::follow(const Site& site, const model::Point& function) {
  std::vector<Open>& open = open_[site.thread];
  for (Open& each : open) {
    if (site.depth >= each.known) continue;
    Breach& breach = *each.breach;
    const bool isOwn = each.inLoop && site.depth + 1 == each.known;
    if (breach.stack.size() == kMostFrames)
      breach.stackIsCut = true;
    else if (!isOwn)
      breach.stack.push_back({function.name, function.file, function.line});
    each = {&breach, site.depth, false};
    enclosed_ = enclosingRow_ == site.row ? std::min(enclosed_, breach.order) : breach.order;
    enclosingRow_ = site.row;
  }
  std::erase_if(open, [](const Open& each) { return each.known == 0; });
}

std::uint32_t Breaches::watchedDepth(std::uint32_t thread) const {
  std::uint32_t depth = 0;
  if (const auto open = open_.find(thread); open != open_.end())
    for (const Open& each : open->second) depth = std::max(depth, each.known);
  return depth;
}

} // namespace tacit::check
