// Moves one run's modules and rows from an arena to a sink.
//
// The program can write anything anywhere in the arena at any time. So each value is copied before
// it is checked, every loop has a bound of our own, and no address is followed.
#pragma once

#include "collect/event_drain.h"
#include "collect/module_cache.h"
#include "collect/run.h"
#include "collect/shared_arena.h"
#include "model/row_sink.h"

#include <map>

namespace tacit::collect {

class Drain {
public:
  /// `words` is raised by what is drained.
  Drain(SharedArena& arena, ModuleCache& cache, model::RowSink& sink,
        std::atomic<std::uint64_t>& words);

  /// Takes the segments that are full, and all that dead threads left.
  void round();

  /// Closes the run and takes the rest. Threads that are being killed get `patience` to die.
  Recording finish(std::chrono::milliseconds patience);

private:
  /// Our own account of a slot in use.
  struct Thread {
    std::uint32_t number = 0;
    std::uint32_t drained = 0;
  };

  void takeModules();
  void takeModule(const wire::ModuleEntry& entry);
  void takeSlot(std::uint32_t slot);
  void takeSegment(std::uint32_t slot, const Thread& thread);
  void takeFrames(std::uint32_t slot, const Thread& thread);
  void takeReports();
  void takeSampled(std::uint32_t firstPoint, const model::Module& module);
  bool anySlotIsHeld() const;
  void noteDamage();

  SharedArena& arena_;
  wire::Arena& memory_;
  ModuleCache& cache_;
  model::RowSink& sink_;
  std::atomic<std::uint64_t>& words_;

  EventDrain events_{arena_, sink_};
  Recording recording_;
  std::map<std::uint32_t, Thread> threadsBySlot_;
  std::uint32_t threadsSeen_ = 0;
  std::map<std::uint32_t, model::ModulePtr> modulesByFirstPoint_;
  std::uint32_t entriesSeen_ = 0;
  std::vector<std::uint32_t> entriesNotReady_;
};

} // namespace tacit::collect
