// The entry point that clang looks up in the plugin.
#include "instrument/instrumenter.h"
#include "instrument/tracer.h"
#include "wire/pass_options.h"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>

#include <cstdlib>

namespace tacit::instrument {
namespace {

struct ProbePass : llvm::PassInfoMixin<ProbePass> {
  static llvm::PreservedAnalyses run(llvm::Module& module,
                                     llvm::ModuleAnalysisManager& /*unused*/) {
    const char* options = std::getenv(wire::kPassOptionsVariable);
    instrumentModule(module, Options::parse(options == nullptr ? "" : options));
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

struct TraceLoweringPass : llvm::PassInfoMixin<TraceLoweringPass> {
  static llvm::PreservedAnalyses run(llvm::Module& module,
                                     llvm::ModuleAnalysisManager& /*unused*/) {
    return lowerTraceMarkers(module) ? llvm::PreservedAnalyses::none()
                                     : llvm::PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

void registerPass(llvm::PassBuilder& builder) {
  builder.registerPipelineStartEPCallback(
      [](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
        passes.addPass(ProbePass());
      });
  builder.registerOptimizerLastEPCallback(
      [](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
        passes.addPass(TraceLoweringPass());
      });
}

} // namespace
} // namespace tacit::instrument

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "tacit", "1", tacit::instrument::registerPass};
}
