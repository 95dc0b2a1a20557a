#include "report/rules.h"

#include "base/text.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace tacit::report {
namespace {

using temporal::Finding;

constexpr std::size_t kPatternColumn = 17;
constexpr std::size_t kPlacesOfARule = 5;

Span patternLead(std::string_view name) {
  return {"  " + std::string(name) + std::string(kPatternColumn - name.size(), ' '), Ink::Keyword};
}

std::string supportText(model::Scope scope, std::uint64_t support) {
  return withCommas(support) + " per " + std::string(model::scopeName(scope));
}

void addBreaches(Page& page, const Finding& finding, std::size_t most) {
  std::vector<model::Breach> breaches = finding.breaches;
  // What happens least is the likeliest to be a mistake.
  std::ranges::sort(breaches, {}, [](const model::Breach& each) {
    return std::tie(each.count, each.place, each.fault, each.other);
  });
  breaches.resize(std::min(most, breaches.size()));
  std::uint64_t told = 0;
  for (const model::Breach& each : breaches) {
    const std::string place = eventPlaceText(each.place);
    page.addLine({{"    " + (place.empty() ? "" : place + ": "), Ink::Bold},
                  {breachText(finding.rule, each)},
                  {each.count == 1 ? "" : ", " + withCommas(each.count) + " times", Ink::Faint}});
    told += each.count;
  }
  if (told < finding.faults && (most > 1 || told == 0))
    page.addLine(
        {{"    " + withCommas(finding.faults - told) + (told == 0 ? "" : " more") +
              (breaches.size() < finding.breaches.size() ? "; --all lists them"
                                                         : " at places that were not kept"),
          Ink::Faint}});
}

void addFinding(Page& page, const Finding& finding, std::size_t places) {
  const model::Rule& rule = finding.rule;
  std::string margin = supportText(rule.scope, finding.support);
  if (finding.faults != 0) margin = percentText(finding.satisfaction) + ", " + margin;
  const bool isNotable = finding.standing == temporal::Standing::Notable;
  if (!isNotable) margin = '(' + std::string(standingName(finding.standing)) + ")  " + margin;
  const char* arrow = rule.pattern == model::Pattern::NeverFollowedBy ? " ↛ " : " → ";
  page.addCode(patternLead(model::patternName(rule.pattern)),
               {rule.first + arrow + rule.second, isNotable ? Ink::Plain : Ink::Faint}, margin);
  addBreaches(page, finding, places);
}

/// A chain stands where the best of its rules would.
void addRules(Page& page, const temporal::Rules& rules, bool inFull) {
  std::set<const temporal::Chain*> told;
  for (const Finding& each : rules.rules) {
    const auto chain = std::ranges::find_if(rules.chains, [&](const temporal::Chain& candidate) {
      return each.faults == 0 && candidate.support == each.support && candidate.covers(each.rule);
    });
    if (chain != rules.chains.end() && told.insert(&*chain).second)
      page.addCode(patternLead("Alternating"), {joined(chain->events, " → ")},
                   supportText(chain->scope, chain->support));
    if (chain == rules.chains.end() || inFull)
      addFinding(page, each, inFull ? SIZE_MAX : kPlacesOfARule);
  }
}

} // namespace

std::string percentText(double share) {
  const auto tenths = static_cast<unsigned>(std::floor((share * 1000) + 1e-9));
  return std::to_string(tenths / 10) + '.' + std::to_string(tenths % 10) + '%';
}

std::string eventPlaceText(const model::EventPlace& place) {
  if (place.file.empty()) return "";
  return placeText(place.file, place.line) +
         (place.function.empty() ? "" : " in " + place.function);
}

std::string breachText(const model::Rule& rule, const model::Breach& breach) {
  return faultText(rule, breach.fault) + (rule.scope == model::Scope::Trace ? " in " : " on ") +
         std::string(model::scopeName(rule.scope)) + ' ' + breach.strand;
}

std::string_view otherPlaceLabel(model::Fault fault) {
  if (fault == model::Fault::Repeated) return "again at";
  return fault == model::Fault::Doubled ? "last at" : "after";
}

std::string rulesAsText(const temporal::Rules& rules, const temporal::Query& query, Style style) {
  const bool inFull = query.extent == temporal::Query::Extent::All;
  Page page(style);
  addRules(page, rules, inFull);
  if (!rules.nearly.empty()) {
    page.addGap();
    page.addLine({{"These nearly hold, so the places that break them may be bugs:", Ink::Bold}});
  }
  for (const Finding& each : rules.nearly)
    addFinding(page, each, inFull ? SIZE_MAX : rules.nearly.size() == 1 ? kPlacesOfARule : 1);
  page.addGap();
  const bool hasMore = rules.rules.size() < rules.total;
  page.addProse({},
                {(hasMore ? withCommas(rules.rules.size()) + " of " : "") +
                     counted(rules.total, "rule") + ", from " + counted(rules.events, "event") +
                     " of " + counted(rules.kinds, "kind") + " in " +
                     counted(rules.traces, "trace") + (hasMore ? "; --all lists every one." : "."),
                 Ink::Faint});
  return page.text();
}

} // namespace tacit::report
