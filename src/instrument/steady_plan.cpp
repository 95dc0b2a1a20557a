#include "instrument/steady_plan.h"

#include "instrument/library.h"
#include "spec/hardening.h"

#include <llvm/Analysis/ValueTracking.h>

namespace tacit::instrument {
namespace {

/// Whether what is read may rightly differ from what the program last wrote there.
bool othersMayWrite(const LoadInst& load) {
  if (!load.isSimple()) return true;
  const Value* object = llvm::getUnderlyingObject(load.getPointerOperand());
  if (const auto* global = dyn_cast<llvm::GlobalVariable>(object))
    return global->isThreadLocal() ||
           llvm::is_contained({"optarg", "optind", "opterr", "optopt", "environ"},
                              global->getName());
  const auto* call = dyn_cast<CallBase>(object);
  const Function* callee = call == nullptr ? nullptr : calleeOf(*call);
  // A thread's storage may be where an earlier thread's was.
  return callee != nullptr && (callee->getName() == "__errno_location" ||
                               callee->getIntrinsicID() == llvm::Intrinsic::threadlocal_address);
}

bool leavesModule(const CallBase& call) {
  const Function* callee = calleeOf(call);
  return (callee == nullptr || callee->isDeclarationForLinker()) && !call.isLifetimeStartOrEnd();
}

void addMemoryStep(std::vector<SteadyStep>& steps, Instruction& access) {
  const auto* load = dyn_cast<LoadInst>(&access);
  if (load == nullptr)
    steps.push_back({SteadyStep::Kind::WritesMemory, &access});
  else if (!othersMayWrite(*load) && !isConstantMemory(load->getPointerOperand()))
    steps.push_back({SteadyStep::Kind::ReadsMemory, &access});
}

/// `fresh` holds the variables that were written or compared since the last call.
void addLocalStep(std::vector<SteadyStep>& steps, Instruction& access, const Variable& variable,
                  llvm::SmallPtrSetImpl<const Variable*>& fresh) {
  const bool writes = !isa<LoadInst>(access);
  // The prologue is not part of the block that it may share with the body.
  const bool isPrologue = writes && access.getParent()->isEntryBlock() && variable.isParameter();
  const bool isNews = isPrologue || fresh.insert(&variable).second;
  if (writes)
    steps.push_back({SteadyStep::Kind::WritesLocal, &access, &variable});
  else if (isNews)
    steps.push_back({SteadyStep::Kind::ReadsLocal, &access, &variable});
}

} // namespace

bool isConstantMemory(const Value* address) {
  const auto* global = dyn_cast<llvm::GlobalVariable>(llvm::getUnderlyingObject(address));
  return global != nullptr && global->isConstant();
}

bool readsVariableArguments(const Function& function) {
  return llvm::any_of(llvm::instructions(function), [](const Instruction& instruction) {
    const auto* step = dyn_cast<llvm::GetElementPtrInst>(&instruction);
    auto* layout =
        step == nullptr ? nullptr : dyn_cast<llvm::StructType>(step->getSourceElementType());
    return isa<llvm::VAArgInst>(instruction) ||
           (layout != nullptr && layout->hasName() && layout->getName().contains("__va_list_tag"));
  });
}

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
    const Variable* variable = variables.at(address);
    if (variable == nullptr || !variable->inRegister) {
      addMemoryStep(steps, instruction);
    } else if (isSteadyLocal(*variable)) {
      addLocalStep(steps, instruction, *variable, fresh);
    }
  }
  return steps;
}

std::set<std::string> impliedNamesIn(Function& function, const Variables& variables,
                                     const SteadyGlobals& globals) {
  std::set<std::string> names;
  if (!readsVariableArguments(function)) names.emplace(spec::kAllMemory);
  for (const Variable& variable : variables.all())
    if (isSteadyLocal(variable)) names.insert(variable.name);
  for (Instruction& instruction : llvm::instructions(function))
    for (llvm::GlobalVariable* global : globalsUsedBy(instruction, globals))
      if (isSealed(*global)) names.insert(std::string(spec::kGlobalMark) + globals.lookup(global));
  return names;
}

} // namespace tacit::instrument
