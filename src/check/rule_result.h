// What a check found of a spec's rules on the order of events.
#pragma once

#include "spec/spec.h"

namespace tacit::check {

struct BrokenRule {
  /// In the spec that was checked.
  const spec::RuleLine* line = nullptr;
  /// In the names of the build that ran.
  model::Rule rule;
  std::uint64_t count = 0;
  std::size_t runs = 0;
  /// The faults that passing runs showed.
  model::Faults inPassingRuns = 0;
  /// At least one.
  std::vector<model::Breach> breaches{};

  std::string id() const { return model::ruleId(line->rule); }
};

struct UncheckedRule {
  const spec::RuleLine* line = nullptr;
  std::string why;
};

struct RuleResult {
  /// Whether they held or not.
  std::vector<const spec::RuleLine*> checked;
  std::vector<BrokenRule> broken;
  std::vector<UncheckedRule> unchecked;
};

/// Replaces each learned rule that a passing run broke by the strictest weaker pattern that still
/// answers each first event, if there is one. Gives how many it replaced or dropped.
std::size_t acceptRules(spec::Spec& spec, const RuleResult& result);

} // namespace tacit::check
