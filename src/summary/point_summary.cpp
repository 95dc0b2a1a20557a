#include "summary/point_summary.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <ranges>
#include <set>

namespace tacit::summary {
namespace {

/// The next link down a chain that depends only on the point. It keeps every number of path bits
/// up to 16, then four numbers to an octave, and never splits the outcome of a switch.
std::uint32_t fewerBits(const model::Point& point, std::uint32_t keptBits) {
  std::uint32_t pathBits = std::min(keptBits, point.keyWords * 64) - point.flagBits - 1;
  if (pathBits > 16) pathBits &= ~((std::bit_floor(pathBits) / 4) - 1);
  std::uint32_t bits = point.flagBits + pathBits;
  for (bool split = true; split;) {
    split = false;
    for (const model::Block& block : point.blocks)
      if (block.bit >= point.flagBits && block.bit < bits && bits < block.bit + block.width()) {
        bits = block.bit;
        split = true;
      }
  }
  return bits;
}

std::size_t finishedGroups(const PointSummary& summary, std::uint32_t keptBits) {
  std::set<std::vector<Word>> keys;
  for (const Group& group : summary.groups) {
    if (group.unfinished) continue;
    std::vector<Word> key = group.key;
    cutKey(key, keptBits);
    keys.insert(std::move(key));
  }
  return keys.size();
}

/// Sorts the groups, and merges those that have one key.
void joinEqualGroups(std::vector<Group>& groups) {
  std::ranges::sort(groups, comesBefore);
  std::vector<Group> joined;
  for (Group& group : groups) {
    if (!joined.empty() && !comesBefore(joined.back(), group))
      joined.back().merge(group);
    else
      joined.push_back(std::move(group));
  }
  groups = std::move(joined);
}

void cutGroup(const model::Point& point, Group& group, std::uint32_t keptBits) {
  cutKey(group.key, keptBits);
  const model::Path path = model::followKey(point, group.key, keptBits).value();
  if (!path.complete) group.facts.cut(path.columns.size());
}

void keepBits(PointSummary& summary, std::uint32_t keptBits) {
  if (keptBits >= summary.keptBits) return;
  summary.keptBits = keptBits;
  for (Group& group : summary.groups)
    if (!group.unfinished) cutGroup(*summary.point, group, keptBits);
  joinEqualGroups(summary.groups);
}

} // namespace

void Group::merge(const Group& other) {
  facts.merge(other.facts);
  sequences.merge(other.sequences);
}

bool comesBefore(const Group& a, const Group& b) {
  if (a.unfinished != b.unfinished) return b.unfinished;
  return std::ranges::lexicographical_compare(std::views::reverse(a.key),
                                              std::views::reverse(b.key));
}

void cutKey(std::span<Word> key, std::uint32_t keptBits) {
  for (std::size_t i = keptBits / 64; i < key.size(); ++i)
    key[i] &= i == keptBits / 64 ? (Word{1} << (keptBits % 64)) - 1 : 0;
}

void PointSummary::limitGroups(std::size_t maxGroups) {
  if (groups.size() <= maxGroups) return;
  std::uint32_t bits = keptBits;
  while (std::min(bits, point->keyWords * 64) > point->flagBits &&
         finishedGroups(*this, bits) > maxGroups)
    bits = fewerBits(*point, bits);
  keepBits(*this, bits);
}

void PointSummary::merge(PointSummary other, std::size_t maxGroups) {
  sampled |= other.sampled;
  polynomials.merge(other.polynomials);
  keepBits(*this, other.keptBits);
  keepBits(other, keptBits);
  std::ranges::move(other.groups, std::back_inserter(groups));
  joinEqualGroups(groups);
  limitGroups(maxGroups);
}

void merge(Summaries& into, Summaries from, std::size_t maxGroups) {
  into.merge(from);
  for (auto& [fingerprint, summary] : from)
    into.at(fingerprint).merge(std::move(summary), maxGroups);
}

} // namespace tacit::summary
