#include "report/rule_violations.h"

#include "base/text.h"
#include "report/changes.h"
#include "report/rules.h"

#include <ranges>

namespace tacit::report {
namespace {

constexpr std::size_t kFurtherPlaces = 4;

std::string placedBreachText(const model::Rule& rule, const model::Breach& breach) {
  const std::string place = eventPlaceText(breach.place);
  return (place.empty() ? "" : place + ": ") + breachText(rule, breach);
}

} // namespace

model::EventPlace blamedPlace(const check::BrokenRule& broken, const std::string& specPath) {
  const model::EventPlace& place = broken.breaches.front().place;
  return place.file.empty() ? model::EventPlace{specPath, broken.line->source.line, ""} : place;
}

std::string headlineOf(const check::BrokenRule& broken) {
  return breachText(broken.rule, broken.breaches.front());
}

Details detailsOf(const check::BrokenRule& broken, const std::string& specPath) {
  const model::Breach& first = broken.breaches.front();
  Details details = {{"rule", model::ruleText(broken.rule)},
                     {"means", model::meaningOf(broken.rule)}};
  if (!first.place.file.empty()) details.emplace_back("at", eventPlaceText(first.place));
  if (!first.other.file.empty())
    details.emplace_back(otherPlaceLabel(first.fault), eventPlaceText(first.other));
  details.emplace_back("run", first.run);
  const auto others = broken.breaches | std::views::drop(1);
  for (const model::Breach& each : others | std::views::take(kFurtherPlaces))
    details.emplace_back(&each == &others.front() ? "also" : "",
                         placedBreachText(broken.rule, each));
  if (others.size() > kFurtherPlaces) details.emplace_back("", "...");
  details.emplace_back("spec", specPath + ':' + std::to_string(broken.line->source.line) +
                                   ", broken " + counted(broken.count, "time") + " in " +
                                   counted(broken.runs, "run"));
  return details;
}

std::string detailsAsText(const check::BrokenRule& broken, const std::string& specPath) {
  return plainLines(detailsOf(broken, specPath));
}

diff::Change::Verdict verdictOf(const diff::RuleChange& change) {
  using enum diff::Change::Verdict;
  if (!change.before) return Added;
  if (!change.after) return Removed;
  if (implies(*change.after, *change.before)) return Stronger;
  return implies(*change.before, *change.after) ? Weaker : Changed;
}

void addRuleChange(Page& page, const diff::RuleChange& change) {
  const model::EventPair& pair = change.pair;
  page.addGap();
  page.addCode(label(0, verdictName(verdictOf(change))),
               {"rule " + pair.first + " -> " + pair.second, Ink::Bold},
               "per " + std::string(model::scopeName(pair.scope)));
  const auto addPattern = [&](const char* sign, Ink ink, model::Pattern pattern) {
    page.addProse(
        {sign, ink},
        {std::string(model::patternName(pattern)) + ": " + model::meaningOf({pair, pattern}), ink});
  };
  if (change.before) addPattern("  - ", Ink::Bad, *change.before);
  if (change.broken) {
    page.addLine({{"      now holds in " + percentText(change.broken->satisfaction) + " of cases",
                   Ink::Faint}});
    for (const model::Breach& each : change.broken->breaches | std::views::take(kFurtherPlaces))
      page.addLine({{"      " + placedBreachText({pair, *change.before}, each), Ink::Faint}});
  }
  if (change.after) addPattern("  + ", Ink::Good, *change.after);
}

} // namespace tacit::report
