// Chooses the detectors that catch most for a given overhead.
#pragma once

#include "inject/result.h"
#include "spec/spec.h"

#include <set>

namespace tacit::inject {

/// `budget` is a factor: 1.3 allows 30% more work. None that gave a false alarm is chosen.
Selection select(const Result& result, double budget);

/// `spec` with only the detectors of those ids. What it rejects stays rejected.
spec::Spec subsetOf(spec::Spec spec, const std::set<std::string>& ids);

} // namespace tacit::inject
