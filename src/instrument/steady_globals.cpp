#include "instrument/steady_globals.h"

#include "instrument/heap_calls.h"
#include "instrument/runtime.h"
#include "instrument/source_names.h"
#include "instrument/source_types.h"

#include <llvm/Analysis/ValueTracking.h>

namespace tacit::instrument {
namespace {

/// A global that is handed to a call is compared whole before it, and copied whole after it.
constexpr std::uint64_t kLargestHandedOn = 128;
constexpr std::uint64_t kLargestCopied = std::uint64_t{1} << 20U;

std::uint64_t bytesOfGlobal(const llvm::GlobalVariable& global) {
  return global.getDataLayout().getTypeAllocSize(global.getValueType());
}

bool isPlainAccess(const llvm::Use& use) {
  if (const auto* load = dyn_cast<LoadInst>(use.getUser()))
    return load->isSimple() && load->getType()->isSingleValueType() &&
           !load->getType()->isVectorTy();
  const auto* store = dyn_cast<StoreInst>(use.getUser());
  return store != nullptr && store->isSimple() &&
         use.getOperandNo() == StoreInst::getPointerOperandIndex();
}

bool staysInSight(const Value& address, bool mayBeHandedOn) {
  return llvm::all_of(address.uses(), [&](const llvm::Use& use) {
    const llvm::User* user = use.getUser();
    const auto* instruction = dyn_cast<Instruction>(user);
    if (instruction != nullptr && isCheck(*instruction)) return true;
    if (isa<llvm::GEPOperator>(user)) return staysInSight(*user, mayBeHandedOn);
    if (instruction == nullptr) return !llvm::cast<llvm::Constant>(user)->isConstantUsed();
    return isPlainAccess(use) || isa<llvm::ICmpInst>(user) ||
           (mayBeHandedOn && isa<llvm::CallInst, llvm::InvokeInst>(user));
  });
}

std::string nameOfCopy(const llvm::GlobalVariable& global) {
  return "__tacit_copy." + global.getName().str();
}

llvm::GlobalVariable& copyOfGlobal(llvm::GlobalVariable& global) {
  llvm::Module& module = *global.getParent();
  if (llvm::GlobalVariable* known = module.getNamedGlobal(nameOfCopy(global))) return *known;
  auto* copy = new llvm::GlobalVariable(
      module, global.getValueType(), /*isConstant=*/false, llvm::GlobalValue::PrivateLinkage,
      llvm::Constant::getNullValue(global.getValueType()), nameOfCopy(global));
  copy->setAlignment(global.getAlign());
  hideFromSanitizers(*copy);
  return *copy;
}

/// An index that is out of bounds must not take the copy's store into some other variable.
Value* placeInCopy(ProbeBuilder& builder, llvm::GlobalVariable& global, Value* address,
                   llvm::Type* type) {
  const llvm::DataLayout& layout = global.getDataLayout();
  llvm::APInt constant(64, 0);
  Value* offset = address->stripAndAccumulateInBoundsConstantOffsets(layout, constant) == &global
                      ? builder.getInt(constant)
                      : builder.CreatePtrDiff(builder.getInt8Ty(), address, &global);
  const std::uint64_t bytes = layout.getTypeStoreSize(type);
  Value* last = builder.getInt64(bytesOfGlobal(global) - std::min(bytes, bytesOfGlobal(global)));
  return builder.CreatePtrAdd(
      &copyOfGlobal(global),
      builder.CreateSelect(builder.CreateICmpULT(offset, last), offset, last));
}

Instruction* differsFromCopy(ProbeBuilder& builder, Value* bits, Value* copy) {
  return llvm::cast<Instruction>(builder.CreateICmpNE(
      bits, builder.CreateAlignedLoad(bits->getType(), copy, llvm::Align(1), /*isVolatile=*/true)));
}

} // namespace

SteadyGlobals steadyGlobalsOf(llvm::Module& module) {
  SteadyGlobals globals;
  for (llvm::GlobalVariable& global : module.globals()) {
    const llvm::DIGlobalVariable* source = declarationOf(global);
    if (source == nullptr || !global.isStrongDefinitionForLinker() || global.isConstant() ||
        global.isThreadLocal() || global.hasComdat() || global.getAddressSpace() != 0 ||
        isVolatileOrAtomic(source->getType()))
      continue;
    const std::uint64_t bytes = bytesOfGlobal(global);
    if (bytes != 0 && bytes <= kLargestCopied && staysInSight(global, bytes <= kLargestHandedOn))
      globals.insert({&global, globalName(global)});
  }
  return globals;
}

bool isSealed(const llvm::GlobalVariable& global) {
  return global.hasLocalLinkage() && staysInSight(global, /*mayBeHandedOn=*/false);
}

llvm::SmallSetVector<llvm::GlobalVariable*, 1> globalsUsedBy(Instruction& instruction,
                                                             const SteadyGlobals& globals) {
  llvm::SmallSetVector<llvm::GlobalVariable*, 1> used;
  if (isCheck(instruction) || !isa<LoadInst, StoreInst, CallBase>(instruction)) return used;
  for (Value* operand : instruction.operands())
    if (auto* global = dyn_cast<llvm::GlobalVariable>(llvm::getUnderlyingObject(operand, 0));
        globals.contains(global))
      used.insert(global);
  return used;
}

Instruction* guardGlobalUse(Instruction& instruction, llvm::GlobalVariable& global) {
  ProbeBuilder after(placeAfter(instruction));
  if (auto* store = dyn_cast<StoreInst>(&instruction)) {
    Value* value = store->getValueOperand();
    after.CreateAlignedStore(
        value, placeInCopy(after, global, store->getPointerOperand(), value->getType()),
        llvm::Align(1), /*isVolatile=*/true);
    return nullptr;
  }
  if (auto* load = dyn_cast<LoadInst>(&instruction)) {
    llvm::Type* bits = after.getIntNTy(global.getDataLayout().getTypeSizeInBits(load->getType()));
    return differsFromCopy(after, after.CreateBitOrPointerCast(load, bits),
                           placeInCopy(after, global, load->getPointerOperand(), bits));
  }
  copyOfGlobal(global);
  startCopyOf(after, global);
  ProbeBuilder before(&instruction);
  return differsFromCopy(before,
                         before.CreateAlignedLoad(before.getIntNTy(bytesOfGlobal(global) * 8),
                                                  &global, llvm::Align(1)),
                         &copyOfGlobal(global));
}

void startCopyOf(ProbeBuilder& builder, llvm::GlobalVariable& global) {
  if (llvm::GlobalVariable* copy = global.getParent()->getNamedGlobal(nameOfCopy(global)))
    builder.CreateMemCpy(copy, global.getAlign(), &global, global.getAlign(),
                         bytesOfGlobal(global));
}

} // namespace tacit::instrument
