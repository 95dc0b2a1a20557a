// What is kept of the order of events: three counts for each pair that ever met in a strand. All
// ten patterns and their ratios follow from those (`temporal/pair_facts.h`), and they add up.
#pragma once

#include "base/integer.h"
#include "model/events.h"

#include <map>

namespace tacit::temporal {

using model::KindId;
using model::Pattern;
using model::Scope;

/// The occurrences of some event that had `cause` somewhere before them in their strand.
struct Meeting {
  UInt cause : 16 = 0;
  /// Those that were the event's first in the strand.
  UInt opening : 36 = 0;
  /// Of the others, those with `cause` since the event's last occurrence, and those without.
  UInt renewed : 38 = 0;
  UInt doubled : 38 = 0;

  void add(std::uint64_t openings, std::uint64_t renewals, std::uint64_t doublings) {
    opening += openings;
    renewed += renewals;
    doubled += doublings;
  }
  friend bool operator==(const Meeting&, const Meeting&) = default;
};
static_assert(sizeof(Meeting) == 16);

/// Of one kind of event in one scope.
struct KindCounts {
  std::uint64_t events = 0;
  std::uint64_t strands = 0;
  /// In order of cause. A kind that never came before this one has none.
  std::vector<Meeting> meetings;

  /// Zeros if there is none.
  Meeting meetingWith(KindId cause) const;
  /// `more` is in order of cause.
  void addMeetings(std::span<const Meeting> more);
  friend bool operator==(const KindCounts&, const KindCounts&) = default;
};

struct Table {
  std::uint64_t strands = 0;
  /// By `KindId`. Kinds beyond the end never occurred.
  std::vector<KindCounts> kinds;

  std::uint64_t events() const;
};

/// For each fault of a pair, the most places that are kept.
inline constexpr std::size_t kMaxPlaces = 25;
using Breaches = std::map<model::EventPair, std::vector<model::Breach>>;

struct Summary {
  std::vector<model::EventKind> kinds;
  std::array<Table, model::kScopes.size()> tables;
  /// Only of the pairs that looked like rules while their events went by.
  Breaches breaches;

  Table& table(Scope scope) { return tables[model::indexOf(scope)]; }
  const Table& table(Scope scope) const { return tables[model::indexOf(scope)]; }
  bool empty() const { return kinds.empty(); }
};

/// Kinds are matched by name. Throws `Error` if there are too many to number.
void merge(Summary& into, Summary from);
/// Adds up those of one place, and keeps the first `kMaxPlaces` of each fault by file and line.
void merge(std::vector<model::Breach>& into, std::span<const model::Breach> from);
void merge(Breaches& into, const Breaches& from);

/// Frees each part of `summary` once it is written.
std::string encode(Summary summary);
/// Throws `Error` unless the result is well formed.
Summary decodeSummary(std::string_view bytes);

} // namespace tacit::temporal
