// Moves one run's events from the arena's ring to a sink.
#pragma once

#include "collect/shared_arena.h"
#include "model/row_sink.h"

#include <optional>

namespace tacit::collect {

class EventDrain {
public:
  /// Before the run starts: empties the ring, and says whether to write to it.
  static void prepare(SharedArena& arena, const model::RowSink& sink);

  EventDrain(SharedArena& arena, model::RowSink& sink)
      : ring_(arena.memory().events), run_(arena.run()), sink_(sink) {}

  /// Takes events up to the first that is not written yet.
  void round();
  /// Takes the rest. What is still unwritten was begun by a thread that has been killed.
  void finish();

  /// The events that were given up on while their threads may have lived.
  std::uint64_t lost() const { return lost_; }

private:
  bool isWritten(std::uint32_t position) const;
  /// Says whether it took any.
  bool takeWritten();
  void advance(std::uint32_t events);

  wire::EventRing& ring_;
  std::uint32_t run_;
  model::RowSink& sink_;
  std::uint32_t drained_ = 0;
  std::uint64_t lost_ = 0;
  std::optional<std::chrono::steady_clock::time_point> stuckSince_;
};

} // namespace tacit::collect
