#include "instrument/subject.h"

namespace tacit::instrument {

Flow Subject::flowOf(const AliasClass& memory, Flow pointer) {
  const bool isLength = memory.scalar == kLengthClass;
  if (memory.object != 0 && memory.object != kElementClass)
    return flows.of(isLength ? Flows::Source::Length : Flows::Source::Field, memory.object);
  if (pointer == kNoFlow) return flows.fresh();
  return flows.of(Flows::Source::Pointee,
                  (static_cast<std::uint64_t>(pointer) << 32U) | memory.scalar);
}

const Effects& Subject::effectsOf(const Region& region) {
  const auto [entry, isNew] = effects_.try_emplace(&region);
  if (!isNew) return entry->second;
  for (const auto& child : region.children) entry->second.add(effectsOf(*child));
  for (const BasicBlock* block : region.blocks) {
    // What happens on the way to an abort or out by an exception reaches no row.
    const bool isDeadEnd = region.kind == Region::Kind::Function && !regions.canReturn(block);
    if (regions.within(region, block) != &region || block->isEntryBlock() || isDeadEnd) continue;
    for (const Instruction& instruction : *block) {
      const Variable* variable = variables.at(llvm::getLoadStorePointerOperand(&instruction));
      if (instruction.mayWriteToMemory() && (variable == nullptr || !variable->inRegister))
        entry->second.add(module.effects.of(instruction, original));
    }
  }
  return entry->second;
}

llvm::SetVector<const Variable*> Subject::variablesIn(const Region& region) const {
  llvm::SetVector<const Variable*> found;
  for (const BasicBlock* block : region.blocks)
    for (const Instruction& instruction : *block)
      if (const Variable* variable = variables.at(llvm::getLoadStorePointerOperand(&instruction)))
        found.insert(variable);
  return found;
}

} // namespace tacit::instrument
