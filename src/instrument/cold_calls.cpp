#include "instrument/cold_calls.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace tacit::instrument {

Instruction* coldPlaceBefore(Instruction* place, Value* condition) {
  return llvm::SplitBlockAndInsertIfThen(
      condition, place, /*Unreachable=*/false,
      llvm::MDBuilder(place->getContext()).createUnlikelyBranchWeights());
}

/// The inliner is let off the cost of the test too, so that it decides as it would without checks.
CallBase* callCold(Runtime& runtime, ProbeBuilder& builder, StringRef name,
                   llvm::ArrayRef<Value*> arguments) {
  auto* call = llvm::cast<llvm::CallInst>(runtime.call(builder, name, arguments));
  call->setCallingConv(llvm::CallingConv::PreserveMost);
  if (Function* callee = call->getCalledFunction()) callee->setCallingConv(call->getCallingConv());
  call->addFnAttr(llvm::Attribute::Cold);
  call->addFnAttr(llvm::Attribute::get(call->getContext(), "call-inline-cost", "-20"));
  return call;
}

void callIfFaulty(Runtime& runtime, Value* condition, Instruction* place, StringRef name,
                  llvm::ArrayRef<Value*> arguments) {
  ProbeBuilder cold(coldPlaceBefore(place, condition));
  // What it adopts into the shadow would at worst be adopted again.
  callCold(runtime, cold, name, arguments)
      ->setMemoryEffects(llvm::MemoryEffects::inaccessibleMemOnly() |
                         llvm::MemoryEffects::readOnly());
}

} // namespace tacit::instrument
