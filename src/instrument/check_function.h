// Compiles a spec's lines into one function.
#pragma once

#include "instrument/check_interior.h"
#include "instrument/runtime.h"
#include "instrument/spec_lines.h"
#include "instrument/spec_names.h"
#include "instrument/subject.h"

namespace tacit::instrument {

struct Enforcement {
  const spec::Spec& spec;
  ModuleFacts& module;
  const SpecNames& names;
  Runtime& runtime;
};

/// A function or loop, with the lines that apply to it.
struct PointLines {
  model::Point point;
  std::vector<SpecLine> lines;
};

/// With the reason for each.
using LeftOutLines = std::map<const SpecLine*, std::string>;

/// The call that says that a line is broken. Null if the code that led to it has gone.
struct CheckReport {
  const SpecLine* line = nullptr;
  bool atExit = false;
  llvm::WeakVH call;
};

struct AddedChecks {
  std::vector<CheckReport> reports;
  LeftOutLines leftOut;
};

/// Null if none of the points needs one.
std::unique_ptr<Interior> interiorFor(ModuleFacts& module, const Function& function, Function& code,
                                      std::span<const PointLines> points);

/// `code` is the function, or a copy of it for a trial (check_trial.h). `points` has the function
/// and then its loops, by ordinal.
AddedChecks addChecks(const Enforcement& enforcement, const Function& function, Function& code,
                      std::span<const PointLines> points, Interior* interior);

} // namespace tacit::instrument
