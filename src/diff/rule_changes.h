// Compares the rules of two versions.
#pragma once

#include "spec/spec.h"

#include <functional>

namespace tacit::diff {

/// What the events of one version say of a rule.
struct RuleEvidence {
  /// The strictest pattern that the pair keeps.
  std::optional<model::Pattern> kept;
  double satisfaction = 1;
  std::vector<model::Breach> breaches{};
};

struct RuleVersion {
  const spec::Spec& spec;
  /// Set for a profile, which knows more than the rules that it would save. Gives nothing if the
  /// rule's events did not occur.
  std::function<std::optional<RuleEvidence>(const model::Rule&)> evidence{};
};

struct RuleChange {
  model::EventPair pair;
  /// They differ, and at least one is set.
  std::optional<model::Pattern> before;
  std::optional<model::Pattern> after;
  /// Of the old rule in the new version, if that is a profile in which it breaks.
  std::optional<RuleEvidence> broken{};
};

struct RuleComparison {
  std::vector<RuleChange> changes;
  std::size_t unchanged = 0;
};

RuleComparison compareRules(const RuleVersion& before, const RuleVersion& after);

} // namespace tacit::diff
