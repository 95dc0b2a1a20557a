// Rules on the order of two events. docs/rules.md gives each pattern's meaning.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tacit::model {

/// Which events are read together, as one *strand*. Profiles store these numbers.
enum class Scope : std::uint8_t { Trace, Thread, Object };
inline constexpr std::array kScopes = {Scope::Trace, Scope::Thread, Scope::Object};

/// The ways in which a strand can break a rule. Profiles store these numbers.
enum class Fault : std::uint8_t {
  Unanswered, ///< The strand ends with a first event that no second has followed.
  Repeated,   ///< The first comes again before the second.
  Early,      ///< The second comes before any first.
  Doubled,    ///< After a first, the second comes twice in a row.
  Follows,    ///< The second is the next of the two after a first.
};
inline constexpr std::array kFaults = {Fault::Unanswered, Fault::Repeated, Fault::Early,
                                       Fault::Doubled, Fault::Follows};

/// None is stricter than one before it.
enum class Pattern : std::uint8_t {
  Alternating,
  MultiEffect,
  MultiCause,
  EffectFirst,
  CauseFirst,
  OneCause,
  OneEffect,
  Response,
  AlwaysPrecedes,
  NeverFollowedBy,
};
inline constexpr std::array kPatterns = {
    Pattern::Alternating,    Pattern::MultiEffect,    Pattern::MultiCause, Pattern::EffectFirst,
    Pattern::CauseFirst,     Pattern::OneCause,       Pattern::OneEffect,  Pattern::Response,
    Pattern::AlwaysPrecedes, Pattern::NeverFollowedBy};

/// A bit for each `Fault`.
using Faults = unsigned;
constexpr Faults bitOf(Fault fault) { return 1U << static_cast<unsigned>(fault); }

/// A pattern is the faults that it forbids. Each primitive adds one to `Response`, and the stricter
/// patterns are their unions.
constexpr Faults forbiddenBy(Pattern pattern) {
  constexpr Faults kResponse = bitOf(Fault::Unanswered);
  constexpr Faults kCauseFirst = kResponse | bitOf(Fault::Early);
  constexpr Faults kOneCause = kResponse | bitOf(Fault::Repeated);
  constexpr Faults kOneEffect = kResponse | bitOf(Fault::Doubled);
  switch (pattern) {
  case Pattern::Alternating: return kCauseFirst | kOneCause | kOneEffect;
  case Pattern::MultiEffect: return kCauseFirst | kOneCause;
  case Pattern::MultiCause: return kCauseFirst | kOneEffect;
  case Pattern::EffectFirst: return kOneCause | kOneEffect;
  case Pattern::CauseFirst: return kCauseFirst;
  case Pattern::OneCause: return kOneCause;
  case Pattern::OneEffect: return kOneEffect;
  case Pattern::Response: return kResponse;
  case Pattern::AlwaysPrecedes: return bitOf(Fault::Early);
  default: return bitOf(Fault::Follows);
  }
}

constexpr bool forbids(Pattern pattern, Fault fault) {
  return (forbiddenBy(pattern) & bitOf(fault)) != 0;
}

constexpr bool implies(Pattern stricter, Pattern weaker) {
  return (forbiddenBy(weaker) & ~forbiddenBy(stricter)) == 0;
}

/// Two different events, by name.
struct EventPair {
  Scope scope = Scope::Trace;
  std::string first;
  std::string second;

  friend auto operator<=>(const EventPair&, const EventPair&) = default;
};

struct Rule : EventPair {
  Pattern pattern = Pattern::Alternating;

  friend auto operator<=>(const Rule&, const Rule&) = default;
};

/// A call in the source, or a line of a log. The file is empty if it is not known.
struct EventPlace {
  std::string file;
  std::uint64_t line = 0;
  /// The caller. Empty in a log.
  std::string function;

  friend auto operator<=>(const EventPlace&, const EventPlace&) = default;
};

/// The occurrences of one fault at one place.
struct Breach {
  Fault fault = Fault::Unanswered;
  /// Of the first event that lacks its second, or of the second event that should not be there.
  EventPlace place;
  /// Of the first's next occurrence (`Repeated`), the second's last (`Doubled`), or the first that
  /// it follows (`Follows`).
  EventPlace other;
  /// Of the earliest occurrence: the trace, thread or object, and the run, if it was in one.
  std::string strand;
  std::string run;
  std::uint64_t count = 0;

  friend auto operator<=>(const Breach&, const Breach&) = default;
};

std::string_view scopeName(Scope scope);
std::string_view patternName(Pattern pattern);
std::string_view faultName(Fault fault);
std::vector<std::string> patternNames();
/// Letter case, dashes and underscores do not matter.
std::optional<Pattern> patternNamed(std::string_view name);

/// "Alternating lock -> unlock per object".
std::string ruleText(const Rule& rule);
/// The same in every spec that has the rule.
std::string ruleId(const Rule& rule);
/// "each lock is followed by one unlock, and each unlock follows a lock".
std::string meaningOf(const Rule& rule);
/// "lock is never followed by unlock".
std::string faultText(const EventPair& pair, Fault fault);

} // namespace tacit::model
