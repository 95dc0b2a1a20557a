#include "instrument/heap_calls.h"

#include "instrument/library.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace tacit::instrument {
namespace {

/// The result and the arguments: `p` for a pointer, `n` for a size, `-` for anything else.
std::string outlineOf(const CallBase& call) {
  const auto letter = [](const llvm::Type* type) {
    return type->isPointerTy() ? 'p' : type->isIntegerTy(64) ? 'n' : '-';
  };
  std::string outline(1, letter(call.getType()));
  for (const Value* argument : call.args()) outline += letter(argument->getType());
  return outline;
}

StringRef allocatorOutlined(StringRef outline) {
  if (outline == "pn") return "malloc";
  if (outline == "pnn") return "calloc";
  if (outline == "ppn") return "realloc";
  return outline == "-p" ? "free" : "";
}

HeapCall directHeapCall(ProbeBuilder& builder, CallBase& call, StringRef name, StringRef outline) {
  const auto argument = [&](unsigned index) { return call.getArgOperand(index); };
  if (name == allocatorOutlined(outline)) {
    if (name == "malloc") return {.bytes = argument(0)};
    if (name == "calloc") return {.bytes = builder.CreateMul(argument(0), argument(1))};
    return {.freed = argument(0), .bytes = name == "realloc" ? argument(1) : nullptr};
  }
  if (name == "aligned_alloc" && outline == "pnn") return {.bytes = argument(1)};
  if (name == "reallocarray" && outline == "ppnn")
    return {.freed = argument(0), .bytes = builder.CreateMul(argument(1), argument(2))};
  if ((name.starts_with("_Znw") || name.starts_with("_Zna")) && !name.ends_with("Pv"))
    return {.isMalloced = false, .bytes = argument(0)};
  return {.givesString = (name == "strdup" || name == "strndup") && outline.starts_with("pp")};
}

} // namespace

StringRef allocatorLike(const CallBase& call) { return allocatorOutlined(outlineOf(call)); }

HeapCall heapCallOf(CallBase& call) {
  const std::string outline = outlineOf(call);
  ProbeBuilder builder(&call);
  if (const Function* callee = calleeOf(call)) {
    if (callee->getName().starts_with("_Zd") && isDeallocator(*callee))
      return {.freed = call.getArgOperand(0), .isMalloced = false};
    return callee->hasName() ? directHeapCall(builder, call, callee->getName(), outline)
                             : HeapCall{};
  }
  const StringRef name = allocatorOutlined(outline);
  if (name.empty() || call.isInlineAsm()) return {};
  Value* allocator =
      call.getModule()->getOrInsertFunction(name, call.getFunctionType()).getCallee();
  Value* isAllocator = builder.CreateICmpEQ(call.getCalledOperand(), allocator);
  HeapCall heap = directHeapCall(builder, call, name, outline);
  for (Value** value : {&heap.freed, &heap.bytes})
    if (*value != nullptr)
      *value = builder.CreateSelect(isAllocator, *value,
                                    llvm::Constant::getNullValue((*value)->getType()));
  return heap;
}

std::vector<CallBase*> programCallsIn(Function& function) {
  std::vector<CallBase*> calls;
  for (Instruction& instruction : llvm::instructions(function))
    if (isa<llvm::CallInst, llvm::InvokeInst>(instruction) && !isCheck(instruction))
      calls.push_back(llvm::cast<CallBase>(&instruction));
  return calls;
}

Instruction* placeAfter(Instruction& instruction) {
  auto* invoke = dyn_cast<llvm::InvokeInst>(&instruction);
  if (invoke == nullptr) return instruction.getNextNode();
  if (invoke->getNormalDest()->getSinglePredecessor() == nullptr)
    llvm::SplitEdge(invoke->getParent(), invoke->getNormalDest());
  return &*invoke->getNormalDest()->getFirstInsertionPt();
}

Instruction* startOf(Function& function) {
  BasicBlock& entry = function.getEntryBlock();
  Instruction* start = &*entry.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction& instruction :
       llvm::make_early_inc_range(llvm::make_range(start->getIterator(), entry.end())))
    if (auto* slot = dyn_cast<AllocaInst>(&instruction); slot != nullptr && slot->isStaticAlloca())
      slot->moveBefore(start);
  return start;
}

} // namespace tacit::instrument
