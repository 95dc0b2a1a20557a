// Measures each screened point as the only oracle, and chooses a few that do the work of all.
#pragma once

#include "localize/scene.h"

namespace tacit::localize {

/// Fills in what each of `failures`, one for each story, violates. Only the `chosen` screeners
/// count as violations, or else the trusted ones. `fault` may be `model::kNone`.
std::vector<ScreenedPoint> measureScreeners(const Scene& scene,
                                            const std::optional<Screeners>& chosen, LineId fault,
                                            std::span<FailedRun> failures);

/// By line, the highest Ochiai of violating the screeners of one of its points. That is taken to
/// happen in the passing runs that alone have had some value there.
std::vector<double> scoresByScreeners(const Scene& scene, const std::optional<Screeners>& chosen);

} // namespace tacit::localize
