// The combined ranking: a weighted sum of clues about each line.
#pragma once

#include "localize/contracts.h"
#include "localize/onset.h"
#include "localize/surprise.h"

namespace tacit::localize {

/// The strongest symptoms that a line has a part in.
struct LineSymptoms {
  /// An outcome of one of its conditions.
  Symptom branch;
  Symptom value;
  /// One of its comparisons came out within 1 of going the other way.
  Symptom boundary;
  /// A path of several steps: one that starts at it, that ends at it, and that runs through it.
  Symptom pathFrom;
  Symptom pathTo;
  Symptom pathThrough;
};

/// All that is known against the lines. Each list is by line.
struct Findings {
  /// Without `breaches`, which need a first ranking to say whose contracts to infer.
  Findings(const Scene& scene, std::vector<double> screenerScores);

  const Scene& scene;
  Symptoms symptoms;
  Flow flow;
  std::vector<LineSymptoms> lines;
  /// Of the best symptoms, of what no passing run did, and of ever better symptoms.
  Onset sharp;
  Onset novel;
  Onset rising;
  Surprise surprise;
  std::vector<double> atTheEnd;
  std::vector<double> nearTheEnd;
  std::vector<double> screeners;
  std::optional<Breaches> breaches;
};

std::vector<std::string> clueNames();

/// By line, in the order of `clueNames`. Empty for a line that no failing run reached.
std::vector<std::vector<double>> cluesOf(const Findings& findings);

/// By line, the chance that it is the fault. They add up to 1.
std::vector<double> combine(const std::vector<std::vector<double>>& clues);

} // namespace tacit::localize
