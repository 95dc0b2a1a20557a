// The detectors of a spec, and what can be said of each without a fault.
#pragma once

#include "inject/baseline.h"
#include "inject/result.h"
#include "spec/spec.h"

#include <unordered_map>

namespace tacit::inject {

/// One for each id, in the order of the spec. Rejected lines have none.
std::vector<Detector> detectorsOf(const spec::Spec& spec);

/// The function and the name, as a `steady` line has them.
using SteadyName = std::pair<std::string, std::string>;
/// From one of a function's `steadyNames`.
SteadyName steadyNameOf(const std::string& function, const std::string& listed);

using DetectorIndex = std::unordered_map<std::string, std::uint32_t>;
DetectorIndex indexOf(const std::vector<Detector>& detectors);

/// The chance that a claim is false when one of its values is replaced by an arbitrary one.
double tightnessOf(const model::Expr& claim);

/// Takes the reasons from what `--tacit-left-out` wrote.
void markLeftOut(std::vector<Detector>& detectors, std::string_view list);

/// Drops the learned lines that apply in fewer than about `leastRuns` of the runs.
void dropIllSupported(spec::Spec& spec, std::uint64_t leastRuns, Baseline& baseline,
                      Overlays& overlays);

/// Fills in each detector's path coverage and cost, and the cost of the shadow.
void measureDetectors(const spec::Spec& spec, Baseline& baseline, Overlays& overlays,
                      Result& result);

} // namespace tacit::inject
