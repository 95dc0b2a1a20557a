// Logic and arithmetic. claim_places.cpp has what reads the program's memory.
#include "refine/symbolic/claim_reader.h"

#include "model/syntax.h"
#include "model/validate.h"

#include <llvm/Support/SaveAndRestore.h>

namespace tacit::symbolic {
namespace {

using model::Op;

constexpr unsigned kWidestInteger = 512;
constexpr std::int64_t kMostInstances = 4096;
constexpr std::int64_t kMostFixedInstances = 128;

bool hasQuantifier(const Expr& expr) {
  return model::isQuantifier(expr) || llvm::any_of(expr.operands(), hasQuantifier);
}

Term integerTerm(Int value) {
  const auto bits = static_cast<UInt>(value);
  const APInt wide(128,
                   {static_cast<std::uint64_t>(bits), static_cast<std::uint64_t>(bits >> 64U)});
  return constant(wide.sextOrTrunc(std::max(2U, wide.getSignificantBits())));
}

Term widened(Term value, unsigned bits) {
  if (bits > kWidestInteger) throw Unreadable{"its numbers are too large"};
  return resize(value, bits, true);
}

Term integerComparison(Op op, Term a, Term b) {
  const unsigned bits = std::max(a->bits, b->bits);
  if (op == Op::Gt || op == Op::Le) std::swap(a, b);
  const bool isEquality = op == Op::Eq || op == Op::Ne;
  const Term result =
      apply(isEquality ? Kind::Equal : Kind::SLess, widened(a, bits), widened(b, bits));
  return op == Op::Ne || op == Op::Le || op == Op::Ge ? negation(result) : result;
}

Term realComparison(Op op, Term a, Term b) {
  if (op == Op::Gt || op == Op::Ge) std::swap(a, b);
  const Term isEqual = apply(Kind::FEqual, a, b);
  if (op == Op::Eq || op == Op::Ne) return op == Op::Eq ? isEqual : negation(isEqual);
  const Term isLess = apply(Kind::FLess, a, b);
  return op == Op::Lt || op == Op::Gt ? isLess : either(isLess, isEqual);
}

/// Beyond the longest shift that the code can make, any value will do.
Term shifted(Op op, Term a, Term b) {
  constexpr unsigned kLongest = 64;
  const unsigned room = b->isConstant() ? b->value.getLimitedValue(kWidestInteger) : kLongest;
  const unsigned bits = std::max(8U, a->bits + (op == Op::Shl ? room : 0));
  const Term isShort = integerComparison(Op::Le, b, integerTerm(room));
  if (b->isConstant() && op == Op::Shr && room >= bits) b = integerTerm(bits - 1);
  const Term result =
      apply(op == Op::Shl ? Kind::Shl : Kind::AShr, widened(a, bits), widened(b, bits));
  return choose(isShort, result, unknown(bits));
}

Term integerArithmetic(Op op, Term a, Term b) {
  const unsigned wider = std::max(a->bits, b->bits);
  const auto within = [&](Kind kind, unsigned bits) {
    return apply(kind, widened(a, bits), widened(b, bits));
  };
  switch (op) {
  case Op::Add: return within(Kind::Add, wider + 1);
  case Op::Sub: return within(Kind::Sub, wider + 1);
  case Op::Mul: return within(Kind::Mul, a->bits + b->bits);
  case Op::Div: return within(Kind::SDiv, wider + 1);
  case Op::Rem: return within(Kind::SRem, wider + 1);
  case Op::BitAnd: return within(Kind::And, wider);
  case Op::BitOr: return within(Kind::Or, wider);
  case Op::BitXor: return within(Kind::Xor, wider);
  default: return shifted(op, a, b);
  }
}

Term numberOf(Term condition) { return resize(condition, 2, false); }

} // namespace

Term ClaimReader::mayBreak(const model::Invariant& line) {
  isGenerous_ = true;
  return breaks(line);
}

Term ClaimReader::mayKeep(const model::Invariant& line) {
  isGenerous_ = false;
  return negation(breaks(line));
}

Term ClaimReader::mayHold(const Expr& condition) {
  isGenerous_ = true;
  return isSurely(condition, true);
}

Term ClaimReader::breaks(const model::Invariant& line) {
  const bool looksBack = line.role == model::Role::Ensures || line.role == model::Role::Step;
  Term applies = truth(true);
  if (line.when) {
    const llvm::SaveAndRestore time(time_, std::size_t{looksBack ? 1U : 0U});
    applies = isSurely(*line.when, true);
  }
  return both(applies, isSurely(line.holds, false));
}

Term ClaimReader::isSurely(const Expr& expr, bool wanted) {
  if (expr.is(Op::Not)) return isSurely(expr[0], !wanted);
  if (expr.is(Op::And) || expr.is(Op::Or))
    return apply(expr.is(Op::And) == wanted ? Kind::And : Kind::Or, isSurely(expr[0], wanted),
                 isSurely(expr[1], wanted));
  if (model::isQuantifier(expr) && model::hasRightArguments(expr)) return quantified(expr, wanted);
  if (hasQuantifier(expr)) throw Unreadable{"it uses a quantifier as a number"};
  const Value value = valueOf(expr);
  return both(value.isPresent, wanted ? truthOf(value) : negation(truthOf(value)));
}

void ClaimReader::addLikelyIndexes(std::vector<Term>& indexes, Term from, Term to) const {
  if (indexes.empty()) indexes.push_back(from);
  indexes.push_back(integerArithmetic(Op::Sub, to, integerTerm(1)));
  llvm::append_range(indexes, instances_.hints);
  // A function that searches often returns the index that the line is about.
  if (seen_.result != nullptr && routine_.body().getReturnType()->isIntegerTy())
    indexes.push_back(seen_.result);
}

std::optional<std::int64_t> ClaimReader::listedInstances(Term count) const {
  const APInt exact = count->isConstant() ? count->value : instances_.guide->valueOf(count);
  if (exact.isNegative()) return 0;
  if (exact.getActiveBits() > llvm::Log2_64(kMostInstances)) return std::nullopt;
  return exact.getSExtValue();
}

Term ClaimReader::quantified(const Expr& expr, bool wanted) {
  const Value from = valueOf(expr[1]);
  const Value to = valueOf(expr[2]);
  if (from.form != Value::Form::Integer || to.form != Value::Form::Integer)
    throw Unreadable{"a quantifier's bound is no integer"};
  const bool needsAll = expr.isCall("forall") == wanted;
  const Term count = integerArithmetic(Op::Sub, to.term, from.term);
  std::int64_t tried = instances_.reach;
  const bool isListed =
      instances_.guide != nullptr || (count->isConstant() && count->value.sle(kMostFixedInstances));
  if (isListed) {
    const std::optional<std::int64_t> listed = listedInstances(count);
    if (!listed) return truth(false);
    tried = *listed;
  }

  std::vector<Term> indexes;
  Term isBeyond = truth(true);
  if (!isListed && needsAll != isGenerous_) {
    const auto outer = llvm::make_second_range(bound_);
    Term& witness = instances_.witnesses[{&seen_, time_, expr, {outer.begin(), outer.end()}}];
    if (witness == nullptr) witness = unknown(std::max(from.term->bits, to.term->bits));
    indexes = {witness};
    // The first elements are named outright, as an unrolled loop names them.
    const Term reach = integerArithmetic(Op::Add, from.term, integerTerm(tried));
    isBeyond = integerComparison(Op::Ge, witness, reach);
  }
  const std::size_t witnesses = indexes.size();
  for (std::int64_t step = 0; step < tried; ++step)
    indexes.push_back(integerArithmetic(Op::Add, from.term, integerTerm(step)));
  if (!isListed && witnesses == 0) addLikelyIndexes(indexes, from.term, to.term);
  if (!isListed)
    instances_.isExact =
        both(instances_.isExact,
             either(negation(seen_.path),
                    integerComparison(Op::Le, count, integerTerm(instances_.reach))));

  Term result = truth(needsAll);
  for (const auto& [position, index] : llvm::enumerate(indexes)) {
    const Term isInRange =
        both(position < witnesses ? isBeyond : integerComparison(Op::Le, from.term, index),
             integerComparison(Op::Lt, index, to.term));
    if (isInRange->isZero()) continue;
    bound_.emplace_back(expr[0], index);
    const Term here = isSurely(expr[3], wanted);
    bound_.pop_back();
    result = needsAll ? both(result, either(negation(isInRange), here))
                      : either(result, both(isInRange, here));
  }
  return both(both(from.isPresent, to.isPresent), result);
}

Term ClaimReader::truthOf(const Value& value) {
  return negation(value.form == Value::Form::Real ? apply(Kind::FEqual, value.term, word(0))
                                                  : isZero(value.term));
}

Term ClaimReader::realOf(const Value& value) {
  if (value.form == Value::Form::Pointer) throw Unreadable{"it mixes a pointer and a float"};
  return value.form == Value::Form::Real ? value.term : convert(Kind::FromInteger, value.term, 64);
}

ClaimReader::Value ClaimReader::valueOf(const Expr& expr) {
  if (expr.is(Op::Call) && !model::hasRightArguments(expr))
    throw Unreadable{expr.text() + "() has the wrong arguments"};
  if (expr.isCall("old")) {
    const llvm::SaveAndRestore time(time_, std::min(time_ + 1, seen_.times.size() - 1));
    return valueOf(expr[0]);
  }
  if (expr.isCall("min") || expr.isCall("max")) {
    Value best = valueOf(expr[0]);
    for (const Expr& argument : expr.operands().subspan(1)) {
      const Value next = valueOf(argument);
      const Value isBetter = operation(expr.isCall("min") ? Op::Lt : Op::Gt, next, best);
      best = chosen(truthOf(isBetter), next, best);
      best.isPresent = isBetter.isPresent;
    }
    return best;
  }
  switch (expr.op()) {
  case Op::Integer: return {.term = integerTerm(expr.value())};
  case Op::Float: return {Value::Form::Real, constant(APInt::doubleToBits(expr.real()))};
  case Op::Null: return {Value::Form::Pointer, word(0)};
  case Op::Cast: return converted(expr.text(), valueOf(expr[0]));
  case Op::Complement: return operation(Op::Sub, {.term = integerTerm(-1)}, valueOf(expr[0]));
  case Op::Negate: {
    Value value = valueOf(expr[0]);
    if (value.form != Value::Form::Real) return operation(Op::Sub, {.term = integerTerm(0)}, value);
    value.term = apply(Kind::Xor, value.term, constant(APInt::getSignMask(64)));
    return value;
  }
  case Op::Not:
  case Op::And:
  case Op::Or: {
    const Term holds = isSurely(expr, true);
    return {.term = numberOf(holds), .isPresent = either(holds, isSurely(expr, false))};
  }
  case Op::Conditional: {
    const Value condition = valueOf(expr[0]);
    Value result = chosen(truthOf(condition), valueOf(expr[1]), valueOf(expr[2]));
    result.isPresent = both(result.isPresent, condition.isPresent);
    return result;
  }
  default: break;
  }
  if (expr.op() < Op::Add || expr.op() > Op::Ne) return leafValue(expr);
  if ((expr.is(Op::Eq) || expr.is(Op::Ne)) && (expr[0].is(Op::String) || expr[1].is(Op::String)))
    return valueOf(
        expr.withOperands({model::call("strcmp", {expr[0], expr[1]}), model::integer(0)}));
  const Value left = valueOf(expr[0]);
  return operation(expr.op(), left, valueOf(expr[1]));
}

ClaimReader::Value ClaimReader::chosen(Term condition, const Value& ifTrue, const Value& ifFalse) {
  Value result = ifTrue.form == Value::Form::Integer || ifTrue.term->isZero() ? ifFalse : ifTrue;
  if (ifTrue.form == Value::Form::Real || ifFalse.form == Value::Form::Real) {
    result = {Value::Form::Real, choose(condition, realOf(ifTrue), realOf(ifFalse))};
  } else {
    if (ifTrue.form == Value::Form::Pointer) result.form = Value::Form::Pointer;
    const unsigned bits =
        result.form == Value::Form::Pointer ? 64 : std::max(ifTrue.term->bits, ifFalse.term->bits);
    result.term = choose(condition, widened(ifTrue.term, bits), widened(ifFalse.term, bits));
  }
  result.isPresent = choose(condition, ifTrue.isPresent, ifFalse.isPresent);
  result.extent = nullptr;
  return result;
}

ClaimReader::Value ClaimReader::operation(Op op, const Value& left, const Value& right) {
  const auto has = [&](Value::Form form) { return left.form == form || right.form == form; };
  Value result{.isPresent = both(left.isPresent, right.isPresent)};
  if (op == Op::Div || op == Op::Rem) result.isPresent = both(result.isPresent, truthOf(right));
  if (has(Value::Form::Real)) {
    if (model::isComparison(op)) {
      result.term = numberOf(realComparison(op, realOf(left), realOf(right)));
      return result;
    }
    if (op > Op::Div) throw Unreadable{"it takes the bits of a float"};
    constexpr std::array kKinds = {Kind::FAdd, Kind::FSub, Kind::FMul, Kind::FDiv};
    result.form = Value::Form::Real;
    result.term = apply(kKinds.at(static_cast<int>(op) - static_cast<int>(Op::Add)), realOf(left),
                        realOf(right));
  } else if (has(Value::Form::Pointer)) {
    const Term isPresent = result.isPresent;
    result = pointerOperation(op, left, right);
    result.isPresent = isPresent;
  } else if (model::isComparison(op)) {
    result.term = numberOf(integerComparison(op, left.term, right.term));
  } else {
    if (op == Op::Shl || op == Op::Shr)
      result.isPresent =
          both(result.isPresent, integerComparison(Op::Ge, right.term, integerTerm(0)));
    result.term = integerArithmetic(op, left.term, right.term);
  }
  return result;
}

Term ClaimReader::wasFreed(Term pointer) {
  Term freed = truth(false);
  for (const Target& target : world_.targetsOf(pointer))
    if (target.object != Target::kNull && target.object != Target::kUnknown)
      freed = either(freed,
                     both(target.guard, negation(seen_.times[0]->isAlive(world_, target.object))));
  return freed;
}

ClaimReader::Value ClaimReader::pointerOperation(Op op, const Value& left, const Value& right) {
  const bool hasTwo = left.form == right.form;
  if (!hasTwo && op == Op::Add && right.form == Value::Form::Pointer)
    return pointerOperation(op, right, left);
  if (!hasTwo && (op == Op::Add || op == Op::Sub) && left.form == Value::Form::Pointer) {
    const auto stride = static_cast<std::int64_t>(left.stride);
    Value moved = left;
    moved.extent = nullptr;
    moved.term =
        apply(Kind::Advance, left.term,
              apply(Kind::Mul, widened(right.term, 64), word(op == Op::Add ? stride : -stride)));
    return moved;
  }
  const bool isEquality = op == Op::Eq || op == Op::Ne;
  if (isEquality && (left.term->isZero() || right.term->isZero()))
    return {.term = numberOf(integerComparison(op, left.term, right.term))};
  if (isEquality && hasTwo) {
    // A new block may have the address of one that was freed.
    const Term isStale = either(wasFreed(left.term), wasFreed(right.term));
    const Term isEqual = either(equal(left.term, right.term), both(isStale, unknown(1)));
    return {.term = numberOf(op == Op::Eq ? isEqual : negation(isEqual))};
  }
  if (!hasTwo || (op != Op::Sub && !model::isComparison(op)) || left.stride == 0)
    throw Unreadable{"it uses an address as a number"};
  const Term distance =
      choose(world_.inOneObject(left.term, right.term), minus(left.term, right.term), unknown(64));
  if (op != Op::Sub) return {.term = numberOf(integerComparison(op, distance, integerTerm(0)))};
  return {.term = left.stride == 1
                      ? distance
                      : integerArithmetic(Op::Div, distance, integerTerm(left.stride))};
}

ClaimReader::Value ClaimReader::converted(const std::string& type, const Value& value) {
  Value result{.isPresent = value.isPresent};
  if (const auto integer = model::integerTypeNamed(type)) {
    if (integer->kind == model::Type::Kind::Bool) {
      result.term = numberOf(truthOf(value));
      return result;
    }
    if (value.form == Value::Form::Pointer) throw Unreadable{"it uses an address as a number"};
    // Where a float does not fit the line is unchecked, and the solver may choose any value.
    const unsigned bits = integer->bits;
    const Term whole =
        value.form == Value::Form::Real
            ? convert(Kind::ToInteger, value.term, integer->isSigned ? bits : bits + 1)
            : value.term;
    result.term =
        resize(widened(whole, bits), integer->isSigned ? bits : bits + 1, integer->isSigned);
    return result;
  }
  if (type == "float" || type == "double" || type == "long double") {
    result.form = Value::Form::Real;
    result.term = realOf(value);
    if (type != "float") return result;
    const bool isReal = value.form == Value::Form::Real;
    result.term = convert(Kind::FResize,
                          convert(isReal ? Kind::FResize : Kind::FromInteger, value.term, 32), 64);
    return result;
  }
  const auto pointee = type.ends_with('*') ? routine_.names().pointeeNamed(type) : std::nullopt;
  if (!pointee || value.form == Value::Form::Real) throw Unreadable{"it casts to " + type};
  return {Value::Form::Pointer, widened(value.term, 64), value.isPresent, *pointee,
          *pointee == nullptr ? 1 : instrument::sizeOf(*pointee)};
}

} // namespace tacit::symbolic
