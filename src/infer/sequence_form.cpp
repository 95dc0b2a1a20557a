#include "infer/sequence_form.h"

#include "model/syntax.h"

#include <algorithm>

namespace tacit::infer {
namespace {

using model::binary;
using model::Expr;
using model::Op;
using model::Sequence;
using With = summary::SequenceCandidate::With;

Expr unusedIndexName(const model::Point& point) {
  const auto used = [&](const Expr& name) {
    return std::ranges::any_of(point.columns, [&](auto& c) { return c.meaning.contains(name); }) ||
           std::ranges::any_of(point.sequences, [&](auto& s) { return s.object.contains(name); });
  };
  Expr name = model::name("k");
  for (int suffix = 1; used(name); ++suffix) name = model::name("k" + std::to_string(suffix));
  return name;
}

Expr shiftedBy(const Expr& index, int offset) {
  if (offset == 0) return index;
  return binary(offset > 0 ? Op::Add : Op::Sub, index, model::integer(std::abs(offset)));
}

Expr elementLiteral(Int value, const model::Type& type) {
  return type.isFloat() ? model::real(summary::floatOfOrdered(value)) : literalOf(value, type);
}

Expr comparedText(Op op, const Expr& a, const Expr& b) {
  return binary(op, model::call("strcmp", {a, b}), model::integer(0));
}

} // namespace

SequenceSpeller::SequenceSpeller(const model::Point& point, const FixedFacts& columns,
                                 model::Role role)
    : point_(point), columns_(columns), role_(role), index_(unusedIndexName(point)) {}

Expr SequenceSpeller::object(const Sequence& sequence) const {
  return columns_.needsOld(sequence, role_) ? model::old(sequence.object) : sequence.object;
}

Expr SequenceSpeller::element(const Sequence& sequence, const Expr& index) const {
  const auto within = [&](const Expr& whole) {
    const Expr item = binary(Op::Index, whole, index);
    return sequence.field.empty() ? item : model::member(item, sequence.field);
  };
  // Inside `old` any other index would mean its value of that time too.
  const bool timeless = index == index_ || index == shiftedBy(index_, 1) || index.is(Op::Integer);
  const Expr whole = object(sequence);
  return whole.isCall("old") && timeless ? model::old(within(whole[0])) : within(whole);
}

Expr SequenceSpeller::position(const summary::IndexBound& bound) const {
  if (bound.column == model::kNone) return model::integer(bound.offset);
  return shiftedBy(columns_.spelled(bound.column, role_), bound.offset);
}

Expr SequenceSpeller::partner(const summary::SequenceCandidate& candidate) const {
  const Sequence& a = point_.sequences[candidate.sequence];
  if (candidate.with == With::Column) return columns_.spelled(candidate.other, role_);
  if (candidate.with == With::Successor) return element(a, shiftedBy(index_, 1));
  if (candidate.with == With::Constant) {
    const bool spelled = !candidate.constant.text().empty();
    return spelled ? candidate.constant : elementLiteral(candidate.constant.value(), a.element);
  }
  const Sequence& b = point_.sequences[candidate.other];
  if (candidate.with == With::Same) return element(b, index_);
  if (candidate.with == With::End) {
    const Expr skipped = binary(Op::Sub, position({b.length}), position({a.length}));
    return element(b, binary(Op::Add, skipped, index_));
  }
  const Expr last = position({(candidate.with == With::ReversedHead ? a : b).length, -1});
  return element(b, binary(Op::Sub, last, index_));
}

Expr SequenceSpeller::comparison(const summary::SequenceCandidate& candidate, Op op,
                                 bool exists) const {
  const Sequence& sequence = point_.sequences[candidate.sequence];
  if (candidate.with == With::Text)
    return comparedText(op, object(sequence), object(point_.sequences[candidate.other]));
  // Outside a quantifier, `old(a)[i]` is the present element behind the old pointer.
  if (candidate.isSingle() && !object(sequence).isCall("old"))
    return binary(op, element(sequence, position(candidate.from)), partner(candidate));
  summary::IndexBound to = candidate.to;
  if (candidate.with == With::Successor) --to.offset;
  return model::call(exists ? "exists" : "forall",
                     {index_, position(candidate.from), position(to),
                      binary(op, element(sequence, index_), partner(candidate))});
}

Expr SequenceSpeller::everyElement(std::uint32_t sequence, Op op,
                                   std::span<const Int> values) const {
  const Sequence& own = point_.sequences[sequence];
  std::vector<Expr> cases;
  for (const Int value : values)
    cases.push_back(binary(op, element(own, index_), elementLiteral(value, own.element)));
  return model::call(
      "forall", {index_, model::integer(0), position({own.length}), model::disjunction(cases)});
}

Expr SequenceSpeller::oneOf(std::uint32_t sequence,
                            std::span<const std::vector<Int>> wholes) const {
  const Sequence& own = point_.sequences[sequence];
  std::vector<Expr> cases;
  for (const std::vector<Int>& whole : wholes) {
    if (own.kind == Sequence::Kind::String && std::ranges::count(whole, 0) == 0) {
      std::string bytes;
      for (const Int byte : whole) bytes.push_back(static_cast<char>(byte));
      cases.push_back(comparedText(Op::Eq, object(own), model::stringLiteral(bytes)));
      continue;
    }
    std::vector<Expr> parts{binary(Op::Eq, position({own.length}), model::integer(whole.size()))};
    for (std::size_t k = 0; k < whole.size(); ++k) {
      parts.push_back(
          binary(Op::Eq, element(own, model::integer(k)), elementLiteral(whole[k], own.element)));
    }
    cases.push_back(model::conjunction(parts));
  }
  return model::disjunction(cases);
}

} // namespace tacit::infer
