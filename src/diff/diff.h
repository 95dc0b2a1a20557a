// Compares two specs by what their lines mean.
#pragma once

#include "diff/rule_changes.h"
#include "spec/spec.h"

#include <optional>
#include <utility>
#include <vector>

namespace tacit::diff {

/// Variables and their values.
using Values = std::vector<std::pair<model::Expr, model::Expr>>;

/// A state that one version's lines allow and the other's forbid.
struct Example {
  Values inputs;
  Values outputs;
};

/// A line that the other version does not imply.
struct Difference {
  /// In the new version's names.
  spec::Line line;
  /// False if the solver could neither derive the line nor break it.
  bool certain = true;
  /// Breaks the line and keeps all of the other version's.
  std::optional<Example> example;
};

struct Change {
  enum class Verdict : std::uint8_t {
    Added,
    Removed,
    Stronger, ///< The new lines say all that the old did, and more.
    Weaker,
    Changed,
  };

  Verdict verdict = Verdict::Changed;
  spec::Subject subject;
  std::vector<Difference> lost;
  std::vector<Difference> gained;
};

struct Comparison {
  /// In order of file and name.
  std::vector<Change> changes;
  /// The points that both have lines for, with the same meaning.
  std::size_t unchanged = 0;
  /// `compareRules` gives these.
  RuleComparison rules{};
};

/// Rejected lines count for nothing. The renames of both specs apply.
Comparison compare(const spec::Spec& before, const spec::Spec& after);

} // namespace tacit::diff
