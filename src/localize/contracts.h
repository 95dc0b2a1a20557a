// What the contracts of the passing runs say about the failing ones.
#pragma once

#include "localize/scene.h"
#include "summary/point_summary.h"

namespace tacit::localize {

struct Breaches {
  /// The earliest first.
  std::vector<BrokenInvariant> invariants;
  /// By line, from 0 to 1: it is in a function whose contract broke early, and it also sets or
  /// passes on what the broken claim names.
  std::vector<double> inFunction;
  std::vector<double> named;
  /// By line, an index into `invariants`, or `model::kNone`.
  std::vector<std::uint32_t> blamedFor;
  /// By story, how many invariants it broke. Absent if it has no rows.
  std::vector<std::optional<std::uint32_t>> brokenBy;
};

/// Infers the contracts of `functions`, and checks the rows of the failing runs against them.
Breaches findBreaches(const Scene& scene, const summary::Summaries& summaries,
                      const std::set<std::uint32_t>& functions);

/// What held in the passing calls and iterations that followed the most of these steps.
std::vector<PathInvariant> invariantsAlong(const Scene& scene, const summary::Summaries& summaries,
                                           std::span<const SiteId> steps);

} // namespace tacit::localize
