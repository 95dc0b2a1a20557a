#include "instrument/steady_plan.h"

#include "instrument/library.h"

#include <llvm/Analysis/ValueTracking.h>

namespace tacit::instrument {
namespace {

/// Whether what is read may rightly differ from what the program last wrote there.
bool othersMayWrite(const LoadInst& load) {
  if (!load.isSimple() || load.getFunction()->isVarArg()) return true;
  const Value* object = llvm::getUnderlyingObject(load.getPointerOperand());
  if (const auto* global = dyn_cast<llvm::GlobalVariable>(object))
    return llvm::is_contained({"optarg", "optind", "opterr", "optopt", "environ"},
                              global->getName());
  const auto* call = dyn_cast<CallBase>(object);
  const Function* callee = call == nullptr ? nullptr : calleeOf(*call);
  return callee != nullptr && callee->getName() == "__errno_location";
}

bool isConstantMemory(const Value* address) {
  const auto* global = dyn_cast<llvm::GlobalVariable>(llvm::getUnderlyingObject(address));
  return global != nullptr && global->isConstant();
}

bool leavesModule(const CallBase& call) {
  const Function* callee = calleeOf(call);
  return (callee == nullptr || callee->isDeclarationForLinker()) && !call.isLifetimeStartOrEnd();
}

} // namespace

bool isSteadyLocal(const Variable& variable) {
  // After a `longjmp`, a register may rightly have an older value than its copy.
  return variable.inRegister && variable.scalar && !variable.name.empty() &&
         !llvm::cast<AllocaInst>(variable.storage)->getFunction()->callsFunctionThatReturnsTwice();
}

std::vector<SteadyStep> steadyStepsIn(BasicBlock& block, const Variables& variables) {
  using enum SteadyStep::Kind;
  std::vector<SteadyStep> steps;
  llvm::SmallPtrSet<const Variable*, 8> fresh;
  for (Instruction& instruction : block) {
    if (isCheck(instruction)) continue;
    if (auto* call = dyn_cast<CallBase>(&instruction)) {
      fresh.clear();
      if (leavesModule(*call) && !isa<llvm::CallBrInst>(call)) steps.push_back({CallsOut, call});
    }
    if (isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction))
      steps.push_back({WritesMemory, &instruction});
    const Value* address = llvm::getLoadStorePointerOperand(&instruction);
    if (address == nullptr || address->getType()->getPointerAddressSpace() != 0) continue;
    const auto* load = dyn_cast<LoadInst>(&instruction);
    const Variable* variable = variables.at(address);
    if (variable == nullptr || !variable->inRegister) {
      if (load == nullptr) steps.push_back({WritesMemory, &instruction});
      if (load != nullptr && !othersMayWrite(*load) && !isConstantMemory(address))
        steps.push_back({ReadsMemory, &instruction});
    } else if (isSteadyLocal(*variable)) {
      // The prologue is not part of the block that it may share with the body.
      const bool isPrologue = load == nullptr && block.isEntryBlock() && variable->isParameter();
      const bool isNews = isPrologue || fresh.insert(variable).second;
      if (load == nullptr || isNews)
        steps.push_back({load == nullptr ? WritesLocal : ReadsLocal, &instruction, variable});
    }
  }
  return steps;
}

} // namespace tacit::instrument
