// What is known of the values at one site: the screeners that passing runs have trained, and in
// how many runs each class of values occurred.
#pragma once

#include "localize/result.h"
#include "wire/trace.h"

#include <string_view>

namespace tacit::localize {

/// A choice among the screeners, or those that a value violates.
struct Screeners {
  bool range = false;
  bool bitmask = false;
  bool bloom = false;

  bool any() const { return range || bitmask || bloom; }
  Screeners operator&(const Screeners& other) const {
    return {range && other.range, bitmask && other.bitmask, bloom && other.bloom};
  }
  Screeners operator|(const Screeners& other) const {
    return {range || other.range, bitmask || other.bitmask, bloom || other.bloom};
  }
  friend bool operator==(const Screeners&, const Screeners&) = default;
};

/// Reads names with commas between them. Throws `Error` on any but `range`, `bitmask` and `bloom`.
Screeners parseScreeners(std::string_view list);

/// Of an integer. That of a real differs only in its class, which no screener looks at.
wire::Screen screenOf(std::int64_t value);
void widen(wire::Screen& screen, const wire::Screen& other);
inline std::int64_t lowestOf(const wire::Screen& screen) { return wire::unbiased(~screen.lowest); }
inline std::int64_t highestOf(const wire::Screen& screen) { return wire::unbiased(screen.highest); }

struct ClassRuns {
  std::uint8_t valueClass = 0;
  /// The runs in which it occurred, and in which it was the lowest and the highest.
  Runs seen;
  Runs lowest;
  Runs highest;
};

struct SiteValues {
  /// Reals have classes of their own.
  bool holdsReals = false;
  wire::Screen trained{};
  Runs reached;
  /// In rising order.
  std::vector<ClassRuns> classes;

  /// `screen` has the values of one run.
  void addRun(const wire::Screen& screen, bool failed);
  void merge(const SiteValues& other);

  unsigned classOf(std::int64_t value) const {
    return holdsReals ? wire::classOfReal(value) : wire::classOf(value);
  }
  /// The least and the greatest value of a class.
  std::pair<std::int64_t, std::int64_t> boundsOf(unsigned valueClass) const;
  /// Null if no run had a value of that class.
  const ClassRuns* classWith(std::int64_t value) const;
  /// None if no passing run has been here.
  Screeners violatedBy(const wire::Screen& screen) const;
  /// The screeners that count unless the user chooses: the range, and the other two where the
  /// passing runs have long stopped bringing new values.
  Screeners trusted() const;
  /// How many classes only one passing run had. As many runs again would bring as many new ones.
  unsigned rareClasses() const;
};

} // namespace tacit::localize
