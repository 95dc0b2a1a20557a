#include "summary/sequence_plan.h"

#include <algorithm>
#include <set>

namespace tacit::summary {
namespace {

using model::ColumnId;
using model::Expr;
using model::Op;
using model::Point;
using model::Sequence;
using With = SequenceCandidate::With;

constexpr std::size_t kMaxCodeConstants = 4;

template <typename Kind, typename Visit>
void forEachStatementOf(const Point& point, Visit visit) {
  for (const model::Block& block : point.blocks) {
    for (const model::Statement& statement : block.statements)
      if (const auto* found = std::get_if<Kind>(&statement)) visit(*found);
  }
}

const Expr& withoutCasts(const Expr& expr) {
  return expr.is(Op::Cast) ? withoutCasts(expr[0]) : expr;
}

/// The literals that the body compares an element with, or stores in one.
std::vector<Expr> elementConstants(const Point& point) {
  const auto isElement = [](const Expr& place) {
    return place.is(Op::Index) || place.is(Op::Deref);
  };
  std::set<Expr> elements;
  forEachStatementOf<model::Load>(point, [&](const model::Load& load) {
    if (isElement(load.place)) elements.insert(model::slot(load.slot));
  });
  forEachStatementOf<model::Assign>(point, [&](const model::Assign& assign) {
    if (elements.contains(withoutCasts(assign.value))) elements.insert(model::slot(assign.slot));
  });

  std::vector<Expr> constants;
  const auto offer = [&](const Expr& value) {
    if (value.is(Op::Integer) && constants.size() < kMaxCodeConstants) constants.push_back(value);
  };
  forEachStatementOf<model::Store>(point, [&](const model::Store& store) {
    if (isElement(store.place)) offer(store.value);
  });
  const auto offerTested = [&](const Expr& test) {
    if (model::isComparison(test.op()) && elements.contains(withoutCasts(test[0]))) offer(test[1]);
  };
  for (const model::Block& block : point.blocks) offerTested(block.value);
  // The last operand of `&&` is assigned to a slot.
  forEachStatementOf<model::Assign>(
      point, [&](const model::Assign& assign) { offerTested(assign.value); });
  return constants;
}

/// C has no need of `bool`, so an integer that the body only ever sets to 0 or 1 counts too.
bool isLoopFlag(const Point& point, const model::Column& column) {
  if (column.time != model::Column::Time::Entry || !column.meaning.is(Op::Name)) return false;
  if (column.type.kind == model::Type::Kind::Bool) return true;
  if (!column.type.isIntegral() || column.slot == model::kNone) return false;
  bool raised = false;
  bool onlyTruths = true;
  forEachStatementOf<model::Assign>(point, [&](const model::Assign& assign) {
    if (assign.slot != column.slot) return;
    raised = true;
    onlyTruths =
        onlyTruths && (assign.value == model::integer(0) || assign.value == model::integer(1));
  });
  return raised && onlyTruths;
}

/// `*a`, `a[0]` or `a->value`.
bool isElementOf(const Expr& place, const Expr& sequence) {
  if (place.is(Op::Member)) return isElementOf(place[0], sequence);
  return (place.is(Op::Deref) || place.is(Op::Index)) && place[0] == sequence;
}

bool ofOneKind(const model::Type& a, const model::Type& b) {
  return a.isFloat() == b.isFloat() && a.isPointer() == b.isPointer();
}

class SequencePlanner {
public:
  SequencePlanner(const Point& point, SequencePlan& plan)
      : point_(point), plan_(plan), constants_(elementConstants(point)) {}

  void addWhole(std::uint32_t sequence) {
    addRange({.sequence = sequence, .to = {point_.sequences[sequence].length}});
  }

  void addElementsAtIndices(std::uint32_t sequence) {
    for (const ColumnId index : indicesOf(sequence)) {
      addRange({.sequence = sequence, .from = {index}, .to = {index, 1}});
      addRange({.sequence = sequence, .from = {index, -1}, .to = {index}});
    }
  }

