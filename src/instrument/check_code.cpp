#include "instrument/check_code.h"

#include "wire/enforce.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/MDBuilder.h>

namespace tacit::instrument {
namespace {

std::string markedRead(std::uint64_t offset) {
  std::string text = "1:\n";
  for (const std::uint8_t prefix : wire::kProbeMark)
    text += ".byte " + std::to_string(prefix) + '\n';
  return text + "testb $$(2f - 1b), " + std::to_string(offset) + "($1)\n";
}

Value* callAssembly(ProbeBuilder& builder, llvm::Type* result, const std::string& text,
                    StringRef constraints, Value* pointer, llvm::MemoryEffects effects) {
  auto* type = llvm::FunctionType::get(result, {pointer->getType()}, false);
  llvm::CallInst* call = builder.CreateCall(
      llvm::InlineAsm::get(type, text, constraints, /*hasSideEffects=*/false), {pointer});
  call->setMemoryEffects(effects);
  call->setDoesNotThrow();
  call->addFnAttr(llvm::Attribute::WillReturn);
  call->addParamAttr(0, llvm::Attribute::NoCapture);
  return call;
}

} // namespace

CheckCode::CheckCode(Instruction* end) : ProbeBuilder(end) {
  BasicBlock* block = end->getParent();
  end->eraseFromParent();
  SetInsertPoint(block);
  llvm::DISubprogram* source = block->getParent()->getSubprogram();
  SetCurrentDebugLocation(llvm::DILocation::get(getContext(), source->getLine(), 0, source));
  enter(newBlock());
  head_ = block->getTerminator();
}

BasicBlock* CheckCode::newBlock() {
  return BasicBlock::Create(getContext(), "", GetInsertBlock()->getParent());
}

void CheckCode::enter(BasicBlock* block) {
  CreateBr(block);
  SetInsertPoint(block);
}

void CheckCode::require(Value* condition, Odds odds) {
  if (condition == getTrue()) return;
  BasicBlock* next = newBlock();
  llvm::MDBuilder weights(getContext());
  llvm::BranchInst* branch = CreateCondBr(condition, next, absent);
  if (odds != Odds::Unknown)
    branch->setMetadata(llvm::LLVMContext::MD_prof, odds == Odds::Likely
                                                        ? weights.createLikelyBranchWeights()
                                                        : weights.createUnlikelyBranchWeights());
  SetInsertPoint(next);
}

void CheckCode::attempt(llvm::function_ref<void()> write) {
  BasicBlock* before = GetInsertBlock();
  BasicBlock* start = newBlock();
  SetInsertPoint(start);
  try {
    write();
  } catch (const LeftOut&) {
    SetInsertPoint(before);
    throw;
  }
  llvm::BranchInst::Create(start, before);
}

Value* probeBytes(ProbeBuilder& builder, Value* pointer, std::uint64_t first, std::uint64_t last) {
  const std::string text = "cmpq $$4096, $1\njb 2f\n" + markedRead(first) +
                           (last == first ? "" : markedRead(last)) + "2:";
  // The answer depends on which pages are mapped, and no store of the program's changes that.
  return builder.CreateIsNull(
      callAssembly(builder, builder.getInt8Ty(), text, "={@ccc},r,~{flags}", pointer,
                   llvm::MemoryEffects::inaccessibleMemOnly(llvm::ModRefInfo::Ref)));
}

void assumeInitialised(ProbeBuilder& builder, Value* pointer) {
  callAssembly(builder, builder.getVoidTy(), "", "r", pointer, llvm::MemoryEffects::argMemOnly());
}

void forgetMemory(ProbeBuilder& builder) {
  auto* type = llvm::FunctionType::get(builder.getVoidTy(), false);
  builder.CreateCall(llvm::InlineAsm::get(type, "", "~{memory}", /*hasSideEffects=*/true))
      ->setDoesNotThrow();
}

} // namespace tacit::instrument
