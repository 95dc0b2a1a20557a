// Puts fault sites in a module that is to be part of an overlay.
#pragma once

#include "instrument/fault_shapes.h"
#include "instrument/fault_symbols.h"
#include "instrument/runtime.h"
#include "instrument/steady_globals.h"
#include "instrument/subject.h"
#include "model/site_map.h"

namespace tacit::instrument {

/// The sites are chosen before any checks go in, and added afterwards. The checks are then those of
/// a plain build, and a site has the same number and runs as often with them as without.
class FaultSites {
public:
  FaultSites(llvm::Module& module, const Options& options, const SharedSymbols& symbols);

  /// Adds them, and gives the module's `wire::fault::Unit`. `start` may be null.
  llvm::GlobalVariable& add(std::uint64_t hash, llvm::GlobalVariable& symbolTable, Function* start);

  const model::SiteMap& map() const { return map_; }

private:
  struct Planned {
    Function* function = nullptr;
    std::vector<Value*> variables;
    std::uint32_t firstSite = 0;
    /// Each site goes before its instruction.
    std::vector<llvm::WeakVH> places;
  };

  void planGlobals(const Options& options);
  void planFunction(Function& function, ModuleFacts& facts);
  void planVariables(Planned& planned, const Variables& variables);
  void addFrame(const Planned& planned, llvm::GlobalVariable& unit);
  void reportHeap(Function& function);

  llvm::Module& module_;
  const SharedSymbols& symbols_;
  Runtime runtime_;
  SteadyGlobals steadyGlobals_;
  model::SiteMap map_;
  ShapeTable shapes_;
  std::vector<wire::fault::Variable> variables_;
  std::uint64_t globals_ = 0;
  std::vector<wire::fault::Site> sites_;
  std::vector<Planned> planned_;
};

} // namespace tacit::instrument
