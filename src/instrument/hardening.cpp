#include "instrument/hardening.h"

#include "base/text.h"
#include "instrument/cold_calls.h"
#include "instrument/eligibility.h"
#include "instrument/heap_calls.h"
#include "instrument/steady_globals.h"
#include "instrument/steady_memory.h"
#include "instrument/steady_plan.h"
#include "instrument/steady_strangers.h"
#include "spec/hardening.h"
#include "spec/match.h"
#include "wire/enforce.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/Path.h>

namespace tacit::instrument {
namespace {

/// The same value in a register of its own, of which the optimiser knows nothing.
Value* opaqueCopy(Value* value, Instruction* place) {
  llvm::Type* type = value->getType();
  const bool isReal = type->isFloatTy() || type->isDoubleTy();
  const bool isWord =
      type->isIntegerTy() && llvm::is_contained({8U, 16U, 32U, 64U}, type->getIntegerBitWidth());
  if (!isReal && !isWord && !type->isPointerTy()) return value;
  auto* copy = llvm::InlineAsm::get(llvm::FunctionType::get(type, {type}, false), "",
                                    isReal ? "=x,0" : "=r,0", /*hasSideEffects=*/true);
  llvm::CallInst* call = ProbeBuilder(place).CreateCall(copy, {value});
  call->setDoesNotThrow();
  call->setOnlyAccessesInaccessibleMemory();
  return call;
}

/// Cuts the checks off from what the optimiser knows of the program's values.
void keepChecks(Function& function) {
  std::vector<Instruction*> checks;
  for (Instruction& instruction : llvm::instructions(function))
    if (isCheck(instruction) && !isa<llvm::PHINode, AllocaInst>(instruction))
      checks.push_back(&instruction);
  llvm::DenseMap<Value*, Value*> arguments;
  for (Instruction* check : checks) {
    for (llvm::Use& operand : check->operands()) {
      const auto* source = dyn_cast<Instruction>(operand);
      if (isa<llvm::Argument>(operand)) {
        Value*& copy = arguments[operand];
        if (copy == nullptr) copy = opaqueCopy(operand, startOf(function));
        operand = copy;
      } else if (source != nullptr && !isCheck(*source) && !isa<AllocaInst>(source)) {
        operand = opaqueCopy(operand, check);
      }
    }
    auto* read = dyn_cast<LoadInst>(check);
    if (read == nullptr) continue;
    const auto* slot = dyn_cast<AllocaInst>(llvm::getUnderlyingObject(read->getPointerOperand()));
    if (slot == nullptr) {
      read->setVolatile(true);
    } else if (!isCheck(*slot)) {
      Value* copy = opaqueCopy(read, read->getNextNode());
      read->replaceUsesWithIf(copy, [&](const llvm::Use& use) { return use.getUser() != copy; });
    }
  }
}

/// Where one name is said to be steady.
struct SteadyLine {
  std::string function;
  /// Zero if it is `--tacit-harden` that says so.
  std::uint32_t number = 0;
};

/// The checks of one function's `steady` lines.
class SteadyChecks {
public:
  using Lines = std::map<std::string, SteadyLine>;

  SteadyChecks(Function& function, const spec::Spec& spec, const Lines& lines, ModuleFacts& facts,
               Runtime& runtime)
      : function_(function), spec_(spec), lines_(lines), runtime_(runtime), facts_(facts),
        variables_(function, facts.types) {}

  void add(bool keepsShadow, const SteadyGlobals& globals);

private:
  Value* recordFor(const std::string& name);
  AllocaInst* copyOf(const Variable& local);
  void addForLocal(const SteadyStep& step);
  void addForGlobals(const SteadyGlobals& globals);

