// What each line has to do with the moments at which the failing runs first go wrong.
#pragma once

#include "localize/flow.h"
#include "localize/moments.h"

#include <functional>

namespace tacit::localize {

/// Averaged over the failing runs.
struct Onset {
  /// It shows the first symptom.
  ByLine at;
  /// It ran within the last steps before that.
  ByLine before;
  /// It was on one of the last paths that were new to the run, which reaches further back.
  ByLine recent;
  /// It stands a little above or below that line in the same function.
  ByLine above;
  ByLine below;
  /// It gives that line a value, or leads to it.
  ByLine feeds;
  ByLine guards;
  /// It does either through other lines, and had run by then.
  ByLine slice;
  /// By line, the site of the onset that it is most often just before, or `model::kNone`.
  std::vector<SiteId> precedes;
};

Onset findOnset(const Scene& scene, const Flow& flow,
                const std::function<Moments(const Story&)>& momentsOf);

/// How near the end of a crash or hang a line ran, averaged over the failing runs.
ByLine nearnessToTheEnd(const Scene& scene, double decay);

} // namespace tacit::localize
