// The process's link to its collector.
#pragma once

#include "wire/arena.h"

#include <bitset>

namespace tacit::runtime {

class Sampler;

struct Process {
  /// Null unless a collector was found.
  wire::Arena* arena;
  /// Null if every row is recorded.
  Sampler* sampler;
  std::uint32_t run;
  /// Tells a `vfork` child, which shares this memory, from its parent.
  long id;
  long collector;
  std::atomic<bool> stopped;
  /// Whether some module has a spec's checks compiled in.
  std::atomic<bool> enforces;
  /// Whether a frame that was taken for abandoned has come back: the program switches stacks.
  std::atomic<bool> usesFibers;
  /// Blocks whose addresses hold this process's own copy of the frames that it was forked with.
  std::bitset<wire::kBlocks> inherited;
  std::array<char, 64> arenaPath;
};

extern constinit Process process;

/// False for good once the run has ended or the collector has died.
bool stillRecording();

void wakeCollector();

/// Sleeps while `word` holds `seen`, but only briefly. Returns `stillRecording()`.
bool awaitCollector(const wire::Counter& word, std::uint32_t seen);

} // namespace tacit::runtime
