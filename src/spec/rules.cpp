#include "spec/rules.h"

#include "base/digest.h"
#include "base/text.h"
#include "spec/match.h"

#include <algorithm>

namespace tacit::spec {
namespace {

constexpr std::string_view kRuleArrow = " -> ";
constexpr std::string_view kRuleScope = " per ";

std::string tagOfRule(const model::Rule& rule) {
  constexpr unsigned kDigits = 4;
  return digestOf(model::ruleText(rule), kDigits);
}

model::Rule readRuleParts(Cursor& in) {
  model::Rule rule;
  const std::vector<std::string> names = model::patternNames();
  const std::optional<model::Pattern> pattern = model::patternNamed(in.peek());
  if (!pattern)
    in.fail("expected a pattern" + suggestion(in.peek(), names, ": " + joined(names, ", ")));
  in.take(in.peek());
  rule.pattern = *pattern;
  const Cursor start = in;
  rule.first = in.text("an event", kRuleArrow);
  if (!in.take("->")) start.fail("expected FIRST -> SECOND per SCOPE");
  rule.second = in.text("an event", kRuleScope);
  if (rule.first == rule.second) start.fail("a rule needs two different events");
  const bool hasScope = in.take("per");
  const auto* scope = std::ranges::find(model::kScopes, in.peek(), model::scopeName);
  if (!hasScope || scope == model::kScopes.end())
    in.fail("expected 'per trace', 'per thread' or 'per object'");
  in.take(in.peek());
  rule.scope = *scope;
  return rule;
}

/// `f:return` follows `f`.
std::string currentEvent(const Spec& spec, const std::string& event) {
  std::size_t end = event.rfind(':');
  if (end == std::string::npos || end == 0 || event[end - 1] == ':') end = event.size();
  return currentName(spec, event.substr(0, end)) + event.substr(end);
}

} // namespace

std::optional<RuleLine> readRule(Cursor& in) {
  Cursor ahead = in;
  const bool rejected = ahead.take("reject");
  if (!ahead.take("rule")) return std::nullopt;
  in = ahead;
  RuleLine line{.rule = readRuleParts(in)};
  const std::string tag = in.tag();
  if (tag != tagOfRule(line.rule)) {
    line.origin = Line::Origin::Written;
    line.replaces = tag;
  }
  if (rejected) line.origin = Line::Origin::Rejected;
  return line;
}

std::string ruleLineText(const RuleLine& line) {
  const model::Rule& rule = line.rule;
  return (line.origin == Line::Origin::Rejected ? "reject rule " : "rule ") +
         model::ruleText({{rule.scope, writtenText(rule.first, kRuleArrow),
                           writtenText(rule.second, kRuleScope)},
                          rule.pattern});
}

std::string tagOf(const RuleLine& line) {
  return line.origin == Line::Origin::Learned ? tagOfRule(line.rule) : line.replaces;
}

std::vector<const RuleLine*> inOrder(const std::vector<RuleLine>& lines) {
  std::multimap<std::tuple<std::string_view, std::string_view, model::Scope, model::Pattern>,
                const RuleLine*>
      sorted;
  for (const RuleLine& line : lines)
    sorted.insert({{line.rule.first, line.rule.second, line.rule.scope, line.rule.pattern}, &line});
  std::vector<const RuleLine*> result;
  result.reserve(lines.size());
  for (const auto& [key, line] : sorted) result.push_back(line);
  return result;
}

model::Rule currentRule(const Spec& spec, model::Rule rule) {
  rule.first = currentEvent(spec, rule.first);
  rule.second = currentEvent(spec, rule.second);
  return rule;
}

void keepRuleEdits(const Spec& saved, Spec& learned) {
  std::vector<RuleLine> edits;
  for (RuleLine line : saved.rules) {
    line.rule = currentRule(saved, line.rule);
    if (line.origin != Line::Origin::Learned) {
      // Whoever has spoken of a pair has said how strict it is to be.
      std::erase_if(learned.rules, [&](const RuleLine& each) {
        return static_cast<const model::EventPair&>(each.rule) == line.rule ||
               tagOfRule(each.rule) == line.replaces;
      });
      edits.push_back(std::move(line));
    } else if (const auto again = std::ranges::find(learned.rules, line.rule, &RuleLine::rule);
               again != learned.rules.end()) {
      again->comments = line.comments;
    } else if (!line.comments.empty()) {
      std::ranges::copy(line.comments.above, std::back_inserter(learned.closingComments));
      learned.closingComments.emplace_back(
          trimmed("# no longer learned: " + ruleLineText(line) + "  " + line.comments.beside));
    }
  }
  std::ranges::move(edits, std::back_inserter(learned.rules));
}

} // namespace tacit::spec
