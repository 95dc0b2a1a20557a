// How a run's branches and values reach `tacit learn --record paths`.
//
// A run logs only what is new to it, so nothing has to be drained while it goes on: a sequence of
// `kPathSteps` branch outcomes, a function's first call, a value that changes a site's screeners.
// Each run has an arena of its own, which the collector reads once the run has ended, however it
// ended.
#pragma once

#include "wire/row.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace tacit::wire {

/// Holds `WANTS:NONCE:PATH`: a sum of the flags below, the arena's nonce, and the file to map.
inline constexpr const char* kTraceVariable = "TACIT_TRACE";
/// Without this, only the modules of a `--tacit-paths` build record.
inline constexpr std::uint32_t kWantsPaths = 1;
inline constexpr std::uint32_t kWantsValues = 2;

inline constexpr std::uint32_t kTraceVersion = 2;

/// The longest subpath.
inline constexpr unsigned kPathSteps = 6;
inline constexpr unsigned kHistoryShift = 11;
static_assert((kPathSteps - 1) * kHistoryShift < 64 && kPathSteps * kHistoryShift >= 64);

/// A history is a hash of a thread's last `kPathSteps` steps: older ones have been shifted out.
constexpr Word nextHistory(Word history, std::int32_t code) {
  return (history << kHistoryShift) ^ static_cast<Word>(std::int64_t{code});
}

/// The code of a step. The oldest step of a history keeps only its low bits, in which sites that
/// are neighbours are sure to differ.
constexpr std::int32_t stepCode(std::uint32_t serial) {
  constexpr std::uint32_t kKept = (1U << (64 - (kPathSteps - 1) * kHistoryShift)) - 1;
  const auto mixed = static_cast<std::uint32_t>(((Word{serial} + 1) * 0x9e3779b97f4a7c15U) >> 32U);
  return static_cast<std::int32_t>((mixed & ~kKept) | (serial & kKept));
}

/// Histories that have been logged sit in a direct-mapped cache, which probes test inline.
inline constexpr unsigned kSeenBits = 16;
inline constexpr Word kSeenMultiplier = 0x61c88647;
constexpr std::size_t seenIndex(Word history) {
  return (history * kSeenMultiplier) >> (64 - kSeenBits);
}

/// The history that a thread reads until it has one of its own. What follows it is never cached.
inline constexpr Word kNoHistory = 0xd1b54a32d192ed03;

/// Values fall into 252 classes in rising order: each from -8 to 127, and the others by magnitude.
inline constexpr std::int64_t kLeastExact = -8;
inline constexpr std::int64_t kMostExact = 127;
inline constexpr unsigned kFirstExactClass = 60;
inline constexpr unsigned kLastExactClass = kFirstExactClass + kMostExact - kLeastExact;

constexpr unsigned classOf(std::int64_t value) {
  const auto bits = static_cast<Word>(value);
  if (value < kLeastExact) return std::countl_zero(~bits) - 1;
  if (value > kMostExact) return kLastExactClass + 57 - std::countl_zero(bits);
  return kFirstExactClass + static_cast<unsigned>(value - kLeastExact);
}

/// Reals come as the integers that have the same order, and have classes of their own: zero, and on
/// either side one for each power of two, as far as they go.
inline constexpr unsigned kClassOfRealZero = 126;
inline constexpr unsigned kFractionBits = 52;
inline constexpr std::int64_t kLeastExponent = 1023 - 62;

constexpr unsigned classOfReal(std::int64_t order) {
  if (order == 0) return kClassOfRealZero;
  const Word magnitude = order < 0 ? -static_cast<Word>(order) : static_cast<Word>(order);
  const auto exponent = static_cast<std::int64_t>(magnitude >> kFractionBits);
  const auto away = static_cast<unsigned>(
      std::clamp<std::int64_t>(exponent - kLeastExponent + 1, 1, kClassOfRealZero));
  return order < 0 ? kClassOfRealZero - away : kClassOfRealZero + away;
}

using Bits256 = std::array<Word, 4>;

/// The two bits of a site's Bloom filter that stand for a value.
constexpr std::array<unsigned, 2> bloomBitsOf(std::int64_t value) {
  const auto bits = static_cast<Word>(value);
  const Word hash = (bits ^ (bits >> 32U) ^ 0x2545f491) * 0x9e3779b97f4a7c15U;
  return {static_cast<unsigned>(hash >> 56U), static_cast<unsigned>(hash >> 40U) & 0xffU};
}

