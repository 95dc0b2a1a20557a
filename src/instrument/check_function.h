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
using LeftOutLines = std::map<const spec::Line*, std::string>;

/// `points` has the function and then its loops, by ordinal. `interior` is the function's, and may
/// be null if none of the points needs it.
LeftOutLines addChecks(const Enforcement& enforcement, Function& function,
                       std::span<const PointLines> points, Interior* interior);

} // namespace tacit::instrument
