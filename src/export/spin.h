// Rules on the order of events as claims for the model checker Spin. docs/rules.md shows their use.
#pragma once

#include "model/rule.h"

#include <span>

namespace tacit::exporting {

/// One `ltl` claim for each rule, over propositions that the model defines.
std::string rulesAsLtl(std::span<const model::Rule> rules);

/// A file for a model to include: an `inline` for each event, which asserts what the rules forbid,
/// and one claim that whatever waits for an answer gets it.
std::string rulesAsPromela(std::span<const model::Rule> rules);

} // namespace tacit::exporting
