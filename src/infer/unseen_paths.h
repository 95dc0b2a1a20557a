#pragma once

#include "infer/body_analysis.h"

namespace tacit::infer {

/// The ways to finish that leave all the `taken` paths. A guard that excludes them claims nothing
/// about code that never ran. Where there are few, each is replayed to its end; otherwise a trace
/// has only the decisions up to where it leaves.
std::vector<logic::Trace> unseenPaths(const model::Point& point, const ControlFlow& flow,
                                      std::span<const logic::Trace* const> taken,
                                      const logic::StillHolds& stillHolds);

} // namespace tacit::infer
