// The parts of JSON documents that speak of rules.
#pragma once

#include "check/rule_result.h"
#include "diff/rule_changes.h"
#include "report/json.h"

namespace tacit::report {

/// An object with `pattern`, `first`, `second` and `scope`.
Json jsonOf(const model::Rule& rule);
Json jsonOf(const model::Breach& breach, model::Scope scope);

/// These have the fields of their like for contracts, and those of the rule.
Json jsonOf(const check::BrokenRule& broken, const std::string& specPath);
Json jsonOf(const check::UncheckedRule& unchecked);
Json jsonOf(const diff::RuleChange& change);

} // namespace tacit::report
