// The rules that a summary holds, best first.
#pragma once

#include "model/rule.h"

namespace tacit::temporal {

struct Summary;

/// Why a rule is ranked where it is. The best comes first.
enum class Standing : std::uint8_t {
  Notable,
  /// Too few events speak for it.
  Weak,
  /// It holds in a program, but reads as a habit of the tests and not as a protocol.
  Incidental,
  /// It repeats a better rule, of a wrapper or in a narrower scope.
  Echo,
  /// The call graph or straight-line code explains it.
  Obvious,
};
std::string_view standingName(Standing standing);

struct Finding {
  model::Rule rule;
  /// The cases that keep it, those that break it, and the share of the former.
  std::uint64_t support = 0;
  std::uint64_t faults = 0;
  double satisfaction = 1;
  Standing standing = Standing::Notable;
  /// Where it breaks. They may account for fewer than `faults`.
  std::vector<model::Breach> breaches;
};

/// Three or more events, of which each alternates with every later one.
struct Chain {
  model::Scope scope = model::Scope::Trace;
  std::vector<std::string> events;
  std::uint64_t support = 0;

  bool covers(const model::Rule& rule) const;
};

struct Query {
  enum class Extent : std::uint8_t {
    Screen,  ///< The best few.
    Notable, ///< What `tacit save` keeps.
    All,
  };

  Extent extent = Extent::Screen;
  /// Keeps the pairs that have this pattern or a stricter one.
  std::optional<model::Pattern> pattern{};
  double minSatisfaction = 1;
};

struct Rules {
  /// The strictest pattern of each pair.
  std::vector<Finding> rules;
  /// Notable rules that just miss `minSatisfaction`: their breaches are the likely bugs.
  std::vector<Finding> nearly;
  std::vector<Chain> chains;
  /// How many pairs keep a pattern, listed or not.
  std::uint64_t total = 0;
  std::uint64_t events = 0;
  std::uint64_t kinds = 0;
  std::uint64_t traces = 0;
};

Rules rulesOf(const Summary& summary, const Query& query = {});

/// How some rule fares, whatever its standing.
struct Trial {
  Finding finding;
  /// The strictest pattern that its pair keeps.
  std::optional<model::Pattern> kept;
};

/// Nothing if the events that would put the rule to the test never occurred.
std::optional<Trial> trialOf(const Summary& summary, const model::Rule& rule);

} // namespace tacit::temporal
