#include "instrument/fault_costs.h"

#include "instrument/library.h"
#include "instrument/steady_plan.h"
#include "spec/hardening.h"

namespace tacit::instrument {
namespace {

constexpr std::uint32_t kCallWork = 3;
constexpr std::uint32_t kLibraryWork = 40;
constexpr std::uint32_t kCopyWork = 1;
constexpr std::uint32_t kCompareWork = 2;
constexpr std::uint32_t kShadowWork = 4;
constexpr std::uint32_t kBufferWork = 15;

std::uint32_t workOf(const Instruction& instruction, const Variables& variables) {
  if (const Variable* variable = variables.at(llvm::getLoadStorePointerOperand(&instruction)))
    return variable->inRegister ? 0 : 1;
  if (const auto* call = dyn_cast<CallBase>(&instruction)) {
    const Function* callee = calleeOf(*call);
    const bool isLibrary = callee != nullptr && callee->isDeclaration() && !callee->isIntrinsic();
    return isLibrary ? kLibraryWork : kCallWork;
  }
  if (const auto* branch = dyn_cast<llvm::BranchInst>(&instruction))
    return branch->isConditional() ? 1 : 0;
  return isa<AllocaInst, llvm::CastInst, llvm::GetElementPtrInst, llvm::PHINode>(instruction) ? 0
                                                                                              : 1;
}

} // namespace

void weighBlock(BasicBlock& block, const Variables& variables, model::SiteMap::Function& function,
                model::SiteMap::Site& site) {
  using enum SteadyStep::Kind;
  for (const Instruction& instruction : block) site.work += workOf(instruction, variables);
  const auto charge = [&](std::string_view name, std::uint32_t work) {
    std::vector<std::string>& names = function.steadyNames;
    const std::size_t index = llvm::find(names, name) - names.begin();
    if (index == names.size()) names.emplace_back(name);
    site.steadyWork.emplace_back(index, work);
  };
  for (const SteadyStep& step : steadyStepsIn(block, variables)) {
    if (step.local != nullptr)
      charge(step.local->name, step.kind == ReadsLocal ? kCompareWork : kCopyWork);
    if (step.kind == WritesMemory) site.shadowWork += kShadowWork;
    if (step.kind == ReadsMemory) charge(spec::kAllMemory, kShadowWork + kCompareWork);
    const auto isPointer = [](const Value* value) { return value->getType()->isPointerTy(); };
    if (step.kind == CallsOut &&
        llvm::any_of(llvm::cast<CallBase>(step.instruction)->args(), isPointer)) {
      site.shadowWork += kBufferWork;
      charge(spec::kAllMemory, kBufferWork);
    }
  }
}

} // namespace tacit::instrument
