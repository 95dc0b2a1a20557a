#include "instrument/check_trial.h"

#include "instrument/check_paths.h"
#include "instrument/clone.h"
#include "instrument/optimiser.h"

#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace tacit::instrument {
namespace {

constexpr unsigned kLargestFunctionTried = 12000;
constexpr unsigned kLargestCalleeInlined = 60;
constexpr unsigned kRoundsOfInlining = 2;

/// Nothing here may merge two calls, which would lose the number of a report.
constexpr StringRef kProvingPasses =
    "sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,gvn<no-pre;no-load-pre>,"
    "correlated-propagation,instcombine<no-verify-fixpoint>,equal-sums,simplifycfg";

std::vector<Instruction*> instructionsOf(Function& function) {
  const auto all = llvm::make_pointer_range(llvm::instructions(function));
  return {all.begin(), all.end()};
}

bool canBeTried(const Function& function) {
  return !function.hasOptNone() && !function.callsFunctionThatReturnsTwice() &&
         !hasLabelAddresses(function) && function.getInstructionCount() <= kLargestFunctionTried;
}

/// The optimiser has yet to find out what the module's other functions do. One that writes none
/// of the program's memory may still call `rand`, and so give another result each time.
void markReadingCalls(Function& copy, const Function& original, EffectIndex& effects) {
  for (Instruction& each : llvm::instructions(copy)) {
    auto* call = dyn_cast<CallBase>(&each);
    const Function* callee = call == nullptr ? nullptr : call->getCalledFunction();
    if (callee != nullptr && !callee->isDeclaration() &&
        effects.of(each, original).classes().empty())
      call->setMemoryEffects(llvm::MemoryEffects::readOnly() |
                             llvm::MemoryEffects::inaccessibleMemOnly());
  }
}

class Trial {
public:
  explicit Trial(Function& copy) : copy_(copy), module_(*copy.getParent()) {}
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;
  ~Trial() {
    eraseClone(copy_);
    for (llvm::GlobalValue* helper : helpers_) helper->eraseFromParent();
  }

  /// The lines of `reports` that may still be reported at the end.
  std::set<const SpecLine*> run(std::span<const CheckReport> reports) {
    Function* failed = declareFailure();
    markReports(reports, *failed);
    dropSafeguards();
    inlineSmallCallees();
    assumeLess();
    runPasses(copy_, "sroa");
    llvm::removeUnreachableBlocks(copy_);
    for (int round = 0; round < 2; ++round) {
      shareAliasTags();
      runPasses(copy_, "early-cse<memssa>");
    }
    runPasses(copy_, "adce,reg2mem");
    unfoldPaths(copy_, *failed);
    runPasses(copy_, kProvingPasses);

    std::set<const SpecLine*> open;
    for (const llvm::User* user : failed->users())
      open.insert(reports[llvm::cast<ConstantInt>(user->getOperand(0))->getZExtValue()].line);
    return open;
  }

private:
  Function* declareFailure() {
    llvm::LLVMContext& context = module_.getContext();
    auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(context),
                                         {llvm::Type::getInt32Ty(context)}, false);
    Function* failed =
        Function::Create(type, llvm::GlobalValue::ExternalLinkage, "__tacit_failed", module_);
    failed->setDoesNotThrow();
    failed->setOnlyAccessesInaccessibleMemory();
    failed->addFnAttr(llvm::Attribute::NoMerge);
    helpers_.push_back(failed);
    return failed;
  }

  /// A path on which a check at the start fails has had its report, and goes no further.
  static void markReports(std::span<const CheckReport> reports, Function& failed) {
    for (const auto& [number, report] : llvm::enumerate(reports)) {
      auto* call = dyn_cast_or_null<Instruction>(report.call);
      if (call == nullptr) continue;
      ProbeBuilder builder(call);
      if (report.atExit) {
        builder.CreateCall(&failed, {builder.getInt32(number)});
        call->eraseFromParent();
      } else {
        builder.CreateIntrinsic(llvm::Intrinsic::trap, {}, {});
        llvm::changeToUnreachable(call);
      }
    }
  }

  /// What keeps the optimiser from knowing the values that checks read.
  void dropSafeguards() {
    for (Instruction* each : instructionsOf(copy_)) {
      const auto* call = dyn_cast<CallBase>(each);
      const bool isAssembly = call != nullptr && call->isInlineAsm();
      if (!isCheck(*each) || (!isAssembly && !isa<llvm::FreezeInst>(each))) continue;
      if (!isAssembly) each->replaceAllUsesWith(each->getOperand(0));
      each->eraseFromParent();
    }
  }

