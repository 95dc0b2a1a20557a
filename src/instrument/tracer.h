// Adds the probes of `wire/trace.h` to a module, and the description of their sites.
#pragma once

#include "instrument/runtime.h"
#include "instrument/trace_sites.h"

namespace tacit::instrument {

/// A `--tacit-paths` build first has calls of these, which the optimiser knows to touch none of the
/// program's memory. They take a site, and a step also its code.
inline constexpr StringRef kStepMarker = "__tacit_step_marker";
inline constexpr StringRef kEntryMarker = "__tacit_entry_marker";
inline constexpr StringRef kTraceRecordName = "__tacit_trace_module";

class Tracer {
public:
  /// Throws `Error` if the file of `--tacit-screen` is not a list of points.
  Tracer(llvm::Module& module, ModuleFacts& facts, Runtime& runtime);

  /// `code` is `original` or its clone, after `separateEdges`. Other probes may be added to it
  /// between this and `addProbes`.
  FunctionSites plan(const Function& original, Function& code) const;
  void addProbes(FunctionSites plan, Function& code);
  void embed();

private:
  class Prober;

  llvm::GlobalVariable& record();

  llvm::Module& module_;
  ModuleFacts& facts_;
  Runtime& runtime_;
  /// The ids of the values that a `--tacit-paths` build screens.
  std::set<std::string> screened_;
  model::SiteTable table_;
  llvm::GlobalVariable* record_ = nullptr;
};

/// Replaces the markers by inline code. It runs after the optimiser, and so after inlining, which
/// lets the history stay in a register. Says whether there were any.
bool lowerTraceMarkers(llvm::Module& module);

} // namespace tacit::instrument