  void addPrefixesAndSuffixes(std::uint32_t sequence) {
    const IndexBound end{point_.sequences[sequence].length};
    for (const ColumnId index : indicesOf(sequence)) {
      for (const int offset : {0, 1}) {
        addRange({.sequence = sequence, .to = {index, offset}});
        addRange({.sequence = sequence, .from = {index, offset}, .to = end});
      }
    }
  }

private:
  /// A loop's invariants speak of its head alone.
  bool usable(ColumnId id) const {
    return point_.kind != Point::Kind::Loop ||
           point_.columns[id].time == model::Column::Time::Entry;
  }

  std::vector<ColumnId> columnsLike(const model::Type& type, model::Comparability kind) const {
    std::vector<ColumnId> found;
    for (ColumnId id = 0; id < point_.fixedColumns; ++id) {
      const model::Column& column = point_.columns[id];
      if (usable(id) && ofOneKind(column.type, type) &&
          model::comparable(column.comparability, kind))
        found.push_back(id);
    }
    return found;
  }

  std::vector<ColumnId> indicesOf(std::uint32_t sequence) const {
    const Sequence& own = point_.sequences[sequence];
    std::vector<ColumnId> indices = columnsLike({}, own.indexComparability);
    std::erase_if(indices, [&](ColumnId id) {
      return id == own.length || point_.columns[id].type.kind != model::Type::Kind::Integer;
    });
    return indices;
  }

  void add(SequenceCandidate range, With with, std::uint32_t other, const Expr& constant = {}) {
    plan_.capped = plan_.candidates.size() == kMaxSequenceCandidates;
    if (plan_.capped) return;
    range.with = with;
    range.other = other;
    range.constant = constant;
    plan_.candidates.push_back(std::move(range));
  }

  void addRange(const SequenceCandidate& range) {
    const Sequence& own = point_.sequences[range.sequence];
    if (!usable(own.length)) return;
    std::set<Expr> constants;
    if (own.element.isIntegral()) constants.insert(constants_.begin(), constants_.end());
    constants.insert(model::integer(0));
    for (const Expr& constant : constants) add(range, With::Constant, model::kNone, constant);
    for (const ColumnId id : columnsLike(own.element, own.elementComparability)) {
      // A trace with no comparability relates all numbers, but elements are seldom lengths.
      const Expr& meaning = point_.columns[id].meaning;
      if ((!point_.imported || !meaning.is(Op::Call)) && !isElementOf(meaning, own.object))
        add(range, With::Column, id);
    }
    if (!range.isSingle()) add(range, With::Successor, model::kNone);
    for (std::uint32_t other = 0; other < point_.sequences.size(); ++other) addPair(range, other);
  }

  void addPair(const SequenceCandidate& range, std::uint32_t other) {
    const Sequence& a = point_.sequences[range.sequence];
    const Sequence& b = point_.sequences[other];
    const bool texts = a.kind == Sequence::Kind::String && b.kind == Sequence::Kind::String;
    const bool related =
        a.object == b.object || model::comparable(a.elementComparability, b.elementComparability);
    if (other == range.sequence || !usable(b.length) || !related ||
        !ofOneKind(a.element, b.element))
      return;
    if (!range.isSingle()) add(range, With::Same, other);
    if (!coversWhole(point_, range)) return;
    for (const With with : {With::End, With::ReversedHead, With::ReversedEnd})
      add(range, with, other);
    if (texts && other < range.sequence) add(range, With::Text, other);
  }

  const Point& point_;
  SequencePlan& plan_;
  std::vector<Expr> constants_;
};

} // namespace

SequencePlan::SequencePlan(const Point& point) {
  if (point.sequences.empty()) return;
  SequencePlanner planner(point, *this);
  for (const auto step : {&SequencePlanner::addWhole, &SequencePlanner::addElementsAtIndices,
                          &SequencePlanner::addPrefixesAndSuffixes}) {
    for (std::uint32_t i = 0; i < point.sequences.size() && !capped; ++i) (planner.*step)(i);
  }
  for (ColumnId id = 0; id < point.fixedColumns && point.kind == Point::Kind::Loop; ++id) {
    if (flags.size() < kMaxSequenceFlags && isLoopFlag(point, point.columns[id]))
      flags.push_back(id);
  }
}

bool coversWhole(const Point& point, const SequenceCandidate& candidate) {
  return candidate.from == IndexBound{} &&
         candidate.to == IndexBound{point.sequences[candidate.sequence].length};
}

} // namespace tacit::summary
