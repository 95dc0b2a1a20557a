// Asks Z3 for inputs under which a condition holds.
#pragma once

#include "refine/budget.h"
#include "refine/symbolic/valuation.h"

#include <memory>

namespace tacit::symbolic {

struct Solution {
  enum class Outcome : std::uint8_t { Found, Impossible, GaveUp };

  Outcome outcome = Outcome::GaveUp;
  std::shared_ptr<Valuation> inputs;

  bool isImpossible() const { return outcome == Outcome::Impossible; }
};

class Solver {
public:
  /// Effort is counted in the solver's steps, so a busy machine gives the same answers.
  enum class Effort : std::uint8_t { Glance, Full };

  Solver(Domains& domains, const refine::Budget& budget);
  ~Solver();

  /// Inputs that `condition` does not speak of keep the values that they have in `start`.
  Solution solve(Term condition, Effort effort, const Valuation* start = nullptr);
  /// The `Initial`s that `condition` and their constraints speak of.
  std::vector<Term> inputsOf(Term condition);
  /// The effort of all its answers so far.
  std::uint64_t steps() const;

private:
  class Translation;

  Domains& domains_;
  const refine::Budget& budget_;
  std::unique_ptr<Translation> z3_;
};

} // namespace tacit::symbolic