  void inlineSmallCallees() {
    llvm::stripDebugInfo(copy_);
    for (unsigned round = 0; round < kRoundsOfInlining; ++round) {
      std::vector<CallBase*> calls;
      for (Instruction& each : llvm::instructions(copy_)) {
        auto* call = dyn_cast<CallBase>(&each);
        const Function* callee = call == nullptr ? nullptr : call->getCalledFunction();
        if (callee != nullptr && !callee->isDeclaration() && !callee->isInterposable() &&
            !callee->isVarArg() && !callee->hasFnAttribute(llvm::Attribute::NoInline) &&
            callee->getInstructionCount() <= kLargestCalleeInlined && canBeTried(*callee))
          calls.push_back(call);
      }
      for (CallBase* call : calls) {
        llvm::InlineFunctionInfo info;
        llvm::InlineFunction(*call, info, /*MergeAttributes=*/false, nullptr,
                             /*InsertLifetime=*/false);
      }
    }
    llvm::stripDebugInfo(copy_);
  }

  /// An overflow, a null pointer and memory that was never set are what checks are there to catch,
  /// so the optimiser must not take them to be impossible.
  void assumeLess() {
    copy_.addFnAttr(llvm::Attribute::NullPointerIsValid);
    copy_.addFnAttr("no-builtins");
    auto* unknown = new llvm::GlobalVariable(
        module_, llvm::ArrayType::get(llvm::Type::getInt8Ty(module_.getContext()), 0), false,
        llvm::GlobalValue::ExternalLinkage, nullptr, "__tacit_unknown");
    helpers_.push_back(unknown);
    for (Instruction* each : instructionsOf(copy_)) {
      each->dropPoisonGeneratingFlags();
      if (auto* call = dyn_cast<CallBase>(each)) call->removeFnAttr(llvm::Attribute::Builtin);
      if (const auto* local = dyn_cast<AllocaInst>(each); local != nullptr && !isCheck(*local)) {
        ProbeBuilder builder(each->getNextNode());
        const auto bytes = local->getAllocationSize(module_.getDataLayout());
        builder.CreateMemCpy(each, {}, unknown, {}, bytes ? bytes->getKnownMinValue() : UINT32_MAX);
      }
      if (each->isLifetimeStartOrEnd()) each->eraseFromParent();
    }
  }

  /// A check's read of a place is as free of aliases as the program's own accesses to it.
  void shareAliasTags() {
    const auto placeOf = [&](Instruction& access) {
      llvm::APInt offset(64, 0);
      const Value* base =
          llvm::getLoadStorePointerOperand(&access)->stripAndAccumulateConstantOffsets(
              module_.getDataLayout(), offset, /*AllowNonInbounds=*/true);
      return std::tuple(base, offset.getSExtValue(), llvm::getLoadStoreType(&access));
    };
    std::map<decltype(placeOf(copy_.front().front())), llvm::MDNode*> tags;
    for (Instruction& each : llvm::instructions(copy_))
      if (llvm::MDNode* tag = each.getMetadata(llvm::LLVMContext::MD_tbaa);
          tag != nullptr && isa<LoadInst, StoreInst>(each))
        tags.emplace(placeOf(each), tag);
    for (Instruction& each : llvm::instructions(copy_))
      if (isa<LoadInst>(each) && isCheck(each))
        if (const auto tag = tags.find(placeOf(each)); tag != tags.end())
          each.setMetadata(llvm::LLVMContext::MD_tbaa, tag->second);
  }

  Function& copy_;
  llvm::Module& module_;
  std::vector<llvm::GlobalValue*> helpers_;
};

} // namespace

void dropProvedChecks(const Enforcement& enforcement, Function& function,
                      std::span<PointLines> points) {
  const auto hasExitLine = [](const PointLines& each) {
    return llvm::any_of(each.lines, [](const SpecLine& line) { return line.onExit; });
  };
  if (!canBeTried(function) || llvm::none_of(points, hasExitLine)) return;
  Function& copy = cloneFunction(function);
  Trial trial(copy);
  const std::vector<CheckReport> reports =
      addChecks(enforcement, function, copy, points,
                interiorFor(enforcement.module, function, copy, points).get())
          .reports;
  markReadingCalls(copy, function, enforcement.module.effects);
  const std::set<const SpecLine*> open = trial.run(reports);
  std::set<const SpecLine*> proved;
  for (const CheckReport& report : reports)
    if (report.atExit && !open.contains(report.line)) proved.insert(report.line);
  for (PointLines& each : points) {
    for (SpecLine& line : each.lines) line.onExit = line.onExit && !proved.contains(&line);
    std::erase_if(each.lines, [](const SpecLine& line) { return !line.onEntry && !line.onExit; });
  }
}

} // namespace tacit::instrument
