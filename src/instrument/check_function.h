// Compiles a spec's lines into one function.
#pragma once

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

/// Gives the reason for each line that is left out.
std::map<const spec::Line*, std::string> addChecks(const Enforcement& enforcement,
                                                   Function& function, const model::Point& point,
                                                   std::span<const SpecLine> lines);

} // namespace tacit::instrument
