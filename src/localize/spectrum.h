// Which runs reached each line and each condition, and the formulas that rank by that.
#pragma once

#include "localize/evidence.h"
#include "localize/test_code.h"

namespace tacit::localize {

using LineId = std::uint32_t;

/// Of something that `some` of `all` the runs did. DStar is of the second power. It has no value
/// for what all failing runs and no others did, which gets one more than any other can have.
double suspiciousness(Formula formula, const Runs& some, const Runs& all);

struct Line {
  /// An index into the program's functions.
  std::uint32_t function = 0;
  model::LineWork work;
  Runs ran;
  /// The share of its function's work that no run did because a condition of it always went one
  /// way. A condition that is the wrong way round leaves the rest of its function dead.
  double cutsOff = 0;
};

/// The lines are those of the product that do something, which a brace or a `break` does not.
class Spectrum {
public:
  Spectrum(const Evidence& evidence, const Scope& scope);

  const Runs& totals() const { return totals_; }
  const std::vector<Line>& lines() const { return lines_; }
  /// The site's own line, or `model::kNone`.
  LineId lineOf(SiteId site) const { return ownLines_[site]; }
  /// The lines that run from a site without a value up to the next step, in order.
  const std::vector<LineId>& linesFrom(SiteId site) const { return following_[site]; }
  /// Those of a step that do not follow its condition whatever the outcome.
  std::vector<LineId> linesDecidedBy(SiteId step) const;
  /// In order of their numbers.
  const std::vector<LineId>& linesOfFunction(std::uint32_t function) const {
    return byFunction_[function];
  }
  /// Each once.
  std::vector<LineId> linesOfRun(const RunRecord& run) const;

  const TestCode& tests() const { return tests_; }
  bool isLeftOut(SiteId site) const { return tests_.leftOut[program_.site(site).function]; }
  /// The runs that passed a site without a value.
  const Runs& passedThrough(SiteId site) const { return passed_[site]; }
  /// The runs that reached the condition of a step, whatever its outcome.
  const Runs& observed(SiteId step) const { return observed_[program_.choiceOf(step)]; }

private:
  void indexLines();
  void count(const RunRecord& run);
  double shareCutOffBy(SiteId step) const;

  const Program& program_;
  Runs totals_;
  TestCode tests_;
  std::vector<Line> lines_;
  std::vector<std::vector<LineId>> byFunction_;
  // By site.
  std::vector<LineId> ownLines_;
  std::vector<std::vector<LineId>> following_;
  std::vector<Runs> passed_;
  std::vector<Runs> observed_;
};

} // namespace tacit::localize
