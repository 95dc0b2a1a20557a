#include "check/rule_result.h"

#include <algorithm>

namespace tacit::check {

std::size_t acceptRules(spec::Spec& spec, const RuleResult& result) {
  std::size_t accepted = 0;
  for (const BrokenRule& broken : result.broken) {
    const model::Rule& rule = broken.line->rule;
    const auto line = std::ranges::find_if(spec.rules, [&](const spec::RuleLine& each) {
      return each.rule == rule && each.origin == spec::Line::Origin::Learned;
    });
    if (broken.inPassingRuns == 0 || broken.line->origin != spec::Line::Origin::Learned ||
        line == spec.rules.end())
      continue;
    ++accepted;
    const auto* weaker = std::ranges::find_if(model::kPatterns, [&](model::Pattern pattern) {
      return implies(rule.pattern, pattern) && implies(pattern, model::Pattern::Response) &&
             (forbiddenBy(pattern) & broken.inPassingRuns) == 0;
    });
    if (weaker != model::kPatterns.end()) {
      line->rule.pattern = *weaker;
      continue;
    }
    std::ranges::copy(line->comments.above, std::back_inserter(spec.closingComments));
    if (!line->comments.beside.empty()) spec.closingComments.push_back(line->comments.beside);
    spec.rules.erase(line);
  }
  return accepted;
}

} // namespace tacit::check
