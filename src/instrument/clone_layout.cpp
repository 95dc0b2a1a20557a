#include "instrument/clone_layout.h"

#include <llvm/IR/ProfDataUtils.h>

namespace tacit::instrument {
namespace {

/// The probes for paths and order are mostly off, and jumping over each would cost more than
/// testing its flag.
void moveUnlikelyBlocksToEnd(Function& clone) {
  llvm::SmallVector<BasicBlock*> unlikely;
  for (BasicBlock& block : clone) {
    auto* branch = dyn_cast<llvm::BranchInst>(block.getTerminator());
    std::uint64_t taken = 0;
    std::uint64_t notTaken = 0;
    if (branch != nullptr && branch->isConditional() &&
        llvm::extractBranchWeights(*branch, taken, notTaken) && taken < notTaken)
      unlikely.push_back(branch->getSuccessor(0));
  }
  for (BasicBlock* block : unlikely)
    if (block != &clone.back()) block->moveAfter(&clone.back());
}

/// A comparison becomes part of a branch only if it is in the same block and has no other use.
/// Otherwise its result is made a byte, kept and tested again.
void compareBesideUses(llvm::ICmpInst& comparison) {
  if (comparison.hasOneUse() &&
      llvm::cast<Instruction>(comparison.user_back())->getParent() == comparison.getParent())
    return;
  for (llvm::Use& use : llvm::make_early_inc_range(comparison.uses())) {
    auto* user = llvm::cast<Instruction>(use.getUser());
    if (isa<llvm::PHINode>(user)) continue;
    Instruction* copy = comparison.clone();
    copy->insertBefore(user);
    use.set(copy);
  }
  if (comparison.use_empty()) comparison.eraseFromParent();
}

} // namespace

void arrangeForSpeed(Function& clone) {
  moveUnlikelyBlocksToEnd(clone);
  llvm::SmallVector<llvm::ICmpInst*> comparisons;
  for (Instruction& instruction : llvm::instructions(clone))
    if (auto* comparison = dyn_cast<llvm::ICmpInst>(&instruction);
        comparison != nullptr && llvm::any_of(comparison->users(), llvm::IsaPred<llvm::BranchInst>))
      comparisons.push_back(comparison);
  for (llvm::ICmpInst* comparison : comparisons) compareBesideUses(*comparison);
}

} // namespace tacit::instrument
