// The values that are screened, and what they are called.
#include "instrument/trace_sites.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace tacit::instrument {
namespace {

std::optional<model::Site::Scalar> screenedScalarOf(const llvm::Type* type) {
  if (type->isPointerTy()) return model::Site::Scalar::Pointer;
  if (type->isDoubleTy() || type->isFloatTy()) return model::Site::Scalar::Real;
  if (type->isIntegerTy() && type->getIntegerBitWidth() <= 64) return model::Site::Scalar::Integer;
  return std::nullopt;
}

std::string fieldNameAt(const llvm::GEPOperator& step, ModuleFacts& module) {
  llvm::APInt offset(64, 0);
  if (!step.getSourceElementType()->isStructTy() || step.getNumIndices() != 2 ||
      !step.accumulateConstantOffset(module.layout, offset))
    return "";
  if (const DICompositeType* record = asRecord(module.types.describe(step.getSourceElementType())))
    for (const DIDerivedType* part : partsOf(*record))
      if (!isBase(*part) && offset == storageOffsetOf(*part)) return part->getName().str();
  return "";
}

/// `n`, `count` for `r->count`, `items[]` for `r->items[i]` and for `*r->items`. May be empty.
std::string placeName(Value* address, ModuleFacts& module) {
  const auto element = [](const std::string& name) { return name.empty() ? name : name + "[]"; };
  if (isa<AllocaInst>(address)) {
    const auto records = llvm::findDVRDeclares(address);
    return records.empty() ? "" : records.front()->getVariable()->getName().str();
  }
  if (const auto* global = dyn_cast<llvm::GlobalVariable>(address))
    return declarationOf(*global) != nullptr ? globalName(*global) : "";
  if (auto* load = dyn_cast<LoadInst>(address))
    return element(placeName(load->getPointerOperand(), module));
  auto* step = dyn_cast<llvm::GEPOperator>(address);
  if (step == nullptr) return "";
  if (std::string field = fieldNameAt(*step, module); !field.empty()) return field;
  const std::string whole = placeName(step->getPointerOperand(), module);
  return whole.ends_with("[]") ? whole : element(whole);
}

std::string calleeName(const CallBase& call, ModuleFacts& module) {
  const Function* callee = calleeOf(call);
  if (callee == nullptr) return "";
  if (callee->getSubprogram() != nullptr) return module.names.nameOf(*callee->getSubprogram());
  if (callee->isIntrinsic()) return callee->getName().split('.').second.split('.').first.str();
  const std::string declaration = llvm::demangle(callee->getName());
  return declaration.substr(0, declaration.find('('));
}

const char* operatorOf(const llvm::ICmpInst& test) {
  switch (test.getUnsignedPredicate()) {
  case llvm::CmpInst::ICMP_EQ: return "==";
  case llvm::CmpInst::ICMP_NE: return "!=";
  case llvm::CmpInst::ICMP_ULT: return "<";
  case llvm::CmpInst::ICMP_ULE: return "<=";
  case llvm::CmpInst::ICMP_UGT: return ">";
  default: return ">=";
  }
}

/// The distance between two objects changes from run to run, and a branch tells their equality.
bool hasSteadyDifference(const llvm::ICmpInst& test) {
  const auto scalar = screenedScalarOf(test.getOperand(0)->getType());
  return scalar == model::Site::Scalar::Integer ||
         (scalar == model::Site::Scalar::Pointer && !test.isEquality());
}

/// Reading such a variable tells nothing that storing to it has not.
bool isPlainLocal(const Value* address) {
  const auto* local = dyn_cast<AllocaInst>(address);
  return local != nullptr && llvm::isAllocaPromotable(local);
}

/// Whether it is where a function with several `return`s keeps its result.
bool isReturnSlot(Value* address) {
  return isPlainLocal(address) && llvm::findDVRDeclares(address).empty() &&
         llvm::any_of(address->users(), [](const llvm::User* user) {
           return isa<LoadInst>(user) && user->hasOneUse() &&
                  isa<llvm::ReturnInst>(user->user_back());
         });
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

/// Widening a signalling NaN would raise an exception that the program can see.
Value* bitsOfReal(ProbeBuilder& builder, Value* value) {
  if (value->getType()->isFloatTy()) {
    Value* bits = builder.CreateBitCast(value, builder.getInt32Ty());
    Value* isNan =
        builder.CreateICmpUGT(builder.CreateAnd(bits, 0x7fffffff), builder.getInt32(0x7f800000));
    Value* quiet = builder.CreateSelect(isNan, builder.getInt32(0x7fc00000), bits);
    value = builder.CreateFPExt(builder.CreateBitCast(quiet, builder.getFloatTy()),
                                builder.getDoubleTy());
  }
  return builder.CreateBitCast(value, builder.getInt64Ty());
}

/// A value that goes through the return slot is screened where it is stored.
bool returnsDirectly(llvm::ReturnInst& exit) {
  auto* read = dyn_cast_or_null<LoadInst>(exit.getReturnValue());
  return exit.getReturnValue() != nullptr &&
         (read == nullptr || !isReturnSlot(read->getPointerOperand()));
}

bool isCallInSource(const CallBase& call) {
  return !call.isInlineAsm() && (!isa<llvm::IntrinsicInst>(call) || isa<llvm::MemIntrinsic>(call));
}

} // namespace

llvm::SmallVector<PlannedSite, 4> valueSitesOf(Instruction& instruction, ModuleFacts& module) {
  using Kind = model::Site::Kind;
  llvm::SmallVector<PlannedSite, 4> sites;
  // A constant can tell no run from another.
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
  } else if (auto* test = dyn_cast<llvm::ICmpInst>(&instruction)) {
    if (hasSteadyDifference(*test))
      sites.push_back({.site = {.kind = Kind::Comparison, .name = operatorOf(*test)}, .at = test});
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
  if (value == nullptr) return differenceOf(builder, *llvm::cast<llvm::ICmpInst>(planned.at));
  if (planned.site.scalar == model::Site::Scalar::Real) return bitsOfReal(builder, value);
  if (planned.site.scalar == model::Site::Scalar::Pointer)
    return builder.CreateZExt(builder.CreateIsNotNull(value), builder.getInt64Ty());
  return builder.CreateIntCast(value, builder.getInt64Ty(), seemsSigned(value));
}

} // namespace tacit::instrument
