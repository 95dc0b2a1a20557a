#include "instrument/optimiser.h"

#include <llvm/Passes/PassBuilder.h>

namespace tacit::instrument {

void runPasses(Function& function, StringRef passes) {
  llvm::PassBuilder builder;
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager cycles;
  llvm::ModuleAnalysisManager modules;
  builder.registerModuleAnalyses(modules);
  builder.registerFunctionAnalyses(functions);
  builder.crossRegisterProxies(loops, functions, cycles, modules);
  llvm::FunctionPassManager pipeline;
  llvm::cantFail(builder.parsePassPipeline(pipeline, passes));
  pipeline.run(function, functions);
}

} // namespace tacit::instrument
