#include "refine/engine.h"

#include "base/error.h"
#include "base/folders.h"

#include <filesystem>

#include <dlfcn.h>

namespace tacit::refine {

std::string partNamed(const std::string& name) {
  const auto path = installationPrefix() / "lib" / "tacit" / name;
  if (std::error_code error; !std::filesystem::exists(path, error))
    throw Error(path.string() +
                " is missing; build or install Tacit again, with bin/ and lib/ together");
  return path;
}

std::unique_ptr<Engine> loadEngine(const Target& target, const Budget& budget) {
  void* module = ::dlopen(partNamed("tacit-symbolic.so").c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* factory = module == nullptr ? nullptr : ::dlsym(module, kEngineFactoryName);
  if (factory == nullptr)
    throw Error(std::string("cannot load the symbolic executor: ") + ::dlerror() +
                "; it needs LLVM 19 and Z3");
  return std::unique_ptr<Engine>(
      reinterpret_cast<EngineFactory*>(factory)(target, budget, partNamed("tacit-models.bc")));
}

} // namespace tacit::refine
