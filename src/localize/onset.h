// Where the failing runs first go wrong. What follows from a fault often predicts the failure
// better than the fault does, but it never comes before it.
#pragma once

#include "localize/symptoms.h"

#include <functional>

namespace tacit::localize {

/// What a line has to do with the onset, each from 0 to 1 and averaged over the failing runs.
struct Nearness {
  /// It shows the first symptom.
  double at = 0;
  /// It ran within the last steps before that.
  double before = 0;
  /// It stands a little above or below that line in the same function.
  double above = 0;
  double below = 0;
  /// It stores to what that line reads, or is in a function whose result that line takes.
  double feeds = 0;
  /// It had run by then.
  double earlier = 0;
};

struct Onset {
  /// By line.
  std::vector<Nearness> lines;
  /// By line, the site of the onset that it is most often just before, or `model::kNone`.
  std::vector<SiteId> precedes;
};

/// The chance that an event is a sign of the fault, and something that tells such signs apart: only
/// the first of a kind counts.
struct Sign {
  double chance = 0;
  std::uint64_t kind = 0;
};

Onset findOnset(const Scene& scene, const std::function<Sign(const Event&)>& signOf);

/// An event counts by how near its symptom's gain is to the best. `tolerance` is the share of the
/// best gain that divides the chance by e.
Sign signOfSymptom(const Symptoms& symptoms, const Event& event, double tolerance);
/// An event counts if no passing run had it, by how many had the chance to.
Sign signOfNovelty(const Scene& scene, const Event& event);

/// By line, how near the end of a crash or hang it ran: from 0 to 1, averaged over the failing
/// runs.
std::vector<double> nearnessToTheEnd(const Scene& scene, double decay);

} // namespace tacit::localize
