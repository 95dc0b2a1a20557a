// Finds the sites of a function (`model/sites.h`), and where their probes go.
#pragma once

#include "instrument/subject.h"
#include "model/sites.h"

namespace tacit::instrument {

struct PlannedSite {
  model::Site site;
  /// For a branch, the instruction, and for a value, the one that has it. Otherwise null.
  Instruction* at = nullptr;
  /// The value, or else the block at whose start the site is. Null for a comparison and a branch.
  Value* operand = nullptr;
};

struct FunctionSites {
  /// But for its `file`.
  model::SiteFunction function;
  const llvm::DIFile* file = nullptr;
  /// Block by block, in the order that they are passed.
  std::vector<PlannedSite> sites;
};

/// `code` is `original` or its clone, after `separateEdges` and before any probe.
FunctionSites findSites(ModuleFacts& module, const Function& original, Function& code);

/// The sites with a value that `instruction` has, each with its kind, index and name.
llvm::SmallVector<PlannedSite, 4> valueSitesOf(Instruction& instruction, ModuleFacts& module);

/// The value of such a site, as the runtime takes it.
Value* wordOfSite(ProbeBuilder& builder, const PlannedSite& planned);

} // namespace tacit::instrument
