#include "infer/fixed_facts.h"

#include <algorithm>
#include <set>

namespace tacit::infer {

using model::ColumnId;
using model::kNone;
using Time = model::Column::Time;

namespace {

FixedFacts::Interval differenceWithin(const summary::Facts& facts, ColumnId a, ColumnId b) {
  if (a != kNone && b != kNone) {
    if (const auto pair = facts.pair(a, b)) return {pair->min, pair->max};
    summary::Equation equal{std::vector<Int>(facts.hull.width())};
    equal.coefficients[a] = 1;
    equal.coefficients[b] = -1;
    if (facts.hull.satisfies(equal)) return {0, 0};
  }
  const summary::ColumnFacts zero{.min = 0, .max = 0};
  const summary::ColumnFacts& left = a == kNone ? zero : facts.columns[a];
  const summary::ColumnFacts& right = b == kNone ? zero : facts.columns[b];
  if (left.nanSeen || right.nanSeen) return {-1, 1};
  return {left.min - right.max, left.max - right.min};
}

} // namespace

FixedFacts::FixedFacts(const model::Point& point, std::span<const summary::Group* const> groups)
    : point_(point), groups_(groups.begin(), groups.end()) {}

bool FixedFacts::present(const summary::Group& group, ColumnId id) const {
  if (id == kNone) return true;
  const model::Column& column = point_.columns[id];
  return !model::isAbsent(column, group.key) && (!group.unfinished || column.time == Time::Entry);
}

FixedFacts::Interval FixedFacts::range(ColumnId id) const {
  Interval all;
  for (const summary::Group* group : groups_) {
    if (!present(*group, id)) continue;
    const summary::ColumnFacts& column = group->facts.columns[id];
    all = {std::min(all.min, column.min), std::max(all.max, column.max)};
  }
  return all;
}

std::size_t FixedFacts::distinctValues(ColumnId id) const {
  std::set<Int> values;
  for (const summary::Group* group : groups_) {
    if (!present(*group, id)) continue;
    const summary::ColumnFacts& column = group->facts.columns[id];
    values.insert(column.values.begin(), column.values.end());
    if (values.size() > summary::kMaxValues || (column.values.empty() && column.min < column.max))
      return summary::kMaxValues + 1;
  }
  return values.size();
}

FixedFacts::Interval FixedFacts::difference(ColumnId a, ColumnId b) const {
  if (a == b) return {0, 0};
  Interval all;
  for (const summary::Group* group : groups_) {
    if (!present(*group, a) || !present(*group, b)) continue;
    const Interval here = differenceWithin(group->facts, a, b);
    all = {std::min(all.min, here.min), std::max(all.max, here.max)};
  }
  return all;
}

bool FixedFacts::alwaysEqual(ColumnId a, ColumnId b) const {
  const Interval gap = difference(a, b);
  return gap.min == 0 && gap.max == 0;
}

bool FixedFacts::changes(ColumnId id) const {
  const model::Column& column = point_.columns[id];
  const bool atLoop = point_.kind == model::Point::Kind::Loop;
  if (!atLoop && column.time == Time::Entry) return false;
  for (ColumnId twin = 0; twin < point_.fixedColumns; ++twin) {
    if (point_.columns[twin].time != column.time && point_.columns[twin].meaning == column.meaning)
      return !alwaysEqual(id, twin);
  }
  return !atLoop || std::ranges::count(rereadLengths(point_), id) != 0;
}

bool FixedFacts::needsOld(const model::Expr& meaning, Time time, model::Role role) const {
  if (role != model::Role::Ensures || time != Time::Entry) return false;
  const model::Expr* root = &meaning;
  while (root->is(model::Op::Member)) root = root->operands().data();
  return !root->is(model::Op::Name) || std::ranges::count(point_.byValue, root->text()) == 0;
}

bool FixedFacts::needsOld(const model::Sequence& sequence, model::Role role) const {
  return role == model::Role::Ensures && point_.timeOf(sequence) == Time::Entry &&
         (sequence.written || point_.imported);
}

model::Expr FixedFacts::spelled(ColumnId id, model::Role role) const {
  const model::Column& column = point_.columns[id];
  const auto isSteadyLength = [&](const model::Sequence& sequence) {
    return sequence.length == id && !sequence.atExit && !needsOld(sequence, role);
  };
  if (column.meaning.is(model::Op::Call) && std::ranges::any_of(point_.sequences, isSteadyLength))
    return column.meaning;
  return needsOld(column.meaning, column.time, role) ? model::old(column.meaning) : column.meaning;
}

std::vector<ColumnId> rereadLengths(const model::Point& loop) {
  std::vector<ColumnId> lengths;
  for (const model::Sequence& sequence : loop.sequences) {
    if (sequence.written && sequence.kind != model::Sequence::Kind::Array)
      lengths.push_back(sequence.length);
  }
  return lengths;
}

std::vector<const summary::Group*> allGroupsOf(const summary::PointSummary& summary) {
  std::vector<const summary::Group*> groups;
  groups.reserve(summary.groups.size());
  for (const summary::Group& group : summary.groups) groups.push_back(&group);
  return groups;
}

} // namespace tacit::infer
