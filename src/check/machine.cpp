#include "check/machine.h"

#include <algorithm>
#include <bit>

namespace tacit::check {
namespace {

using model::Op;
using model::Operand;
using model::Word;

/// What `quick` gives in place of a number: for no value, a real, or a number out of its range.
constexpr Int kNotQuick = kIntMin;
/// Bounds the work of quantifiers on one row, whose ranges come from the program's values.
constexpr std::uint32_t kMostInstances = 1U << 20U;

Truth asTruth(bool value) { return value ? Truth::True : Truth::False; }
Truth asTruth(std::optional<bool> value) { return value ? asTruth(*value) : Truth::Unknown; }

bool fitsAWord(Int value) { return value == static_cast<std::int64_t>(value); }

Int quickArithmetic(Op op, Int a, Int b) {
  if (a == kNotQuick || b == kNotQuick) return kNotQuick;
  Int result = 0;
  switch (op) {
  case Op::Add: return __builtin_add_overflow(a, b, &result) ? kNotQuick : result;
  case Op::Sub: return __builtin_sub_overflow(a, b, &result) ? kNotQuick : result;
  case Op::Mul: return fitsAWord(a) && fitsAWord(b) ? a * b : kNotQuick;
  case Op::Div: return b == 0 ? kNotQuick : a / b;
  case Op::Rem: return b == 0 ? kNotQuick : a % b;
  case Op::Shl: return fitsAWord(a) && b >= 0 && b < 63 ? a * (Int{1} << b) : kNotQuick;
  case Op::Shr: return b >= 0 && b < 127 ? a >> b : kNotQuick;
  case Op::BitAnd: return a & b;
  case Op::BitOr: return a | b;
  default: return a ^ b;
  }
}

Int cutTo(Word word, unsigned bits, bool isSigned) {
  const unsigned spare = 64 - bits;
  const Word high = word << spare;
  return isSigned ? Int{static_cast<std::int64_t>(high) >> spare} : Int{high >> spare};
}

std::size_t packedWords(const model::Sequence& sequence, std::size_t length) {
  return ((length * sequence.width) + sizeof(Word) - 1) / sizeof(Word);
}

} // namespace

bool isRecorded(const model::Point& point, const model::Sequence& sequence,
                std::span<const Word> key) {
  return !model::isAbsent(point.columns[sequence.length], key) &&
         (sequence.absentBit == model::kNone || !model::keyBit(key, sequence.absentBit));
}

/// Most operands are leaves, which this reads without a call.
inline Int Machine::operand(NodeId id) {
  const Node& node = program_[id];
  if (node.sort == Node::Sort::Real) return kNotQuick;
  if (node.kind == Node::Kind::Signed) return static_cast<std::int64_t>(values_[node.a]);
  if (node.kind == Node::Kind::Unsigned) return values_[node.a];
  return node.kind == Node::Kind::Constant ? node.value : quick(id);
}

Int Machine::quick(NodeId id) {
  const Node& node = program_[id];
  switch (node.kind) {
  case Node::Kind::Binary: return quickArithmetic(node.op, operand(node.a), operand(node.b));
  case Node::Kind::Variable: return variables_[node.a];
  case Node::Kind::Element: return quickElement(node);
  case Node::Kind::Wrap: {
    const Int value = operand(node.a);
    return value == kNotQuick ? value : cutTo(static_cast<Word>(value), node.b, node.c != 0);
  }
  case Node::Kind::Conditional: {
    const Truth test = truthOf(node.a);
    return test == Truth::Unknown ? kNotQuick : operand(test == Truth::True ? node.b : node.c);
  }
  default: return kNotQuick;
  }
}

Int Machine::quickElement(const Node& node) {
  const std::optional<Word> word = elementWord(node.a, operand(node.b));
  if (!word) return kNotQuick;
  const model::Sequence& sequence = point_.sequences[node.a];
  return cutTo(*word, sequence.width * 8U,
               sequence.element.isSigned && !sequence.element.isPointer());
}

Operand Machine::valueOf(NodeId id) {
  const Node& node = program_[id];
  const bool isReal = node.sort == Node::Sort::Real;
  switch (node.kind) {
  case Node::Kind::Absent: return {};
  case Node::Kind::Constant:
    return isReal ? Operand(std::bit_cast<double>(static_cast<Word>(node.value))) : node.value;
  case Node::Kind::Signed:
  case Node::Kind::Unsigned:
  case Node::Kind::Variable:
    return isReal ? Operand(std::bit_cast<double>(values_[node.a])) : operand(id);
  case Node::Kind::Element: {
    const Operand index = valueOf(node.b);
    const Int* position = std::get_if<Int>(&index);
    const auto word = position != nullptr ? elementWord(node.a, *position) : std::nullopt;
    if (!word) return {};
    if (isReal) return std::bit_cast<double>(*word);
    const model::Sequence& sequence = point_.sequences[node.a];
    return cutTo(*word, sequence.width * 8U,
                 node.sort == Node::Sort::Integer && sequence.element.isSigned);
  }
  case Node::Kind::TextOrder: {
    const auto first = textOf(node.a);
    const auto second = textOf(node.b);
    return first && second ? Int{std::clamp(first->compare(*second), -1, 1)} : Operand{};
  }
  case Node::Kind::Binary: return model::applyBinary(node.op, valueOf(node.a), valueOf(node.b));
  case Node::Kind::Negate: return model::applyUnary(Op::Negate, valueOf(node.a));
  case Node::Kind::Wrap:
    return model::applyCast(model::integerTypeName(node.b, node.c != 0), valueOf(node.a));
  case Node::Kind::Convert: return model::applyCast(program_.texts[node.b], valueOf(node.a));
  case Node::Kind::Conditional: {
    const Truth test = truthOf(node.a);
    return test == Truth::Unknown ? Operand{} : valueOf(test == Truth::True ? node.b : node.c);
  }
  default: {
    const Truth truth = truthOf(id);
    return truth == Truth::Unknown ? Operand{} : Int{truth == Truth::True};
  }
  }
}

inline Truth Machine::compared(const Node& node) {
  const Int a = operand(node.a);
  const Int b = operand(node.b);
  if (a == kNotQuick || b == kNotQuick) [[unlikely]]
    return asTruth(model::truthOf(model::applyBinary(node.op, valueOf(node.a), valueOf(node.b))));
  switch (node.op) {
  case Op::Lt: return asTruth(a < b);
  case Op::Le: return asTruth(a <= b);
  case Op::Gt: return asTruth(a > b);
  case Op::Ge: return asTruth(a >= b);
  case Op::Eq: return asTruth(a == b);
  default: return asTruth(a != b);
  }
}

Truth Machine::truthOf(NodeId id) {
  const Node& node = program_[id];
  switch (node.kind) {
  case Node::Kind::Compare: return compared(node);
  case Node::Kind::And: return joined(node, Truth::False);
  case Node::Kind::Or: return joined(node, Truth::True);
  case Node::Kind::Forall: return quantified(node, Truth::False);
  case Node::Kind::Exists: return quantified(node, Truth::True);
  case Node::Kind::Not: {
    const Truth truth = truthOf(node.a);
    return truth == Truth::Unknown ? truth : asTruth(truth == Truth::False);
  }
  default: {
    const Int value = operand(id);
    return value != kNotQuick ? asTruth(value != 0) : asTruth(model::truthOf(valueOf(id)));
  }
  }
}

Truth Machine::joined(const Node& node, Truth decisive) {
  const Truth first = truthOf(node.a);
  if (first == decisive) return first;
  const Truth second = truthOf(node.b);
  return second == decisive || first != Truth::Unknown ? second : first;
}

Truth Machine::quantified(const Node& node, Truth decisive) {
  const Operand from = valueOf(node.a);
  const Operand to = valueOf(node.b);
  if (!std::holds_alternative<Int>(from) || !std::holds_alternative<Int>(to)) return Truth::Unknown;
  for (Int k = std::get<Int>(from); k < std::get<Int>(to); ++k) {
    if (++instances_ > kMostInstances) return Truth::Unknown;
    variables_[static_cast<std::size_t>(node.value)] = k;
    const Truth truth = truthOf(node.c);
    if (truth == decisive || truth == Truth::Unknown) return truth;
  }
  return asTruth(decisive == Truth::False);
}

/// The tail is found from the row's end, since the path columns before it vary.
void Machine::findSequences() {
  sequences_.resize(point_.sequences.size());
  std::size_t end = values_.size();
  for (std::size_t i = sequences_.size(); i-- > 0;) {
    const model::Sequence& sequence = point_.sequences[i];
    const Word length = values_[sequence.length];
    if (!isRecorded(point_, sequence, key_) || length > wire::kMaxSequenceLength) continue;
    const std::size_t words = packedWords(sequence, length);
    if (end < point_.fixedColumns + words) {
      std::ranges::fill(sequences_, Packed{});
      return;
    }
    end -= words;
    sequences_[i] = {values_.data() + end, static_cast<std::uint32_t>(length)};
  }
}

std::optional<Word> Machine::elementWord(std::uint32_t sequence, Int index) {
  if (sequences_.empty()) findSequences();
  const Packed& packed = sequences_[sequence];
  if (packed.length == model::kNone || index < 0 || index >= packed.length) return std::nullopt;
  const std::size_t bit = static_cast<std::size_t>(index) * point_.sequences[sequence].width * 8;
  return packed.words[bit / 64] >> (bit % 64);
}

std::optional<std::string> Machine::textOf(std::uint32_t sequence) {
  if (sequence >= point_.sequences.size()) {
    const std::string& literal = program_.texts[sequence - point_.sequences.size()];
    return literal.substr(0, literal.find('\0'));
  }
  if (sequences_.empty()) findSequences();
  if (sequences_[sequence].length == model::kNone) return std::nullopt;
  std::string bytes;
  while (const auto byte = static_cast<char>(elementWord(sequence, bytes.size()).value_or(0)))
    bytes += byte;
  return bytes;
}

} // namespace tacit::check
