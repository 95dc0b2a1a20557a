// The lines of a spec that are rules on the order of events.
#pragma once

#include "spec/cursor.h"
#include "spec/spec.h"

namespace tacit::spec {

/// Reads `rule ...` or `reject rule ...` up to its comment, if one is next.
std::optional<RuleLine> readRule(Cursor& in);
/// As `readRule` reads it, less the tag.
std::string ruleLineText(const RuleLine& line);
/// What goes after the `@`. Empty for a line that a person wrote from nothing.
std::string tagOf(const RuleLine& line);
/// In the order in which they are written.
std::vector<const RuleLine*> inOrder(const std::vector<RuleLine>& lines);

/// With the spec's renames of functions applied to both events.
model::Rule currentRule(const Spec& spec, model::Rule rule);

/// Adds to `learned` what people wrote, rejected or said in the rules of `saved`.
void keepRuleEdits(const Spec& saved, Spec& learned);

} // namespace tacit::spec
