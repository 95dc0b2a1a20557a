// The memory that one worker of `tacit` shares with the processes of its current run.
//
// A thread claims a slot and appends rows to the slot's ring of segments. Its open calls are frames
// in blocks that it claims as it needs them. When the thread dies, however that happens, the kernel
// marks the slot's mutex; the collector then takes the rest of the ring and the open frames, and
// frees the slot. Nothing here holds an address that the collector follows.
#pragma once

#include "wire/abi.h"
#include "wire/events.h"

#include <array>
#include <atomic>
#include <cstddef>
#include <pthread.h>
#include <span>

namespace tacit::wire {

/// Holds `RUN:PID:PATH`: the run's number, the collector's process and the file to map.
inline constexpr const char* kArenaVariable = "TACIT_ARENA";
inline constexpr Word kArenaMagic = 0x616e657261636174;

inline constexpr std::uint32_t kSlots = 1024;
/// Each turn between a thread and the collector costs system calls and, on a busy machine, all
/// that both had in their caches. So the first slots, which are all that most programs use, have
/// long rings. For every slot that would take too many addresses.
inline constexpr std::uint32_t kLongRings = 16;
inline constexpr std::uint32_t kLongRingSegments = 32;
inline constexpr std::uint32_t kShortRingSegments = 8;
inline constexpr std::uint32_t kSegmentWords = 16384;
inline constexpr std::uint32_t kBlocks = 2048;
inline constexpr std::uint32_t kBlockWords = 16384;
inline constexpr std::uint32_t kFreedBlocks = 1024;
inline constexpr std::uint32_t kFreedAreas = 8192;
inline constexpr std::uint32_t kModules = 16384;
inline constexpr std::uint32_t kModuleBuckets = 2 * kModules;
inline constexpr std::uint32_t kPoints = 1U << 24U;
inline constexpr std::uint32_t kDisplaced = 256;
inline constexpr std::size_t kTextBytes = std::size_t{128} << 20U;
inline constexpr std::size_t kPathBytes = 2048;
inline constexpr std::size_t kLargestPage = 65536;

using Counter = std::atomic<std::uint32_t>;

/// The same in every version, so that a program of another version can still say so.
struct Greeting {
  Word magic;
  std::uint32_t version;
  /// The number of the current run, or zero. Processes of any other run stop recording.
  Counter run;
  std::array<char, kPathBytes> mismatchedProgram;
};

struct Tallies {
  /// A futex, raised when the collector has work.
  Counter doorbell;
  /// A futex, raised each time the collector has looked at every slot.
  Counter rounds;
  Counter owners;
  Counter modules;
  Counter points;
  Counter displaced;
  Counter lostModules;
  /// Set by a process that finds its slot overwritten.
  Counter damaged;
  /// Set by the collector if hot points are to be sampled.
  Counter sampling;
  std::atomic<std::uint64_t> textBytes;
  std::atomic<std::uint64_t> lostRows;
};

enum class SlotState : std::uint8_t { Free, Claimed, Live };

struct alignas(128) Slot {
  /// Robust, and held by the thread for the rest of its life. Nothing ever waits for it.
  pthread_mutex_t life;
  Counter process;
  /// Unique in the run.
  Counter owner;
  /// How many segments the thread has filled, and how many the collector has emptied (a futex).
  Counter filled;
  Counter drained;
  /// Set by the thread before it sleeps on `drained`.
  Counter waiting;
  std::array<Counter, kLongRingSegments> usedWords;
};

/// A module of one program. Its text is the program's path and then the description.
struct ModuleEntry {
  /// The run's number, once the rest is written.
  Counter ready;
  std::uint32_t firstPoint;
  std::uint32_t points;
  std::uint32_t programBytes;
  std::uint64_t hash;
  std::uint64_t programHash;
  std::uint64_t textOffset;
  /// Zero if the hash is among the known ones.
  std::uint64_t descriptionBytes;
};

enum class FrameState : std::uint8_t {
  Free,
  Live,
  /// Taken for abandoned and recorded as unfinished, but not yet safe to reuse.
  Reported,
  /// Left by a thread that does not own it.
  Returned,
};

/// Comes just before the words that probes see. Frames fill a block from its start, keep their
/// size for good, and end at one of size zero.
struct Frame {
  /// Including this header.
  std::uint16_t words;
  FrameState state;
  std::uint8_t sizeClass;
  std::uint32_t owner;
  std::uint32_t firstPoint;
  std::uint32_t depth;
  Frame* caller;
  Frame* nextFree;
  const Word* anchor;
  std::uintptr_t stack;
  std::uint64_t freesAtEntry;
  Word openRow;
};
inline constexpr std::uint32_t kFrameHeaderWords = sizeof(Frame) / sizeof(Word);
static_assert(offsetof(Frame, openRow) == sizeof(Frame) + kOpenRow * std::ptrdiff_t{sizeof(Word)});
static_assert(kMaxFrameWords + 2 * kFrameHeaderWords <= kBlockWords);

struct Mark {
  std::uint32_t point;
  std::uint32_t fixedWords;
  std::uint32_t outer;
  std::uint32_t keyWords;
};

/// Undoes `rowMark`.
constexpr Mark readMark(Word mark) {
  return {static_cast<std::uint32_t>(mark & (kPoints - 1)), static_cast<std::uint16_t>(mark >> 24U),
          static_cast<std::uint16_t>(mark >> 40U), static_cast<std::uint8_t>(mark >> 56U)};
}

/// A `RowHeader` as a word.
constexpr Word rowHeader(std::uint32_t point, std::uint32_t words, std::uint32_t depth,
                         bool unfinished) {
  return Word{point} | (Word{words} << 24U) | (Word{depth < 0xffff ? depth : 0xffff} << 40U) |
         (Word{unfinished ? 1U : 0U} << 56U);
}

struct FreedBlock {
  std::uintptr_t start;
  std::uintptr_t bytes;
};

/// What has been passed over at a point.
enum class Sampling : std::uint8_t {
  Nothing,
  Rows,
  /// Whole calls of a function, and so rows of its loops too.
  Calls,
};

using Segment = std::array<Word, kSegmentWords>;
using Block = std::array<Word, kBlockWords>;

/// Large, but sparse: a short run touches a few pages of it.
struct Arena {
  Greeting greeting;
  alignas(128) Tallies tallies;
  alignas(128) std::array<std::atomic<SlotState>, kSlots> slotStates;
  /// 1 + the slot that holds each block, or zero.
  std::array<std::atomic<std::uint16_t>, kBlocks> blockSlots;
  /// The ids of points whose function the linker took from an object without probes.
  std::array<Counter, kDisplaced> displaced;
  std::array<Slot, kSlots> slots;

