// Turns the faults of a campaign into rates.
#pragma once

#include "inject/result.h"

#include <span>

namespace tacit::inject {

/// Fills in the tallies, each detector's rates, the bands and the overhead.
void summarise(Result& result);

/// The cost of those detectors together, as a factor.
double overheadOf(const Result& result, std::span<const std::uint32_t> detectors);

/// Spearman's, with ties at their mean rank. Nothing if either side is all alike.
std::optional<double> rankCorrelation(std::span<const double> first,
                                      std::span<const double> second);

} // namespace tacit::inject
