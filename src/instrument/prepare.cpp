#include "instrument/prepare.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace tacit::instrument {
namespace {

void removeCall(CallBase& call) {
  if (auto* invoke = dyn_cast<llvm::InvokeInst>(&call))
    llvm::changeToCall(invoke)->eraseFromParent();
  else
    call.eraseFromParent();
}

void expandAbs(CallBase& call) {
  Value* value = call.getArgOperand(0);
  if (!value->getType()->isIntegerTy() || value->getType() != call.getType()) return;
  llvm::IRBuilder<> builder(&call);
  Value* isNegative = builder.CreateIsNeg(value);
  call.replaceAllUsesWith(builder.CreateSelect(isNegative, builder.CreateNeg(value), value));
  removeCall(call);
}

/// The result is a reference, so this is only for a caller that reads it at once.
void expandExtremum(CallBase& call, const LibraryCall& known) {
  auto* read = call.hasOneUse() ? dyn_cast<LoadInst>(call.user_back()) : nullptr;
  if (read == nullptr || !read->isSimple() || read->getType()->isPointerTy()) return;
  const auto* invoke = dyn_cast<llvm::InvokeInst>(&call);
  if (read != (invoke != nullptr ? &invoke->getNormalDest()->front() : call.getNextNode())) return;
  llvm::IRBuilder<> builder(read);
  Value* first = builder.CreateLoad(read->getType(), call.getArgOperand(0));
  Value* second = builder.CreateLoad(read->getType(), call.getArgOperand(1));
  auto less = known.isSigned ? llvm::CmpInst::ICMP_SLT : llvm::CmpInst::ICMP_ULT;
  if (read->getType()->isFloatingPointTy()) less = llvm::CmpInst::FCMP_OLT;
  Value* takesSecond = known.kind == LibraryCall::Kind::Min
                           ? builder.CreateCmp(less, second, first)
                           : builder.CreateCmp(less, first, second);
  read->replaceAllUsesWith(builder.CreateSelect(takesSecond, second, first));
  read->eraseFromParent();
  removeCall(call);
}

/// Clang computes the `&&` of a loop's condition as a value, and then branches on that.
void threadShortCircuit(BasicBlock& block) {
  auto* phi = dyn_cast<llvm::PHINode>(&block.front());
  auto* branch = phi == nullptr ? nullptr : dyn_cast<llvm::BranchInst>(phi->getNextNode());
  if (branch == nullptr || !branch->isConditional() || branch->getCondition() != phi ||
      !phi->hasOneUse())
    return;
  for (unsigned index = phi->getNumIncomingValues(); index-- > 0;) {
    const auto* outcome = dyn_cast<ConstantInt>(phi->getIncomingValue(index));
    if (outcome == nullptr || phi->getNumIncomingValues() == 1) continue;
    BasicBlock* source = phi->getIncomingBlock(index);
    BasicBlock* target = branch->getSuccessor(outcome->isOne() ? 0 : 1);
    if (!target->phis().empty() || llvm::count(llvm::successors(source), &block) != 1) continue;
    source->getTerminator()->replaceSuccessorWith(&block, target);
    phi->removeIncomingValue(index);
  }
}

/// Gives every call that unwinds to `pad` a landing pad of its own.
void separateLandingPad(BasicBlock& pad) {
  llvm::LandingPadInst* shared = pad.getLandingPadInst();
  auto* caught = llvm::PHINode::Create(shared->getType(), 2, "", shared->getIterator());
  for (BasicBlock* source : llvm::to_vector(llvm::predecessors(&pad))) {
    BasicBlock* own = BasicBlock::Create(pad.getContext(), "", pad.getParent(), &pad);
    Instruction* landing = shared->clone();
    landing->insertInto(own, own->end());
    llvm::BranchInst::Create(&pad, own);
    source->getTerminator()->replaceSuccessorWith(&pad, own);
    pad.replacePhiUsesWith(source, own);
    caught->addIncoming(landing, own);
  }
  shared->replaceAllUsesWith(caught);
  shared->eraseFromParent();
}

void separateLandingPads(Function& function) {
  llvm::DenseSet<const BasicBlock*> goesOn = blocksThatReturn(function);
  for (auto component = llvm::scc_begin(&function); !component.isAtEnd(); ++component)
    if (component.hasCycle()) goesOn.insert(component->begin(), component->end());
  for (BasicBlock& block : llvm::make_early_inc_range(function))
    if (block.isLandingPad() && goesOn.contains(&block) && block.hasNPredecessorsOrMore(2))
      separateLandingPad(block);
}

/// The label moves to the new block, because the jump goes by address.
void separateLabel(BasicBlock& source, BasicBlock& label) {
  BasicBlock* own = BasicBlock::Create(label.getContext(), "", label.getParent(), &label);
  llvm::BranchInst::Create(&label, own);
  source.getTerminator()->replaceSuccessorWith(&label, own);
  label.replacePhiUsesWith(&source, own);
  if (llvm::BlockAddress* address = llvm::BlockAddress::lookup(&label)) {
    address->replaceAllUsesWith(llvm::BlockAddress::get(own));
    address->destroyConstant();
  }
}

} // namespace