  /// Two tables with linear probing. The first finds 1 + the index of an entry, so that the
  /// processes of a run share ids. The second holds the hashes that the collector has decoded.
  std::array<std::atomic<std::uint16_t>, kModuleBuckets> moduleIndex;
  std::array<std::atomic<std::uint64_t>, kModuleBuckets> knownHashes;
  std::array<ModuleEntry, kModules> modules;

  alignas(kLargestPage) std::array<Block, kBlocks> blocks;
  std::array<std::array<Segment, kLongRingSegments>, kLongRings> longRings;
  std::array<std::array<Segment, kShortRingSegments>, kSlots - kLongRings> shortRings;
  /// Each thread's latest frees. Only the thread reads them; they are here to need no allocation.
  std::array<std::array<FreedBlock, kFreedBlocks>, kSlots> freed;
  /// For each thread and class of addresses, the number of its latest free there.
  std::array<std::array<std::uint32_t, kFreedAreas>, kSlots> latestFrees;
  std::array<char, kTextBytes> text;
  /// By point id. The collector clears what it has read.
  std::array<std::atomic<Sampling>, kPoints> sampled;
  EventRing events;

  std::span<Segment> ring(std::uint32_t slot) {
    if (slot < kLongRings) return longRings[slot];
    return shortRings[slot - kLongRings];
  }
};

} // namespace tacit::wire
