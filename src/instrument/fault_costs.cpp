#include "instrument/fault_costs.h"

#include "instrument/heap_calls.h"
#include "instrument/library.h"
#include "instrument/steady_buffers.h"
#include "instrument/steady_plan.h"
#include "spec/hardening.h"

namespace tacit::instrument {
namespace {

// An instruction of a check counts 1. One of the program's counts more, as it mostly waits for the
// one before, while the processor runs the checks beside it. The weights are fitted to timed
// builds of the programs in bench/fault_subjects.py.
constexpr std::uint32_t kInstructionWork = 3;
/// The program's branches are often mispredicted, and those of checks never.
constexpr std::uint32_t kBranchWork = 9;
constexpr std::uint32_t kCallWork = 9;
constexpr std::uint32_t kCopyWork = 1;
constexpr std::uint32_t kCompareWork = 2;
constexpr std::uint32_t kShadowReadWork = 7;
/// Its line of the cache must be fetched as well.
constexpr std::uint32_t kShadowWriteWork = 16;
constexpr std::uint32_t kBufferWork = 40;
constexpr std::uint32_t kFreeWork = 35;

/// With a space on both sides of each name.
constexpr std::array<std::pair<StringRef, std::uint32_t>, 3> kLibraryWork = {{
    {" fopen fclose open close read write stat lstat fstat fflush fseek ", 3000},
    {" printf fprintf sprintf snprintf vfprintf vsnprintf scanf sscanf fscanf strtod ", 800},
    {" malloc calloc realloc strdup fgets fread fwrite ", 180},
}};
constexpr std::uint32_t kOtherLibraryWork = 70;

/// The name of a function outside the module, which for a call through a pointer is a guess.
std::optional<std::string> libraryFunctionOf(const CallBase& call) {
  const Function* callee = calleeOf(call);
  if (callee == nullptr)
    return allocatorLike(call).empty() ? std::nullopt : std::optional(allocatorLike(call).str());
  if (!callee->isDeclaration() || (callee->isIntrinsic() && !isa<llvm::MemIntrinsic>(call)))
    return std::nullopt;
  return isDeallocator(*callee) && call.getType()->isVoidTy() ? "free" : shortNameOf(*callee);
}

std::uint32_t workOfCall(const CallBase& call) {
  const std::optional<std::string> name = libraryFunctionOf(call);
  if (!name || isa<llvm::MemIntrinsic>(call)) return kCallWork;
  for (const auto& [names, work] : kLibraryWork)
    if (names.contains(' ' + *name + ' ')) return work;
  return kOtherLibraryWork;
}

/// It is compared whole and copied whole, by wide loads that wait for the narrow stores before
/// them.
std::uint32_t workOfHandingOn(const llvm::GlobalVariable& global) {
  return kBufferWork + global.getDataLayout().getTypeAllocSize(global.getValueType());
}

std::uint32_t workOf(const Instruction& instruction, const Variables& variables) {
  if (const Variable* variable = variables.at(llvm::getLoadStorePointerOperand(&instruction)))
    return variable->inRegister ? 0 : kInstructionWork;
  if (const auto* call = dyn_cast<CallBase>(&instruction)) return workOfCall(*call);
  if (instruction.isTerminator()) return instruction.getNumSuccessors() > 1 ? kBranchWork : 0;
  return isa<AllocaInst, llvm::CastInst, llvm::GetElementPtrInst, llvm::PHINode>(instruction)
             ? 0
             : kInstructionWork;
}

void weighWritesOf(const CallBase& call, const std::string& name, model::SiteMap::Site& site) {
  if (name == "free" || name == "realloc") site.freeWork += kFreeWork;
  if (name.ends_with("alloc") || name.starts_with("operator new") || fillsBuffer(call, name))
    site.shadowWork += kBufferWork;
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
             isa<CallBase>(instruction) ? workOfHandingOn(*global) : kCompareWork);
  for (const SteadyStep& step : steadyStepsIn(block, variables)) {
    if (step.local != nullptr)
      charge(step.local->name, step.kind == ReadsLocal ? kCompareWork : kCopyWork);
    if (step.kind == WritesMemory) site.shadowWork += kShadowWriteWork;
    if (step.kind == ReadsMemory) charge(spec::kAllMemory, kShadowReadWork);
    if (step.kind != CallsOut) continue;
    const auto& call = *llvm::cast<CallBase>(step.instruction);
    const std::string name = libraryFunctionOf(call).value_or("");
    weighWritesOf(call, name, site);
    if (readsBuffer(call, name)) charge(spec::kAllMemory, kBufferWork);
  }
}

} // namespace tacit::instrument
