#include "html/branches.h"

namespace tacit::html {
namespace {

using model::Block;

/// By block and by successor.
std::vector<std::vector<std::uint64_t>> countsOf(const summary::PointSummary& summary) {
  const model::Point& point = *summary.point;
  std::vector<std::vector<std::uint64_t>> counts;
  counts.reserve(point.blocks.size());
  for (const Block& block : point.blocks) counts.emplace_back(block.successors.size());
  for (const summary::Group& group : summary.groups) {
    if (group.unfinished) continue;
    const auto path = model::followKey(point, group.key, summary.keptBits);
    for (const model::Path::Step& step : path.value_or(model::Path{}).steps)
      if (step.taken != model::kNone) counts[step.block][step.taken] += group.facts.count;
  }
  return counts;
}

} // namespace

std::map<std::string, std::vector<BranchCounts>> branchesOf(const summary::Summaries& summaries) {
  // The instances of a template, and the builds of a function, share their branches.
  using Place = std::tuple<std::string, std::uint32_t, std::uint32_t, std::size_t, std::size_t>;
  std::map<Place, BranchCounts> places;
  for (const auto& [fingerprint, summary] : summaries) {
    const model::Point& point = *summary.point;
    if (point.imported || summary.groups.empty()) continue;
    const auto counts = countsOf(summary);
    for (std::size_t id = 0; id < point.blocks.size(); ++id) {
      const Block& block = point.blocks[id];
      const bool isSwitch = block.end == Block::End::Switch;
      if ((!isSwitch && block.end != Block::End::Branch) || block.line < point.line ||
          block.bit + block.width() > summary.keptBits)
        continue;
      BranchCounts& total = places[{point.file, block.line, point.ordinal, id, counts[id].size()}];
      total.line = block.line;
      total.isSwitch = isSwitch;
      total.taken.resize(counts[id].size());
      for (std::size_t way = 0; way < counts[id].size(); ++way) total.taken[way] += counts[id][way];
    }
  }
  std::map<std::string, std::vector<BranchCounts>> files;
  for (auto& [place, branch] : places) files[std::get<0>(place)].push_back(std::move(branch));
  return files;
}

} // namespace tacit::html
