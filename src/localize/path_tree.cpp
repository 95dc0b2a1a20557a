#include "localize/path_tree.h"

#include "wire/trace.h"

namespace tacit::localize {

NodeId PathTree::extend(NodeId path, SiteId step) {
  if (nodes_[path].length == wire::kPathSteps) path = nodes_[path].suffix;
  const std::uint64_t key = (std::uint64_t{path} << 32U) | step;
  if (const auto known = children_.find(key); known != children_.end()) return known->second;
  const NodeId suffix = path == kRoot ? kRoot : extend(nodes_[path].suffix, step);
  nodes_.push_back({.parent = path,
                    .suffix = suffix,
                    .first = path == kRoot ? step : nodes_[path].first,
                    .last = step,
                    .length = nodes_[path].length + 1});
  return children_[key] = static_cast<NodeId>(nodes_.size() - 1);
}

void PathTree::count(std::span<const NodeId> paths, bool failed) {
  countedFor_.resize(nodes_.size());
  ++runs_;
  for (NodeId path : paths) {
    for (; path != kRoot && countedFor_[path] != runs_; path = nodes_[path].suffix) {
      countedFor_[path] = runs_;
      nodes_[path].executed.count(failed);
    }
  }
}

std::vector<SiteId> PathTree::stepsOf(NodeId path) const {
  std::vector<SiteId> steps(nodes_[path].length);
  for (; path != kRoot; path = nodes_[path].parent)
    steps[nodes_[path].length - 1] = nodes_[path].last;
  return steps;
}

} // namespace tacit::localize
