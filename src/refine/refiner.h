// The loop: infer, look for inputs that break a line or take a new path, replay them on the real
// code, and infer again, until nothing changes.
#pragma once

#include "refine/result.h"

namespace tacit::refine {

struct Options {
  Target target;
  std::string profileFolder;
  /// Whether the entry's learned preconditions, and its types' invariants, are assumed.
  bool assumesLearned = false;
  /// In seconds, for each input.
  double timeout = 2;
  /// Told of what is being done, and of each round as it ends.
  std::function<void(const std::string&)> onStep;
  std::function<void(const Round&)> onRound;
  /// Told of a signal that arrived while inputs were running.
  std::function<void(int)> onSignal;
};

/// Adds the inputs and the proofs to the profile. Throws `Error`.
Result refine(const Options& options, const Budget& budget);

} // namespace tacit::refine