void splitPrologue(Function& function) {
  BasicBlock& entry = function.getEntryBlock();
  Instruction* body = &entry.front();
  while (isa<AllocaInst>(body)) body = body->getNextNode();
  for (Instruction& instruction : llvm::make_range(body->getIterator(), entry.end()))
    for (const llvm::DbgVariableRecord& record :
         llvm::filterDbgVars(instruction.getDbgRecordRange()))
      if (record.getVariable()->isParameter()) body = &instruction;
  entry.splitBasicBlock(body);
}

void expandLibraryCalls(Function& function, Library& library) {
  llvm::SmallVector<CallBase*> calls;
  for (Instruction& instruction : llvm::instructions(function))
    if (auto* call = dyn_cast<CallBase>(&instruction)) calls.push_back(call);
  for (CallBase* call : calls) {
    const LibraryCall known = library.classify(*call);
    if (known.kind == LibraryCall::Kind::Abs) expandAbs(*call);
    if (known.kind == LibraryCall::Kind::Min || known.kind == LibraryCall::Kind::Max)
      expandExtremum(*call, known);
  }
}

void separateEdges(Function& function) {
  llvm::EliminateUnreachableBlocks(function);
  for (BasicBlock& block : function) threadShortCircuit(block);
  separateLandingPads(function);
  for (BasicBlock* source : llvm::to_vector(llvm::make_pointer_range(function))) {
    const Instruction* end = source->getTerminator();
    const bool isComputed = isa<llvm::IndirectBrInst>(end);
    if (isCheck(*end) || (end->getNumSuccessors() < 2 && !isComputed)) continue;
    const llvm::SmallSetVector<BasicBlock*, 4> targets(llvm::succ_begin(source),
                                                       llvm::succ_end(source));
    for (BasicBlock* target : targets) {
      if (target->getUniquePredecessor() == source) {
        llvm::FoldSingleEntryPHINodes(target);
      } else if (isComputed) {
        separateLabel(*source, *target);
      } else if (!target->isEHPad() && (!isa<llvm::BranchInst>(end) || !target->phis().empty())) {
        llvm::SplitBlockPredecessors(target, {source}, "");
      }
    }
  }
}

llvm::DenseSet<const BasicBlock*> blocksThatReturn(const Function& function) {
  llvm::DenseSet<const BasicBlock*> found;
  llvm::SmallVector<const BasicBlock*> pending;
  for (const BasicBlock& block : function)
    if (isa<llvm::ReturnInst>(block.getTerminator())) pending.push_back(&block);
  while (!pending.empty()) {
    const BasicBlock* block = pending.pop_back_val();
    if (found.insert(block).second) llvm::append_range(pending, llvm::predecessors(block));
  }
  return found;
}

} // namespace tacit::instrument