/// Integers as words in the same order.
constexpr Word biased(std::int64_t value) { return static_cast<Word>(value) ^ (Word{1} << 63U); }
constexpr std::int64_t unbiased(Word word) {
  return static_cast<std::int64_t>(word ^ (Word{1} << 63U));
}

/// The values that a site has had. All zeros is none, and every field only grows.
struct Screen {
  /// `biased(max)` and `~biased(min)`.
  Word highest;
  Word lowest;
  /// The bits that have been 1, and those that have been 0.
  Word ones;
  Word zeros;
  Bits256 bloom;
  Bits256 classes;
};

/// What the runtime does at a site.
enum class SiteUse : std::uint8_t {
  Mark,
  Step,
  /// Of two steps in a row, the one that the value, 0 or 1, chooses.
  Fork,
  Value,
  /// The value is the bits of a double, and counts as the integer that has the same order.
  Real,
};

/// One per translation unit, writable. A constructor of priority 1 registers it.
struct TraceRecord {
  std::uint32_t version;
  std::uint32_t sites;
  /// Zero at first. The runtime puts the id of site 0 here, and the `kWants…` that apply.
  std::uint32_t firstSite;
  std::uint8_t wants;
  /// Whether it is of a `--tacit-paths` build.
  std::uint8_t isLight;
  /// `stableHash` of the description, which is `model::encode(SiteTable)`.
  std::uint64_t hash;
  std::uint64_t descriptionBytes;
  const char* description;
  const SiteUse* uses;
};
static_assert(sizeof(TraceRecord) == 48);

struct TraceModule {
  /// Set once the rest is written.
  std::atomic<std::uint32_t> ready;
  std::uint32_t firstSite;
  std::uint32_t isLight;
  std::uint64_t hash;
  std::uint64_t textOffset;
  std::uint64_t textBytes;
};

struct TraceEntry {
  /// The thread's history before it.
  Word history;
  /// For a step the history after it, and else the value.
  Word value;
  /// 1 + the site's id, written last.
  std::atomic<std::uint32_t> site;
};

inline constexpr std::uint32_t kLastSteps = 64;

/// On a page of its own, so that a forked child can put another at the same address.
struct alignas(65536) TraceThread {
  Word history;
  std::uint32_t process;
  /// Whether its process ran its destructors, which one that is killed or aborts does not.
  std::uint32_t exited;
  /// The ids of its last steps, in a ring. A `--tacit-paths` build keeps only `history`.
  std::uint64_t steps;
  std::array<std::uint32_t, kLastSteps> last;
};

inline constexpr std::uint32_t kTraceModules = 16384;
inline constexpr std::uint32_t kTraceThreads = 256;
inline constexpr std::uint32_t kTraceSites = 1U << 21U;
inline constexpr std::uint32_t kTraceEntries = 1U << 21U;
inline constexpr std::size_t kTraceTextBytes = std::size_t{64} << 20U;

/// Large, but sparse. The counters go on rising when there is no more room.
struct TraceArena {
  std::uint32_t version;
  /// Tells a process that started too late that the path now leads to another run's arena.
  std::uint32_t nonce;
  std::atomic<std::uint32_t> lostModules;
  std::atomic<std::uint32_t> moduleCount;
  std::atomic<std::uint32_t> threadCount;
  std::atomic<std::uint64_t> siteCount;
  std::atomic<std::uint64_t> entryCount;
  std::atomic<std::uint64_t> textBytes;

  std::array<TraceModule, kTraceModules> modules;
  std::array<TraceThread, kTraceThreads> threads;
  std::array<TraceEntry, kTraceEntries> entries;
  std::array<Screen, kTraceSites> screens;
  std::array<char, kTraceTextBytes> text;
};

} // namespace tacit::wire

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): no program's names
// clash.
#pragma GCC visibility push(default)
extern "C" {

void __tacit_trace_register(tacit::wire::TraceRecord* module);

/// Passes `count` sites in a row, each with a value. Only for a module whose `wants` is not zero.
void __tacit_trace(const tacit::wire::TraceRecord* module, std::uint32_t site, std::uint32_t count,
                   const tacit::wire::Word* values);

// A `--tacit-paths` build has, in each program and shared library, a cache of `1 << kSeenBits`
// words and a thread-local `cursor`, which at first points to `kNoHistory`. A step is
//
//   history = nextHistory(*cursor, code);
//   if (seen[seenIndex(history)] == history) *cursor = history;
//   else __tacit_trace_step(&module, site, history, seen, &cursor);
void __tacit_trace_step(const tacit::wire::TraceRecord* module, std::uint32_t site,
                        tacit::wire::Word history, tacit::wire::Word* seen,
                        tacit::wire::Word** cursor);
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
