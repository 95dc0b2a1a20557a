// The path frequency tree: for each subpath, how many passing and failing runs took it.
#pragma once

#include "localize/program.h"
#include "localize/result.h"

#include <span>

namespace tacit::localize {

using NodeId = std::uint32_t;

/// A node is the path from the root to it. With a path, the tree has all of its subpaths, so its
/// size follows the number of distinct ones.
class PathTree {
public:
  static constexpr NodeId kRoot = 0;

  struct Node {
    /// The path without its last step, and without its first.
    NodeId parent = kRoot;
    NodeId suffix = kRoot;
    SiteId first = model::kNone;
    SiteId last = model::kNone;
    std::uint32_t length = 0;
    Runs executed;
  };

  /// `path` and then `step`, less its first step if that is more than `wire::kPathSteps`.
  NodeId extend(NodeId path, SiteId step);
  /// Counts a run for each of `paths` and their suffixes, once.
  void count(std::span<const NodeId> paths, bool failed);
  void add(NodeId path, const Runs& runs) { nodes_[path].executed += runs; }

  /// Each comes after its parent and its suffix.
  const std::vector<Node>& nodes() const { return nodes_; }
  const Node& operator[](NodeId id) const { return nodes_[id]; }
  std::vector<SiteId> stepsOf(NodeId path) const;

private:
  std::vector<Node> nodes_ = {Node{}};
  std::unordered_map<std::uint64_t, NodeId> children_;
  /// By node, the number of the last run that was counted for it.
  std::vector<std::uint32_t> countedFor_;
  std::uint32_t runs_ = 0;
};

} // namespace tacit::localize
