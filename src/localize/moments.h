// The moments at which a failing run may first have gone wrong. What follows from a fault often
// predicts the failure better than the fault does, but it never comes before it.
#pragma once

#include "localize/symptoms.h"

namespace tacit::localize {

struct Moment {
  /// An index into the story's events.
  std::size_t event = 0;
  double chance = 0;
};

/// In order of time. But for `allNovelties`, their chances add up to at most 1.
using Moments = std::vector<Moment>;

/// The first events whose symptoms are nearly the best.
Moments firstSymptoms(const Symptoms& symptoms, const Story& story);
/// The events that no passing run had, by how many had the chance to, and the first of them.
Moments allNovelties(const Scene& scene, const Story& story);
Moments firstNovelties(const Scene& scene, const Story& story);
/// The events that make the failure more predictable than all before them, by how much they do.
Moments risingSymptoms(const Symptoms& symptoms, const Story& story);

} // namespace tacit::localize
