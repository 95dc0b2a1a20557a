// The operations that need no statement, and so nest into expressions.
#include "instrument/lifter.h"

namespace tacit::instrument {
namespace {

std::optional<Op> operatorOf(unsigned opcode) {
  switch (opcode) {
  case Instruction::Add:
  case Instruction::FAdd: return Op::Add;
  case Instruction::Sub:
  case Instruction::FSub: return Op::Sub;
  case Instruction::Mul:
  case Instruction::FMul: return Op::Mul;
  case Instruction::SDiv:
  case Instruction::UDiv:
  case Instruction::FDiv: return Op::Div;
  case Instruction::SRem:
  case Instruction::URem: return Op::Rem;
  case Instruction::Shl: return Op::Shl;
  case Instruction::AShr:
  case Instruction::LShr: return Op::Shr;
  case Instruction::And: return Op::BitAnd;
  case Instruction::Or: return Op::BitOr;
  case Instruction::Xor: return Op::BitXor;
  default: return std::nullopt;
  }
}

Signedness signednessOf(const llvm::Operator& operation) {
  switch (operation.getOpcode()) {
  case Instruction::SDiv:
  case Instruction::SRem:
  case Instruction::AShr: return Signedness::Signed;
  case Instruction::UDiv:
  case Instruction::URem:
  case Instruction::LShr: return Signedness::Unsigned;
  default:
    const auto* wrapping = dyn_cast<llvm::OverflowingBinaryOperator>(&operation);
    return wrapping != nullptr && wrapping->hasNoSignedWrap() ? Signedness::Signed
                                                              : Signedness::Either;
  }
}

Op integerRelation(llvm::CmpInst::Predicate predicate) {
  if (llvm::ICmpInst::isLT(predicate)) return Op::Lt;
  if (llvm::ICmpInst::isLE(predicate)) return Op::Le;
  if (llvm::ICmpInst::isGT(predicate)) return Op::Gt;
  if (llvm::ICmpInst::isGE(predicate)) return Op::Ge;
  return predicate == llvm::CmpInst::ICMP_EQ ? Op::Eq : Op::Ne;
}

Expr floatRelation(llvm::CmpInst::Predicate predicate, const Expr& a, const Expr& b) {
  using model::binary;
  switch (predicate) {
  case llvm::CmpInst::FCMP_OEQ: return binary(Op::Eq, a, b);
  case llvm::CmpInst::FCMP_OLT: return binary(Op::Lt, a, b);
  case llvm::CmpInst::FCMP_OLE: return binary(Op::Le, a, b);
  case llvm::CmpInst::FCMP_OGT: return binary(Op::Gt, a, b);
  case llvm::CmpInst::FCMP_OGE: return binary(Op::Ge, a, b);
  case llvm::CmpInst::FCMP_ONE: return binary(Op::Or, binary(Op::Lt, a, b), binary(Op::Gt, a, b));
  case llvm::CmpInst::FCMP_ORD: return binary(Op::And, binary(Op::Eq, a, a), binary(Op::Eq, b, b));
  case llvm::CmpInst::FCMP_FALSE: return model::integer(0, "false");
  default: return negation(floatRelation(llvm::CmpInst::getInversePredicate(predicate), a, b));
  }
}

Value* pointerUnder(Value* value) {
  auto* conversion = dyn_cast<llvm::PtrToIntOperator>(value);
  return conversion == nullptr ? nullptr : conversion->getPointerOperand();
}

} // namespace

/// Nothing if the language lacks the operation.
std::optional<Term> Lifter::pure(llvm::Operator& operation) {
  if (auto* extract = dyn_cast<llvm::ExtractValueInst>(&operation)) return extracted(*extract);
  if (auto* call = dyn_cast<llvm::IntrinsicInst>(&operation)) return intrinsic(*call);
  const auto isScalar = [](const Value* value) { return isRecordable(value->getType()); };
  if (!isScalar(&operation) || !llvm::all_of(operation.operands(), isScalar)) return std::nullopt;
  if (auto* step = dyn_cast<llvm::GEPOperator>(&operation))
    return element(*step, term(step->getPointerOperand()));
  if (auto* comparison = dyn_cast<llvm::CmpInst>(&operation)) return compare(*comparison);
  if (operation.getOpcode() == Instruction::Freeze) return term(operation.getOperand(0));
  if (Instruction::isCast(operation.getOpcode())) return conversion(operation);
  return operation.getType()->isIntegerTy() ? integerOperator(operation) : floatOperator(operation);
}

Term Lifter::calculate(Op op, Value* left, Value* right, Signedness signedness) {
  const Term a = number(left);
  const Term b = number(right);
  if (!a.isKnown() || !b.isKnown()) return {};
  Term result = arithmetic(op, a, b, left->getType()->getIntegerBitWidth(), signedness);
  if (op == Op::Add || op == Op::Sub || op == Op::Rem)
    result.flow = subject_.flows.unite(a.flow, b.flow);
  else if ((op == Op::Mul || op == Op::Div) && (a.isConstant() || b.isConstant()))
    result.flow = a.isConstant() ? b.flow : a.flow;
  return result;
}

std::optional<Term> Lifter::integerOperator(llvm::Operator& operation) {
  const auto op = operatorOf(operation.getOpcode());
  if (!op) return std::nullopt;
  if (auto difference = pointerDifference(operation)) return difference;
  Value* left = operation.getOperand(0);
  Value* right = operation.getOperand(1);
  if (!operation.getType()->isIntegerTy(1))
    return calculate(*op, left, right, signednessOf(operation));
  const Expr a = conditionOf(term(left));
  if (op == Op::BitXor && right == ConstantInt::getTrue(right->getContext()))
    return truthTerm(negation(a));
  if (op != Op::BitAnd && op != Op::BitOr) return std::nullopt;
  return truthTerm(model::binary(op == Op::BitAnd ? Op::And : Op::Or, a, conditionOf(term(right))));
}

std::optional<Term> Lifter::pointerDifference(llvm::Operator& operation) {
  llvm::Operator* bytes = &operation;
  std::uint64_t size = 1;
  if (operation.getOpcode() == Instruction::SDiv) {
    const auto* divisor = dyn_cast<ConstantInt>(operation.getOperand(1));
    if (divisor == nullptr || !llvm::cast<llvm::PossiblyExactOperator>(operation).isExact())
      return std::nullopt;
    size = divisor->getLimitedValue();
    bytes = dyn_cast<llvm::Operator>(operation.getOperand(0));
  }
  if (bytes == nullptr || bytes->getOpcode() != Instruction::Sub ||
      !bytes->getType()->isIntegerTy(64))
    return std::nullopt;
  Value* left = pointerUnder(bytes->getOperand(0));
  Value* right = pointerUnder(bytes->getOperand(1));
  if (left == nullptr || right == nullptr) return std::nullopt;
  const Term a = term(left);
  const Term b = term(right);
  const Flow pointers = subject_.flows.unite(a.flow, b.flow);
  Term result{Places::difference(a, b, size), integerType(64, true)};
  if (pointers != kNoFlow) result.flow = subject_.flows.of(Flows::Source::Index, pointers);
  return result.isKnown() ? std::optional(result) : std::nullopt;
}

std::optional<Term> Lifter::floatOperator(llvm::Operator& operation) {
  const auto op = operatorOf(operation.getOpcode());
  if (!op && operation.getOpcode() != Instruction::FNeg) return std::nullopt;
  Term left = term(operation.getOperand(0));
  if (!op) {
    left.expr = model::unary(Op::Negate, left.expr);
    return left;
  }
  const Term right = term(operation.getOperand(1));
  Term result = floatTerm(model::binary(*op, left.expr, right.expr),
                          operation.getType()->getScalarSizeInBits());
  if (op == Op::Add || op == Op::Sub) result.flow = subject_.flows.unite(left.flow, right.flow);
  return result;
}

std::optional<Term> Lifter::conversion(llvm::Operator& operation) {
  Value* operand = operation.getOperand(0);
  const unsigned opcode = operation.getOpcode();
  const unsigned from = operand->getType()->getScalarSizeInBits();
  const unsigned to = operation.getType()->getScalarSizeInBits();
  if (opcode == Instruction::BitCast || (opcode == Instruction::SExt && from == 1))
    return std::nullopt;
  const bool keepsTruth =
      opcode == Instruction::ZExt || opcode == Instruction::SExt || opcode == Instruction::Trunc;
  Term value = keepsTruth ? term(operand) : number(operand);
  if (!value.isKnown()) return Term{};
  if (value.isTruth) return value;
  Term result;
  switch (opcode) {
  case Instruction::ZExt: return reinterpreted(value, from, false);
  case Instruction::SExt: return reinterpreted(value, from, true);
  case Instruction::Trunc: return reinterpreted(value, to, value.type.isSigned && to > 1);
  case Instruction::FPExt: return value;
  case Instruction::FPTrunc: result = floatTerm(value.expr, to); break;
  case Instruction::SIToFP:
  case Instruction::UIToFP: {
    const Expr exact = reinterpreted(value, from, opcode == Instruction::SIToFP).expr;
    return floatTerm(to == 32 ? exact : model::cast("double", exact), to);
  }
  case Instruction::FPToSI: return integerFrom(value.expr, to, true);
  case Instruction::FPToUI:
  case Instruction::PtrToInt: return integerFrom(value.expr, to, false);
  case Instruction::IntToPtr: return Term{model::cast("void *", value.expr), pointerType()};
  default: return std::nullopt;
  }
  result.flow = value.flow;
  return result;
}

std::optional<Term> Lifter::extracted(llvm::ExtractValueInst& extract) {
  Value* aggregate = extract.getAggregateOperand();
  // What is being thrown is of no use to a contract.
  if (isa<llvm::LandingPadInst, llvm::PHINode>(aggregate)) return Term{};
  auto* checked = dyn_cast<llvm::WithOverflowInst>(aggregate);
  if (checked == nullptr || extract.getIndices()[0] != 0 || !isRecordable(extract.getType()))
    return std::nullopt;
  return calculate(operatorOf(checked->getBinaryOp()).value_or(Op::Add), checked->getLHS(),
                   checked->getRHS(),
                   checked->isSigned() ? Signedness::Signed : Signedness::Unsigned);
}

Term Lifter::compare(llvm::CmpInst& comparison) {
  Value* left = comparison.getOperand(0);
  Value* right = comparison.getOperand(1);
  const auto* constant = dyn_cast<ConstantInt>(right);
  if (const Term truth = term(left);
      truth.isTruth && constant != nullptr && constant->isZero() && comparison.isEquality())
    return comparison.isTrueWhenEqual() ? truthTerm(negation(truth.expr)) : truth;

  const Term a = number(left);
  const Term b = number(right);
  if (!a.isKnown() || !b.isKnown()) return truthTerm({});
  subject_.flows.unite(a.flow, b.flow);
  if (comparison.isFPPredicate())
    return truthTerm(floatRelation(comparison.getPredicate(), a.expr, b.expr));
  const Op op = integerRelation(comparison.getPredicate());
  if (left->getType()->isPointerTy())
    return truthTerm(a.expr.is(Op::Null)
                         ? model::binary(model::mirroredComparison(op), b.expr, a.expr)
                         : model::binary(op, a.expr, b.expr));
  Signedness signedness = comparison.isSigned() ? Signedness::Signed : Signedness::Unsigned;
  if (comparison.isEquality()) signedness = Signedness::Either;
  return instrument::comparison(op, a, b, left->getType()->getIntegerBitWidth(), signedness);
}

Term Lifter::element(llvm::GEPOperator& element, const Term& base) {
  llvm::SmallVector<Expr, 3> indexes;
  for (Value* index : element.indices()) {
    const Term step = number(index);
    const unsigned bits = index->getType()->getIntegerBitWidth();
    // No object is so large that a 64-bit index has to wrap, unless it is a negative one.
    const bool isPlain = bits == 64 && !step.isConstant() && !step.expr.is(Op::Cast);
    Expr exact = isPlain ? step.expr : reinterpreted(step, bits, true).expr;
    if (exact.is(Op::Cast) && exact.text() == model::integerTypeName(64, true)) exact = exact[0];
    indexes.push_back(exact);
    if (base.flow != kNoFlow && step.flow != kNoFlow)
      subject_.flows.unite(step.flow, subject_.flows.of(Flows::Source::Index, base.flow));
  }
  return places_.elementOf(base, element, indexes);
}

} // namespace tacit::instrument
