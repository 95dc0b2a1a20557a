#include "instrument/optimiser.h"

#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Passes/PassBuilder.h>

namespace tacit::instrument {
namespace {

struct DecideComparisons : llvm::PassInfoMixin<DecideComparisons> {
  static llvm::PreservedAnalyses run(Function& function, llvm::FunctionAnalysisManager& analyses) {
    auto& sums = analyses.getResult<llvm::ScalarEvolutionAnalysis>(function);
    std::vector<std::pair<Instruction*, bool>> decided;
    for (Instruction& each : llvm::instructions(function)) {
      auto* comparison = dyn_cast<llvm::ICmpInst>(&each);
      if (comparison == nullptr || !comparison->isEquality() ||
          !sums.isSCEVable(each.getOperand(0)->getType()))
        continue;
      if (sums.getMinusSCEV(sums.getSCEV(each.getOperand(0)), sums.getSCEV(each.getOperand(1)))
              ->isZero())
        decided.emplace_back(&each, comparison->isTrueWhenEqual());
    }
    for (const auto& [comparison, truth] : decided)
      comparison->replaceAllUsesWith(ConstantInt::getBool(function.getContext(), truth));
    return decided.empty() ? llvm::PreservedAnalyses::all() : llvm::PreservedAnalyses::none();
  }
};

bool addOwnPass(StringRef name, llvm::FunctionPassManager& pipeline,
                llvm::ArrayRef<llvm::PassBuilder::PipelineElement> /*inner*/) {
  if (name == "equal-sums") pipeline.addPass(DecideComparisons());
  return name == "equal-sums";
}

} // namespace

void runPasses(Function& function, StringRef passes) {
  llvm::PassBuilder builder;
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager cycles;
  llvm::ModuleAnalysisManager modules;
  builder.registerPipelineParsingCallback(addOwnPass);
  builder.registerModuleAnalyses(modules);
  builder.registerFunctionAnalyses(functions);
  builder.crossRegisterProxies(loops, functions, cycles, modules);
  llvm::FunctionPassManager pipeline;
  llvm::cantFail(builder.parsePassPipeline(pipeline, passes));
  pipeline.run(function, functions);
}

} // namespace tacit::instrument
