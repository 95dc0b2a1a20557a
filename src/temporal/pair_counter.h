// Counts, for each event, which kinds came before it in its strand.
#pragma once

#include "temporal/summary.h"

namespace tacit::temporal {

/// Serves one scope. An event costs one step for each kind in its strand, or in a strand with many
/// kinds one vector lane. It lands in byte-sized counters, which stay in the cache and go into the
/// sparse table before they can overflow.
class PairCounter {
public:
  explicit PairCounter(Table& table) : table_(table) {}

  void begin(std::uint32_t strand);
  void add(std::uint32_t strand, KindId kind);
  void end(std::uint32_t strand);
  /// Brings the table's meetings up to date.
  void flush();

  /// An event of a strand with stamps, whose counting is put off.
  struct Deferred {
    KindId kind;
    /// The kind's stamp before and after.
    std::int16_t last;
    std::int16_t now;
    /// The kind's openings if `last` is zero, and else its repeats.
    void* counts;
  };

private:
  struct Strand {
    /// The kinds so far, the latest first, until there are too many.
    std::vector<KindId> recent;
    /// From then on: by kind, a number that grows with the time of its last event, or zero.
    std::vector<std::int16_t> stamps;
    std::int16_t clock = 0;

    void stampRecent(std::size_t width);
    void restartClock();
  };

  /// What is yet to be added to a kind's meetings, by cause.
  struct Stage {
    std::vector<std::uint8_t> openings;
    /// Renewals in the low byte, doublings in the high one.
    std::vector<std::uint16_t> repeats;
    std::uint8_t events = 0;
  };

  /// Both say whether this is the kind's first event in the strand.
  bool addToList(Strand& strand, KindId kind, Stage& stage) const;
  bool addToStamps(std::uint32_t number, KindId kind);
  void countDeferred();
  void flushFullStages(KindId full);
  void flush(KindId kind);

  Table& table_;
  std::vector<Strand> strands_;
  std::vector<Stage> stages_;
  /// Above every kind so far, and a whole number of vectors.
  std::size_t width_ = 0;
  std::vector<Meeting> scratch_;
  /// All of one strand.
  std::vector<Deferred> deferred_;
  std::uint32_t deferring_ = 0;
};

} // namespace tacit::temporal
