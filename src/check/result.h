// What a check found.
#pragma once

#include "check/rule_result.h"
#include "model/evaluate.h"
#include "spec/spec.h"

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace tacit::check {

/// A function or loop of the build that ran.
struct Frame {
  std::string name;
  std::string file;
  std::uint32_t line = 0;
};

struct NamedValue {
  /// As the line spells it: `old(r->count)`.
  std::string name;
  std::variant<Int, double, std::string> value;
  /// As a person writes it: `NULL`, `'a'`, an enumerator.
  std::string text;
};

/// One sample on which a line is false.
struct Evidence {
  /// For a comparison: `return == 360` and `return == 350`. Otherwise empty.
  std::string expected;
  std::string actual;
  std::vector<NamedValue> values;
};

/// A line of the spec. The pointers lead into the spec that was checked.
struct SpecLine {
  const spec::Entry* entry = nullptr;
  const spec::Line* line = nullptr;

  std::string id() const { return spec::idOf(*entry, *line); }
};

/// A line that the runs broke, with the first sample that did.
struct Violation : SpecLine {
  /// In the names of the build that ran.
  model::Invariant invariant;
  model::PointPtr point;
  /// Whether the sample is from the start of the call or iteration, and not from its end.
  bool onEntry = false;
  /// How many samples broke it, and in how many runs.
  std::uint64_t count = 0;
  std::size_t runs = 0;
  bool inPassingRun = false;

  std::string run;
  Evidence evidence;
  /// Innermost first. A deep stack loses its outer frames.
  std::vector<Frame> stack;
  bool stackIsCut = false;
};

struct Unchecked : SpecLine {
  std::string why;
  /// A name of the line that the program does not have, if that is the reason.
  std::string unknownName;
};

struct FailedRun {
  std::string name;
  std::string reason;
};

struct Result {
  std::string specPath;
  std::size_t runs = 0;
  std::size_t runsViolating = 0;
  std::vector<FailedRun> failedRuns;
  /// The lines that some sample put to the test, whether they held or not.
  std::vector<SpecLine> checked;
  /// By the first run that broke them, and within a run the earliest first.
  std::vector<Violation> violations;
  /// Lines that were false where they may not belong. Each is also listed as unchecked.
  std::vector<Violation> doubtful;
  std::vector<Unchecked> unchecked;
  RuleResult rules;
  /// What was lost or capped.
  std::vector<std::string> notes;

  /// These count rules too.
  std::size_t checkedLines() const { return checked.size() + rules.checked.size(); }
  std::size_t uncheckedLines() const { return unchecked.size() + rules.unchecked.size(); }
  std::size_t brokenLines() const { return violations.size() + rules.broken.size(); }
};

} // namespace tacit::check
