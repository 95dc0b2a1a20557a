// The words for broken and changed rules, which the formats of `check` and `diff` share.
#pragma once

#include "check/rule_result.h"
#include "diff/diff.h"
#include "report/page.h"

namespace tacit::report {

/// Where to point: the first breach, or else the spec's line.
model::EventPlace blamedPlace(const check::BrokenRule& broken, const std::string& specPath);
/// "lock is not followed by unlock on object 0x4052a0".
std::string headlineOf(const check::BrokenRule& broken);
/// What follows the headline, as labels and their text.
Details detailsOf(const check::BrokenRule& broken, const std::string& specPath);
std::string detailsAsText(const check::BrokenRule& broken, const std::string& specPath);

diff::Change::Verdict verdictOf(const diff::RuleChange& change);
void addRuleChange(Page& page, const diff::RuleChange& change);

} // namespace tacit::report
