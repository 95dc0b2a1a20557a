#include "model/rule.h"

#include "base/digest.h"

#include <cctype>

namespace tacit::model {
namespace {

std::string lettersOf(std::string_view name) {
  std::string letters;
  for (const unsigned char c : name)
    if (c != '-' && c != '_' && c != ' ') letters += static_cast<char>(std::tolower(c));
  return letters;
}

} // namespace

std::string_view scopeName(Scope scope) {
  constexpr std::array kNames = {"trace", "thread", "object"};
  return kNames.at(static_cast<std::size_t>(scope));
}

std::string_view patternName(Pattern pattern) {
  constexpr std::array kNames = {"Alternating",    "MultiEffect",    "MultiCause", "EffectFirst",
                                 "CauseFirst",     "OneCause",       "OneEffect",  "Response",
                                 "AlwaysPrecedes", "NeverFollowedBy"};
  return kNames.at(static_cast<std::size_t>(pattern));
}

std::string_view faultName(Fault fault) {
  constexpr std::array kNames = {"unanswered", "repeated", "early", "doubled", "follows"};
  return kNames.at(static_cast<std::size_t>(fault));
}

std::vector<std::string> patternNames() {
  std::vector<std::string> names;
  names.reserve(kPatterns.size());
  for (const Pattern pattern : kPatterns) names.emplace_back(patternName(pattern));
  return names;
}

std::optional<Pattern> patternNamed(std::string_view name) {
  for (const Pattern pattern : kPatterns)
    if (lettersOf(name) == lettersOf(patternName(pattern))) return pattern;
  return std::nullopt;
}

std::string ruleText(const Rule& rule) {
  return std::string(patternName(rule.pattern)) + ' ' + rule.first + " -> " + rule.second +
         " per " + std::string(scopeName(rule.scope));
}

std::string ruleId(const Rule& rule) {
  constexpr unsigned kDigits = 8;
  return digestOf(ruleText(rule), kDigits);
}

std::string meaningOf(const Rule& rule) {
  const std::string& first = rule.first;
  const std::string& second = rule.second;
  std::string precedes = "no " + second + " comes before the first " + first;
  if (rule.pattern == Pattern::AlwaysPrecedes) return precedes;
  if (rule.pattern == Pattern::NeverFollowedBy) return "no " + second + " comes after " + first;
  if (rule.pattern == Pattern::Alternating)
    return first + " and " + second +
           " take turns, starting with the one and ending with the other";
  std::string text = "each " + first + " is followed by " +
                     (forbids(rule.pattern, Fault::Doubled) ? "just one " : "") + second;
  if (forbids(rule.pattern, Fault::Repeated)) text += " before the next " + first;
  return forbids(rule.pattern, Fault::Early) ? text + ", and " + precedes : text;
}

std::string faultText(const EventPair& pair, Fault fault) {
  switch (fault) {
  case Fault::Unanswered: return pair.first + " is not followed by " + pair.second;
  case Fault::Repeated: return pair.first + " comes again before " + pair.second;
  case Fault::Early: return pair.second + " has no " + pair.first + " before it";
  case Fault::Doubled: return pair.second + " comes again with no " + pair.first + " between";
  default: return pair.second + " comes after " + pair.first;
  }
}

} // namespace tacit::model
