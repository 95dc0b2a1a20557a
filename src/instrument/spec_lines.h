// The lines of a spec that apply to the functions and loops of one translation unit.
#pragma once

#include "spec/spec.h"

#include <span>

namespace tacit::instrument {

struct SpecLine {
  const spec::Entry* entry = nullptr;
  const spec::Line* line = nullptr;
  /// In the function's present names.
  model::Invariant invariant;
  bool onEntry = false;
  bool onExit = false;
  /// Why the line may not be meant for this code. Usually empty.
  std::string doubt;
  /// As in `spec::BoundLine`. The debug information may know the name even so.
  std::string unknownName;
  std::string hint;
};

/// For each of the points, its own lines and those of the types that it is an operation of.
std::vector<std::vector<SpecLine>> linesOf(const spec::Spec& spec,
                                           std::span<const model::Point> points);

} // namespace tacit::instrument
