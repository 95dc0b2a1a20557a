// The values that are screened.
#include "instrument/trace_mentions.h"
#include "instrument/trace_sites.h"

namespace tacit::instrument {
namespace {

std::optional<model::Site::Scalar> screenedScalarOf(const llvm::Type* type) {
  if (type->isPointerTy()) return model::Site::Scalar::Pointer;
  if (type->isDoubleTy() || type->isFloatTy()) return model::Site::Scalar::Real;
  if (type->isIntegerTy() && type->getIntegerBitWidth() <= 64) return model::Site::Scalar::Integer;
  return std::nullopt;
}

/// Null for a test of reals that no operator of C makes, such as `isunordered`.
const char* operatorOf(const llvm::CmpInst& test) {
  using Test = llvm::CmpInst;
  switch (test.isSigned() ? Test::getUnsignedPredicate(test.getPredicate()) : test.getPredicate()) {
  case Test::ICMP_EQ:
  case Test::FCMP_OEQ: return "==";
  case Test::ICMP_NE:
  case Test::FCMP_UNE: return "!=";
  case Test::ICMP_ULT:
  case Test::FCMP_OLT: return "<";
  case Test::ICMP_ULE:
  case Test::FCMP_OLE: return "<=";
  case Test::ICMP_UGT:
  case Test::FCMP_OGT: return ">";
  case Test::ICMP_UGE:
  case Test::FCMP_OGE: return ">=";
  default: return nullptr;
  }
}

/// The distance between two objects changes from run to run, and a branch tells their equality.
bool hasSteadyDifference(const llvm::CmpInst& test) {
  const auto scalar = screenedScalarOf(test.getOperand(0)->getType());
  return scalar && operatorOf(test) != nullptr &&
         (scalar != model::Site::Scalar::Pointer || !test.isEquality());
}

/// IR has no signed types. A narrow integer is taken to be signed if the program extends its sign.
bool seemsSigned(const Value* value) {
  return value->getType()->getIntegerBitWidth() >= 32 ||
         (!isa<llvm::Constant>(value) &&
          llvm::any_of(value->users(), llvm::IsaPred<llvm::SExtInst>));
}

Value* differenceOf(ProbeBuilder& builder, const llvm::ICmpInst& test) {
  const auto widened = [&](Value* side) {
    return side->getType()->isPointerTy()
               ? builder.CreatePtrToInt(side, builder.getInt64Ty())
               : builder.CreateIntCast(side, builder.getInt64Ty(), !test.isUnsigned());
  };
  Value* left = widened(test.getOperand(0));
  return builder.CreateSub(left, widened(test.getOperand(1)));
}

Value* bitsOfReal(ProbeBuilder& builder, Value* value) {
  if (value->getType()->isFloatTy()) value = builder.widenedQuietly(value);
  return builder.CreateBitCast(value, builder.getInt64Ty());
}

/// How many doubles lie between the sides. A subtraction of reals could raise an exception.
Value* gapOf(ProbeBuilder& builder, const llvm::FCmpInst& test) {
  const auto orderOf = [&](Value* side) {
    Value* bits = bitsOfReal(builder, side);
    Value* magnitude = builder.CreateAnd(bits, INT64_MAX);
    Value* isNegative = builder.CreateIsNeg(bits);
    return builder.CreateSelect(isNegative, builder.CreateNeg(magnitude), magnitude);
  };
  Value* left = orderOf(test.getOperand(0));
  return builder.CreateBinaryIntrinsic(llvm::Intrinsic::ssub_sat, left,
                                       orderOf(test.getOperand(1)));
}

} // namespace

llvm::SmallVector<PlannedSite, 4> valueSitesOf(Instruction& instruction, ModuleFacts& module) {
  using Kind = model::Site::Kind;
  llvm::SmallVector<PlannedSite, 4> sites;
  // A constant can violate no screener. The line's mentions have it.
  const auto add = [&](Kind kind, Value* value, const auto& name, std::uint32_t index = 0) {
    const auto scalar = screenedScalarOf(value->getType());
    if (!scalar || isa<llvm::Constant, AllocaInst, llvm::GetElementPtrInst>(value)) return;
    sites.push_back({.site = {.kind = kind, .scalar = *scalar, .index = index, .name = name()},
                     .at = &instruction,
                     .operand = value});
  };
  const auto nameless = [] { return std::string(); };
  if (auto* load = dyn_cast<LoadInst>(&instruction)) {
    if (!isPlainLocal(load->getPointerOperand()))
      add(Kind::Load, load, [&] { return placeName(load->getPointerOperand(), module); });
  } else if (auto* store = dyn_cast<StoreInst>(&instruction)) {
    if (isReturnSlot(store->getPointerOperand()))
      add(Kind::Return, store->getValueOperand(), nameless);
    else
      add(Kind::Store, store->getValueOperand(),
          [&] { return placeName(store->getPointerOperand(), module); });
  } else if (auto* exit = dyn_cast<llvm::ReturnInst>(&instruction)) {
    if (returnsDirectly(*exit)) add(Kind::Return, exit->getReturnValue(), nameless);
  } else if (auto* test = dyn_cast<llvm::CmpInst>(&instruction)) {
    const auto scalar =
        test->isFPPredicate() ? model::Site::Scalar::Real : model::Site::Scalar::Integer;
    if (hasSteadyDifference(*test))
      sites.push_back(
          {.site = {.kind = Kind::Comparison, .scalar = scalar, .name = operatorOf(*test)},
           .at = test});
  } else if (auto* call = dyn_cast<CallBase>(&instruction)) {
    if (!isCallInSource(*call)) return sites;
    const auto callee = [&] { return calleeName(*call, module); };
    for (const llvm::Use& argument : call->args())
      add(Kind::Argument, argument, callee, argument.getOperandNo());
    if (!call->use_empty()) add(Kind::Result, call, callee);
  }
  return sites;
}

Value* wordOfSite(ProbeBuilder& builder, const PlannedSite& planned) {
  Value* value = planned.operand;
  if (value == nullptr) {
    const auto* ofReals = dyn_cast<llvm::FCmpInst>(planned.at);
    return ofReals != nullptr ? gapOf(builder, *ofReals)
                              : differenceOf(builder, *llvm::cast<llvm::ICmpInst>(planned.at));
  }
  if (planned.site.scalar == model::Site::Scalar::Real) return bitsOfReal(builder, value);
  if (planned.site.scalar == model::Site::Scalar::Pointer)
    return builder.CreateZExt(builder.CreateIsNotNull(value), builder.getInt64Ty());
  return builder.CreateIntCast(value, builder.getInt64Ty(), seemsSigned(value));
}

} // namespace tacit::instrument
