#include "instrument/event_plan.h"

#include "instrument/prepare.h"
#include "instrument/source_types.h"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>

namespace tacit::instrument {
namespace {

/// How sure it is that a value of some type stands for an object.
enum class Likeness : std::uint8_t { None, Buffer, Handle };

Likeness likenessOf(const DIType* type, const llvm::Type* machine) {
  if (type == nullptr) return Likeness::None;
  if (machine->isIntegerTy())
    return type->getName().contains_insensitive("handle") ? Likeness::Handle : Likeness::None;
  if (machine != llvm::PointerType::getUnqual(machine->getContext()) || asRecord(type) != nullptr)
    return Likeness::None;
  const DIType* pointee = pointeeOf(type);
  if (asRecord(pointee) != nullptr)
    return isLibraryType(pointee) || isClosure(pointee) ? Likeness::None : Likeness::Handle;
  if (pointee != nullptr && (isConst(pointee) || isReference(type))) return Likeness::None;
  if (bare(pointee) == nullptr) return Likeness::Handle;
  return isa<llvm::DIBasicType>(bare(pointee)) ? Likeness::Buffer : Likeness::None;
}

llvm::Argument* argumentStoredIn(Value* variable) {
  if (variable == nullptr || !isa<AllocaInst>(variable)) return nullptr;
  for (llvm::User* user : variable->users())
    if (auto* store = dyn_cast<StoreInst>(user);
        store != nullptr && store->getParent()->isEntryBlock())
      if (auto* argument = dyn_cast<llvm::Argument>(store->getValueOperand())) return argument;
  return nullptr;
}

/// A `char *` counts only as a function's sole parameter, as in `string_free`.
llvm::SmallVector<EventPlan::Handle, 2> handlesOf(Function& clone) {
  const Likeness needed = clone.arg_size() == 1 ? Likeness::Buffer : Likeness::Handle;
  llvm::SmallVector<EventPlan::Handle, 2> handles;
  for (Instruction& instruction : clone.getEntryBlock()) {
    for (llvm::DbgVariableRecord& record : llvm::filterDbgVars(instruction.getDbgRecordRange())) {
      const llvm::DILocalVariable* source = record.getVariable();
      if (!source->isParameter() || handles.size() == 2) continue;
      Value* variable = record.getVariableLocationOp(0);
      llvm::Argument* argument = argumentStoredIn(variable);
      if (argument != nullptr && likenessOf(source->getType(), argument->getType()) >= needed)
        handles.push_back({argument, source->getName().str(), variable});
    }
  }
  return handles;
}

/// Gives blocks that run together, or not at all, the same number.
llvm::DenseMap<const BasicBlock*, std::uint32_t> stretchesOf(Function& function) {
  const llvm::DominatorTree before(function);
  const llvm::PostDominatorTree after(function);
  const llvm::DenseSet<const BasicBlock*> returning = blocksThatReturn(function);
  llvm::DenseMap<const BasicBlock*, std::uint32_t> stretches;
  for (const llvm::DomTreeNode* node : llvm::depth_first(before.getRootNode())) {
    const BasicBlock* block = node->getBlock();
    const BasicBlock* above = node->getIDom() == nullptr ? nullptr : node->getIDom()->getBlock();
    // A way out by a throw, or by a failed assertion, is no real choice.
    const auto isNoAlternative = [&](const BasicBlock* other) {
      return other == block || other->isEHPad() || !returning.contains(other);
    };
    const bool goesOn =
        above != nullptr &&
        (after.dominates(block, above) ||
         (returning.contains(block) && llvm::all_of(llvm::successors(above), isNoAlternative)));
    const std::uint32_t stretch = goesOn ? stretches.lookup(above) : stretches.size();
    stretches[block] = stretch;
  }
  return stretches;
}

} // namespace

EventPlan planEvents(Function& clone) {
  EventPlan plan{.handles = handlesOf(clone)};
  const llvm::DITypeRefArray types = clone.getSubprogram()->getType()->getTypeArray();
  plan.returnsHandle =
      types.size() != 0 && likenessOf(types[0], clone.getReturnType()) != Likeness::None;
  for (Instruction& instruction : llvm::instructions(clone)) {
    auto* call = dyn_cast<CallBase>(&instruction);
    if (call == nullptr || isCheck(*call) || call->isInlineAsm() || isa<llvm::IntrinsicInst>(call))
      continue;
    const auto* first = call->arg_empty() ? nullptr : dyn_cast<LoadInst>(call->getArgOperand(0));
    plan.calls.push_back({.instruction = call,
                          .passesHandle = first != nullptr && !plan.handles.empty() &&
                                          first->getPointerOperand() == plan.handles[0].variable});
  }
  if (plan.calls.size() < 2 || clone.size() == 1) return plan;
  const auto stretches = stretchesOf(clone);
  for (EventPlan::Call& call : plan.calls)
    call.stretch = stretches.lookup(llvm::cast<CallBase>(call.instruction)->getParent());
  return plan;
}

} // namespace tacit::instrument
