#include "instrument/fault_costs.h"

#include "instrument/library.h"
#include "instrument/steady_plan.h"
#include "spec/hardening.h"

namespace tacit::instrument {
namespace {

// An instruction of a check counts 1. One of the program's counts more, as it mostly waits for the
// one before, while the processor runs the checks beside it.
constexpr std::uint32_t kInstructionWork = 2;
constexpr std::uint32_t kCallWork = 6;
constexpr std::uint32_t kLibraryWork = 80;
constexpr std::uint32_t kCopyWork = 1;
constexpr std::uint32_t kCompareWork = 2;
constexpr std::uint32_t kShadowWork = 8;
constexpr std::uint32_t kBufferWork = 25;

std::uint32_t workOf(const Instruction& instruction, const Variables& variables) {
  if (const Variable* variable = variables.at(llvm::getLoadStorePointerOperand(&instruction)))
    return variable->inRegister ? 0 : kInstructionWork;
  if (const auto* call = dyn_cast<CallBase>(&instruction)) {
    const Function* callee = calleeOf(*call);
    const bool isLibrary = callee != nullptr && callee->isDeclaration() && !callee->isIntrinsic();
    return isLibrary ? kLibraryWork : kCallWork;
  }
  if (const auto* branch = dyn_cast<llvm::BranchInst>(&instruction))
    return branch->isConditional() ? kInstructionWork : 0;
  return isa<AllocaInst, llvm::CastInst, llvm::GetElementPtrInst, llvm::PHINode>(instruction)
             ? 0
             : kInstructionWork;
}

} // namespace

void weighBlock(BasicBlock& block, const Variables& variables, const SteadyGlobals& globals,
                model::SiteMap::Function& function, model::SiteMap::Site& site) {
  using enum SteadyStep::Kind;
  for (const Instruction& instruction : block) site.work += workOf(instruction, variables);
  const auto charge = [&](std::string_view name, std::uint32_t work) {
    std::vector<std::string>& names = function.steadyNames;
    const std::size_t index = llvm::find(names, name) - names.begin();
    if (index == names.size()) names.emplace_back(name);
    site.steadyWork.emplace_back(index, work);
  };
  for (Instruction& instruction : block)
    for (llvm::GlobalVariable* global : globalsUsedBy(instruction, globals))
      charge(std::string(spec::kGlobalMark) + globals.lookup(global),
             isa<CallBase>(instruction) ? kBufferWork : kCompareWork);
  for (const SteadyStep& step : steadyStepsIn(block, variables)) {
    if (step.local != nullptr)
      charge(step.local->name, step.kind == ReadsLocal ? kCompareWork : kCopyWork);
    if (step.kind == WritesMemory) site.shadowWork += kShadowWork;
    if (step.kind == ReadsMemory) charge(spec::kAllMemory, kShadowWork);
    const auto isPointer = [](const Value* value) { return value->getType()->isPointerTy(); };
    if (step.kind == CallsOut &&
        llvm::any_of(llvm::cast<CallBase>(step.instruction)->args(), isPointer)) {
      site.shadowWork += kBufferWork;
      charge(spec::kAllMemory, kBufferWork);
    }
  }
}

} // namespace tacit::instrument
