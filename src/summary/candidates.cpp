#include "summary/candidates.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace tacit::summary {
namespace {

using Time = model::Column::Time;

constexpr std::size_t kMaxFixedPairs = 64;
/// All pairs of 180 variables. A trace has few groups, and nothing but pairs to go by.
constexpr std::size_t kMaxImportedPairs = 16384;
constexpr std::size_t kMaxPathPairs = 24;
constexpr std::size_t kMaxPairsOfPathColumn = 4;
constexpr std::size_t kMaxExtrema = 96;
constexpr std::size_t kMaxImportedExtrema = 512;

class Chooser {
public:
  Chooser(const model::Point& point, const Group& group, std::span<const model::ColumnId> columns)
      : point_(point), columns_(columns) {
    for (std::uint32_t i = 0; i < columns.size(); ++i) {
      const model::Column& column = at(i);
      if (model::isAbsent(column, group.key) || column.comparability == model::kComparableWithNone)
        continue;
      if (column.time == Time::Entry) entries_.push_back(i);
      if (column.time == Time::Exit && !group.unfinished) exits_.push_back(i);
      if (column.time == Time::Entry || !group.unfinished) present_.push_back(i);
    }
  }

  std::vector<PairFacts> pairs() const {
    std::vector<PairFacts> chosen;
    const std::size_t limit = point_.imported ? kMaxImportedPairs : kMaxFixedPairs;
    const auto choose = [&](const Positions& lefts, const Positions& rights, const auto& wanted) {
      for (const std::uint32_t right : rights)
        for (const std::uint32_t left : lefts) {
          if (chosen.size() == limit) return;
          if (left < right && related(left, right) && wanted(left, right))
            chosen.push_back({.left = left, .right = right});
        }
    };
    const auto any = [](std::uint32_t, std::uint32_t) { return true; };
    const auto same = [&](std::uint32_t a, std::uint32_t b) {
      return at(a).meaning == at(b).meaning;
    };
    const auto isNew = [&](std::uint32_t exit) {
      return std::ranges::none_of(entries_, [&](std::uint32_t entry) { return same(entry, exit); });
    };
    Positions results;
    Positions updates;
    for (const std::uint32_t exit : exits_) (isNew(exit) ? results : updates).push_back(exit);

    // The most telling first. Where an exit value is unchanged, the later ones follow from these.
    choose(entries_, updates, same);
    choose(entries_, results, any);
    choose(entries_, entries_, any);
    choose(exits_, exits_, any);
    choose(entries_, updates, std::not_fn(same));
    appendPathPairs(chosen);
    std::ranges::sort(chosen, {}, [](const PairFacts& p) { return std::pair(p.right, p.left); });
    chosen.shrink_to_fit();
    return chosen;
  }

  /// Over the tracked pairs of entry columns, whose order tells when most extrema die.
  std::vector<Extremum> extrema(std::span<const PairFacts> pairs) const {
    Positions results = exits_;
    std::ranges::sort(results, {}, [&](std::uint32_t i) {
      return std::pair(at(i).meaning != model::returned(), i);
    });
    if (point_.kind == model::Point::Kind::Loop)
      results.insert(results.end(), entries_.begin(), entries_.end());
    const std::size_t limit = point_.imported ? kMaxImportedExtrema : kMaxExtrema;
    std::vector<Extremum> chosen;
    for (const std::uint32_t result : results)
      for (const PairFacts& pair : pairs) {
        if (chosen.size() >= limit || at(pair.right).time != Time::Entry) break;
        if (at(result).type.isPointer() || result == pair.left || result == pair.right ||
            !related(result, pair.left) || !related(result, pair.right))
          continue;
        chosen.push_back({result, pair.left, pair.right, false});
        chosen.push_back({result, pair.left, pair.right, true});
      }
    std::ranges::sort(chosen);
    return chosen;
  }

private:
  using Positions = std::vector<std::uint32_t>;

  const model::Column& at(std::uint32_t position) const {
    return point_.columns[columns_[position]];
  }

  bool related(std::uint32_t a, std::uint32_t b) const {
    return model::comparable(at(a).comparability, at(b).comparability) &&
           at(a).type.isPointer() == at(b).type.isPointer() &&
           at(a).type.isFloat() == at(b).type.isFloat();
  }

  /// Each path column with the nearest related ones before it.
  void appendPathPairs(std::vector<PairFacts>& chosen) const {
    const std::size_t limit = chosen.size() + kMaxPathPairs;
    for (std::size_t right = entries_.size() + exits_.size(); right < present_.size(); ++right) {
      const std::size_t ownLimit = std::min(limit, chosen.size() + kMaxPairsOfPathColumn);
      for (std::size_t left = right; left-- > 0 && chosen.size() < ownLimit;)
        if (related(present_[left], present_[right]))
          chosen.push_back({.left = present_[left], .right = present_[right]});
    }
  }

  const model::Point& point_;
  std::span<const model::ColumnId> columns_;
  Positions entries_;
  Positions exits_;
  Positions present_;
};

} // namespace

std::optional<std::vector<model::ColumnId>> columnsOf(const model::Point& point, const Group& group,
                                                      std::uint32_t keptBits) {
  if (group.unfinished) {
    std::vector<model::ColumnId> columns(point.fixedColumns);
    std::iota(columns.begin(), columns.end(), 0);
    return columns;
  }
  std::optional<model::Path> path = model::followKey(point, group.key, keptBits);
  if (!path) return std::nullopt;
  return std::move(path->columns);
}

Facts candidateFacts(const model::Point& point, const Group& group,
                     std::span<const model::ColumnId> columns) {
  const Chooser chooser(point, group, columns);
  Facts facts{.columns = std::vector<ColumnFacts>(columns.size()),
              .pairs = chooser.pairs(),
              .hull = Hull(columns.size())};
  facts.extrema = chooser.extrema(facts.pairs);
  facts.types.reserve(columns.size());
  for (const model::ColumnId column : columns) facts.types.push_back(point.columns[column].type);
  return facts;
}

} // namespace tacit::summary