  Function& function_;
  const spec::Spec& spec_;
  const Lines& lines_;
  Runtime& runtime_;
  ModuleFacts& facts_;
  Variables variables_;
  std::map<std::string, Value*> records_;
  std::map<const Variable*, AllocaInst*> copies_;
};

/// A `wire::CheckRecord`. Null if no line has the name.
Value* SteadyChecks::recordFor(const std::string& name) {
  const auto line = lines_.find(name);
  if (line == lines_.end()) return nullptr;
  Value*& record = records_[name];
  if (record != nullptr) return record;
  const SteadyLine& steady = line->second;
  const std::string written =
      name.starts_with(spec::kGlobalMark) ? name.substr(spec::kGlobalMark.size()) : name;
  const llvm::DISubprogram& source = *function_.getSubprogram();
  const wire::CheckRecord head{.line = source.getLine()};
  std::string bytes(reinterpret_cast<const char*>(&head), sizeof head);
  for (const std::string& part :
       {facts_.names.nameOf(source), pathOf(source.getFile()),
        spec::steadyText({.function = steady.function, .names = {written}}),
        spec::steadyId(steady.function, written),
        steady.number == 0
            ? "--tacit-harden"
            : llvm::sys::path::filename(spec_.path).str() + ':' + std::to_string(steady.number)})
    bytes += harmless(part) + '\0';
  llvm::Constant* contents = llvm::ConstantDataArray::getString(function_.getContext(), bytes);
  auto* global =
      new llvm::GlobalVariable(*function_.getParent(), contents->getType(), /*isConstant=*/false,
                               llvm::GlobalValue::PrivateLinkage, contents, "__tacit_steady");
  global->setAlignment(llvm::Align(alignof(wire::CheckRecord)));
  hideFromSanitizers(*global);
  return record = global;
}

/// It is volatile, so it stays on the stack and is read each time.
AllocaInst* SteadyChecks::copyOf(const Variable& local) {
  AllocaInst*& copy = copies_[&local];
  if (copy != nullptr) return copy;
  ProbeBuilder builder(startOf(function_));
  llvm::Type* type = llvm::cast<AllocaInst>(local.storage)->getAllocatedType();
  copy = newLocal(builder, type);
  // Otherwise reading a local that was never set would look like a fault.
  if (!local.isParameter()) {
    builder.CreateStore(llvm::Constant::getNullValue(type), local.storage);
    builder.CreateStore(llvm::Constant::getNullValue(type), copy);
  }
  return copy;
}

void SteadyChecks::addForLocal(const SteadyStep& step) {
  Value* record = recordFor(step.local->name);
  if (record == nullptr) return;
  AllocaInst* copy = copyOf(*step.local);
  Instruction* next = step.instruction->getNextNode();
  ProbeBuilder builder(next);
  if (auto* store = dyn_cast<StoreInst>(step.instruction)) {
    builder.CreateStore(store->getValueOperand(), copy, /*isVolatile=*/true);
    return;
  }
  llvm::Type* type = step.instruction->getType();
  llvm::Type* bits =
      type->isFloatingPointTy() ? builder.getIntNTy(type->getScalarSizeInBits()) : type;
  Value* differs = builder.CreateICmpNE(builder.CreateBitCast(step.instruction, bits),
                                        builder.CreateLoad(bits, copy, /*isVolatile=*/true));
  callIfFaulty(runtime_, builder.CreateFreeze(differs), next, "unsteady", {record});
}

void SteadyChecks::addForGlobals(const SteadyGlobals& globals) {
  for (Instruction* use :
       llvm::to_vector(llvm::make_pointer_range(llvm::instructions(function_)))) {
    for (llvm::GlobalVariable* global : globalsUsedBy(*use, globals)) {
      Instruction* differs = guardGlobalUse(*use, *global);
      if (differs == nullptr || function_.getSubprogram() == nullptr) continue;
      callIfFaulty(runtime_, differs, differs->getNextNode(), "unsteady",
                   {recordFor(std::string(spec::kGlobalMark) + globals.lookup(global))});
    }
  }
}

void SteadyChecks::add(bool keepsShadow, const SteadyGlobals& globals) {
  using enum SteadyStep::Kind;
  std::vector<SteadyStep> steps;
  for (BasicBlock& block : function_) llvm::append_range(steps, steadyStepsIn(block, variables_));
  addForGlobals(globals);
  std::optional<ShadowKeeper> shadow;
  if (keepsShadow)
    shadow.emplace(runtime_, function_, variables_, facts_,
                   readsVariableArguments(function_) ? nullptr
                                                     : recordFor(std::string(spec::kAllMemory)));
  for (const SteadyStep& step : steps) {
    if (step.local != nullptr) addForLocal(step);
    if (!shadow) continue;
    if (step.kind == WritesMemory) shadow->afterWrite(*step.instruction);
    if (step.kind == ReadsMemory) shadow->afterRead(*llvm::cast<LoadInst>(step.instruction));
    if (step.kind == CallsOut) shadow->aroundCall(*llvm::cast<CallBase>(step.instruction));
  }
  function_.removeFnAttr(llvm::Attribute::Memory);
  function_.removeFnAttr(llvm::Attribute::WillReturn);
}

bool checksMemory(const spec::Spec& spec) {
  return llvm::any_of(spec.hardening.steady, [](const spec::Steady& steady) {
    return llvm::is_contained(steady.names, spec::kAllMemory);
  });
}

/// By function. Those of globals stand under `spec::kEveryFunction`, with their mark.
using SteadyLines = std::map<std::string, SteadyChecks::Lines>;

SteadyLines writtenSteadyLines(const spec::Spec& spec) {
  SteadyLines lines;
  for (const spec::Steady& steady : spec.hardening.steady) {
    const std::string mark(steady.function == spec::kEveryFunction ? spec::kGlobalMark : "");
    for (const std::string& name : steady.names)
      lines[spec::currentName(spec, steady.function)].emplace(
          mark + name, SteadyLine{steady.function, steady.source.line});
  }
  return lines;
}

void addImpliedLines(SteadyLines& lines, Function& function, const std::set<std::string>& guarded,
                     const SteadyGlobals& globals, ModuleFacts& facts) {
  const std::string own = facts.names.nameOf(*function.getSubprogram());
  if (!guarded.contains(own)) return;
  for (const std::string& name :
       impliedNamesIn(function, Variables(function, facts.types), globals)) {
    const std::string owner(name.starts_with(spec::kGlobalMark) ? spec::kEveryFunction : own);
    lines[owner].emplace(name, SteadyLine{owner});
  }
}

} // namespace

void harden(llvm::Module& module, const spec::Spec& spec, ModuleFacts& facts, Runtime& runtime) {
  const bool isRedundant = spec.hardening.redundant || facts.options.hardens;
  if (!isRedundant && spec.hardening.steady.empty()) return;
  std::vector<Function*> functions;
  for (Function& function : module)
    if (canKeepShadow(function)) functions.push_back(&function);
  SteadyLines all = writtenSteadyLines(spec);
  SteadyGlobals globals = steadyGlobalsOf(module);
  const auto guarded = facts.options.hardens ? spec::functionsOf(spec) : std::set<std::string>();
  for (Function* function : functions)
    if (isWanted(*function, facts)) addImpliedLines(all, *function, guarded, globals, facts);
  const SteadyChecks::Lines ofGlobals = all[std::string(spec::kEveryFunction)];
  globals.remove_if([&](const auto& global) {
    return !ofGlobals.contains(std::string(spec::kGlobalMark) + global.second);
  });
  const bool keepsShadow = checksMemory(spec) || !guarded.empty();
  if (keepsShadow) shadowBaseOf(module);
  for (Function* function : functions) {
    SteadyChecks::Lines lines;
    if (isWanted(*function, facts)) {
      if (isRedundant) keepChecks(*function);
      lines = all[facts.names.nameOf(*function->getSubprogram())];
    }
    if (lines.empty() && globals.empty() && !keepsShadow) continue;
    lines.insert(ofGlobals.begin(), ofGlobals.end());
    SteadyChecks(*function, spec, lines, facts, runtime).add(keepsShadow, globals);
  }
}

void startHardening(ProbeBuilder& builder, Runtime& runtime) {
  // A larger one that starts empty is a buffer, which may never be touched.
  constexpr std::uint64_t kLargestEmptyGlobal = 4096;
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  for (llvm::GlobalVariable& global : module.globals()) startCopyOf(builder, global);
  if (module.getNamedGlobal(kShadowBase) == nullptr) return;
  startShadowing(builder, runtime);
  for (llvm::GlobalVariable& global : module.globals()) {
    if (global.isDeclarationForLinker() || global.isConstant() || global.isThreadLocal() ||
        global.hasComdat() || global.getAddressSpace() != 0 || declarationOf(global) == nullptr)
      continue;
    const std::uint64_t bytes = global.getDataLayout().getTypeAllocSize(global.getValueType());
    if (bytes <= kLargestEmptyGlobal || !global.getInitializer()->isNullValue())
      runtime.call(builder, "shadow_note", {&global, builder.getInt64(bytes)});
  }
}

} // namespace tacit::instrument
