// From a condition to inputs that a replay can use: solved, tried in a guided run, and varied.
#pragma once

#include "refine/engine.h"
#include "refine/symbolic/executor.h"

#include <random>

namespace tacit::symbolic {

/// Inputs, and the path that they take.
struct Sample {
  std::shared_ptr<Valuation> inputs;
  Trace run;

  bool returns() const { return !run.returns->isZero(); }
  /// What ended it, if it went wrong.
  const Event* fault() const;
};

/// What outlasts the explorations.
struct History {
  /// Hashes of the scripts so far.
  std::set<std::uint64_t> inputs;
  /// The names of the ways that guided runs have gone.
  std::set<std::uint64_t> ways;
  std::set<const llvm::BasicBlock*> blocks;
  unsigned longRuns = 0;
  /// Whether large numbers have led to a run that was too long to follow.
  bool prefersSmall = false;
  std::mt19937_64 random; // NOLINT(cert-msc32-c): the same seed gives the same inputs.
};

class InputMaker {
public:
  InputMaker(const Setting& setting, History& history) : setting_(setting), history_(history) {}

  Sample follow(const Valuation& inputs) const;
  /// Null if the solver finds none at a glance.
  std::shared_ptr<Valuation> solve(Term condition, const Valuation* start = nullptr);
  /// Starts from `found`, which meets `condition`, and looks for better inputs while the call needs
  /// much memory or time. With a `wish`, also while it does not return; the wish is that it does.
  Sample settle(Term condition, const Valuation& found, Term wish = nullptr);
  /// Null if none of a few random inputs near `start` meets the condition.
  std::shared_ptr<Valuation> guess(Term condition, Valuation& start);

  /// Adds nothing for an input that was given before, or that cannot be replayed.
  void add(std::vector<refine::Input>& inputs, const Sample& sample);
  /// Others that take the same path and meet `condition`, so that no value looks like a constant.
  void addVariants(std::vector<refine::Input>& inputs, const Sample& sample, Term condition,
                   unsigned count);

private:
  static bool isModest(const Sample& sample);
  Term smallness(Term condition);
  /// Changes one in `odds` of `reads`.
  Valuation mutated(const Valuation& start, llvm::ArrayRef<Valuation::Read> reads, unsigned odds);
  std::optional<APInt> randomValue(const Valuation::Read& read);

  const Setting& setting_;
  History& history_;
};

} // namespace tacit::symbolic
