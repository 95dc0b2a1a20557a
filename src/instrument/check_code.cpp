#include "instrument/check_code.h"

#include "wire/enforce.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/MDBuilder.h>

namespace tacit::instrument {
namespace {

constexpr StringRef kProbeBranch = "tacit.probe";
/// With the test that follows it, in the inliner's units, of which an instruction has five.
constexpr StringRef kCostOfAProbedRead = "50";

std::string markedRead(std::uint64_t offset) {
  std::string text = "1:\n";
  for (const std::uint8_t prefix : wire::kProbeMark)
    text += ".byte " + std::to_string(prefix) + '\n';
  return text + "testb $$(2f - 1b), " + std::to_string(offset) + "($1)\n";
}

llvm::CallInst* callAssembly(ProbeBuilder& builder, llvm::Type* result, const std::string& text,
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

void CheckCode::requireReadable(Value* pointer, std::uint64_t first, std::uint64_t last) {
  const auto requireMarked = [&](Value* condition) {
    BasicBlock* block = GetInsertBlock();
    require(condition);
    if (Instruction* branch = block->getTerminator())
      branch->setMetadata(kProbeBranch, llvm::MDNode::get(getContext(), {}));
  };
  // Null is common, and a fault costs as much as a thousand loads.
  requireMarked(CreateIsNotNull(pointer));
  const std::string text = markedRead(first) + (last == first ? "" : markedRead(last)) + "2:";
  // The answer depends on which pages are mapped, and no store of the program's changes that.
  llvm::CallInst* probe =
      callAssembly(*this, getInt8Ty(), text, "={@ccc},r,~{flags}", pointer,
                   llvm::MemoryEffects::inaccessibleMemOnly(llvm::ModRefInfo::Ref));
  // Checks should not keep a function from being inlined, since its caller often decides them.
  probe->addFnAttr(llvm::Attribute::get(getContext(), "call-threshold-bonus", kCostOfAProbedRead));
  requireMarked(CreateIsNull(probe));
}

bool dependsOnAProbe(const Instruction& end) { return end.hasMetadata(kProbeBranch); }

void assumeInitialised(ProbeBuilder& builder, Value* pointer) {
  callAssembly(builder, builder.getVoidTy(), "", "r", pointer, llvm::MemoryEffects::argMemOnly());
}

} // namespace tacit::instrument
