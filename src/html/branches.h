// How often each branch went each way, from the paths that the profile holds.
#pragma once

#include "summary/point_summary.h"

namespace tacit::html {

struct BranchCounts {
  std::uint32_t line = 0;
  bool isSwitch = false;
  /// False then true; or the default, then each case.
  std::vector<std::uint64_t> taken;
};

/// By file. A point whose paths were too many to keep whole gives only the branches that all its
/// keys still tell.
std::map<std::string, std::vector<BranchCounts>> branchesOf(const summary::Summaries& summaries);

} // namespace tacit::html
