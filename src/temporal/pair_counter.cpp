#include "temporal/pair_counter.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace tacit::temporal {
namespace {

constexpr std::size_t kLanes = 64;
constexpr std::size_t kTile = 512;
constexpr std::size_t kEventsAhead = 3;
constexpr std::uint16_t kRenewal = 1;
constexpr std::uint16_t kDoubling = 0x100;
static_assert(model::kMaxEventKinds < INT16_MAX / 2, "restarting a clock must leave it room");

[[gnu::always_inline]] inline void countOpening(const std::int16_t* __restrict stamps,
                                                std::uint8_t* __restrict counts,
                                                std::size_t width) {
  for (std::size_t i = 0; i < width; ++i) counts[i] += stamps[i] != 0 ? 1 : 0;
}

[[gnu::always_inline]] inline void countRepeat(const std::int16_t* __restrict stamps,
                                               std::uint16_t* __restrict counts, std::size_t width,
                                               std::int16_t last) {
  for (std::size_t i = 0; i < width; ++i) {
    const std::uint16_t ifSeen = stamps[i] > last ? kRenewal : kDoubling;
    counts[i] += stamps[i] != 0 ? ifSeen : std::uint16_t{0};
  }
}

/// The processor cannot guess whose counters come next.
[[gnu::always_inline]] inline void prefetchTile(const PairCounter::Deferred& event,
                                                std::size_t start, std::size_t lanes) {
  constexpr std::size_t kLineBytes = 64;
  const std::size_t size = event.last == 0 ? sizeof(std::uint8_t) : sizeof(std::uint16_t);
  for (std::size_t at = start * size; at < (start + lanes) * size; at += kLineBytes)
    __builtin_prefetch(static_cast<const char*>(event.counts) + at, 1);
}

/// Goes through the events once for each tile of causes, so that the counters in use fit the cache.
[[gnu::always_inline]] inline void replay(std::span<const PairCounter::Deferred> events,
                                          std::int16_t* stamps, std::size_t width) {
  for (std::size_t start = 0; start < width; start += kTile) {
    const std::size_t lanes = std::min(kTile, width - start);
    for (std::size_t index = 0; index < events.size(); ++index) {
      prefetchTile(events[std::min(index + kEventsAhead, events.size() - 1)], start, lanes);
      const auto& [kind, last, now, counts] = events[index];
      // Cleared meanwhile, so that the kind does not meet itself.
      const bool isInTile = kind - start < lanes;
      if (isInTile) stamps[kind] = 0;
      if (last == 0)
        countOpening(stamps + start, static_cast<std::uint8_t*>(counts) + start, lanes);
      else
        countRepeat(stamps + start, static_cast<std::uint16_t*>(counts) + start, lanes, last);
      if (isInTile) stamps[kind] = now;
    }
  }
}

/// Runs a loop that the compiler vectorises, with wider vectors if the processor has them.
template <auto Loop, typename... Arguments>
void vectorised(Arguments... arguments) {
#ifdef __x86_64__
  struct Wide {
    [[gnu::target("avx2")]] static void run(Arguments... all) { Loop(all...); }
  };
  if (__builtin_cpu_supports("avx2")) return Wide::run(arguments...);
#endif
  Loop(arguments...);
}

template <typename Count>
Count* withWidth(std::vector<Count>& counts, std::size_t width) {
  if (counts.size() < width) {
    counts.reserve(width);
    counts.resize(width);
  }
  return counts.data();
}

} // namespace

void PairCounter::Strand::stampRecent(std::size_t width) {
  stamps.assign(width, 0);
  for (clock = 0; !recent.empty(); recent.pop_back()) stamps[recent.back()] = ++clock;
}

void PairCounter::Strand::restartClock() {
  for (std::size_t kind = 0; kind < stamps.size(); ++kind)
    if (stamps[kind] != 0) recent.push_back(static_cast<KindId>(kind));
  std::ranges::sort(recent, std::greater{}, [&](KindId kind) { return stamps[kind]; });
  stampRecent(stamps.size());
}

void PairCounter::begin(std::uint32_t strand) {
  if (strands_.size() <= strand) strands_.resize(strand + 1);
  strands_[strand].recent.clear();
  ++table_.strands;
}

bool PairCounter::addToList(Strand& strand, KindId kind, Stage& stage) const {
  std::vector<KindId>& recent = strand.recent;
  const auto last = std::ranges::find(recent, kind);
  if (last != recent.end()) {
    std::uint16_t* repeats = withWidth(stage.repeats, width_);
    for (const KindId cause : std::span(recent.begin(), last)) repeats[cause] += kRenewal;
    for (const KindId cause : std::span(last + 1, recent.end())) repeats[cause] += kDoubling;
    std::shift_right(recent.begin(), last + 1, 1);
    recent.front() = kind;
    return false;
  }
  std::uint8_t* openings = withWidth(stage.openings, width_);
  for (const KindId cause : recent) ++openings[cause];
  recent.insert(recent.begin(), kind);
  // About where a pass over every kind becomes the quicker.
  if (recent.size() > 16 + (width_ / 24)) strand.stampRecent(width_);
  return true;
}

void PairCounter::end(std::uint32_t strand) {
  if (strands_[strand].stamps.empty()) return;
  countDeferred();
  strands_[strand].stamps = std::vector<std::int16_t>();
}

bool PairCounter::addToStamps(std::uint32_t number, KindId kind) {
  Strand& strand = strands_[number];
  if (number != deferring_ || strand.clock == INT16_MAX) countDeferred();
  if (strand.clock == INT16_MAX) strand.restartClock();
  deferring_ = number;
  const std::int16_t last = std::exchange(withWidth(strand.stamps, width_)[kind], ++strand.clock);
  deferred_.push_back({kind, last, strand.clock, nullptr});
  return last == 0;
}

void PairCounter::countDeferred() {
  if (deferred_.empty()) return;
  std::int16_t* stamps = withWidth(strands_[deferring_].stamps, width_);
  for (Deferred& event : std::views::reverse(deferred_)) {
    stamps[event.kind] = event.last;
    Stage& stage = stages_[event.kind];
    if (event.last == 0)
      event.counts = withWidth(stage.openings, width_);
    else
      event.counts = withWidth(stage.repeats, width_);
  }
  vectorised<replay>(std::span<const Deferred>(deferred_), stamps, width_);
  deferred_.clear();
}

/// Takes the nearly full with it, or each of them would soon cut a batch short.
void PairCounter::flushFullStages(KindId full) {
  constexpr unsigned kNearlyFull = 192;
  countDeferred();
  flush(full);
  for (std::size_t kind = 0; width_ > kTile && kind < stages_.size(); ++kind)
    if (stages_[kind].events >= kNearlyFull) flush(static_cast<KindId>(kind));
}

void PairCounter::add(std::uint32_t strand, KindId kind) {
  if (stages_.size() <= kind) {
    stages_.resize(kind + 1);
    table_.kinds.resize(kind + 1);
    width_ = (kind / kLanes + 1) * kLanes;
  }
  Strand& own = strands_[strand];
  Stage& stage = stages_[kind];
  const bool opens = own.stamps.empty() ? addToList(own, kind, stage) : addToStamps(strand, kind);
  KindCounts& counts = table_.kinds[kind];
  ++counts.events;
  counts.strands += opens ? 1 : 0;
  if (++stage.events == UINT8_MAX) flushFullStages(kind);
}

void PairCounter::flush(KindId kind) {
  Stage& stage = stages_[kind];
  if (std::exchange(stage.events, 0) == 0) return;
  const std::uint8_t* openings = withWidth(stage.openings, width_);
  const std::uint16_t* repeats = withWidth(stage.repeats, width_);
  scratch_.resize(width_);
  std::size_t used = 0;
  for (std::size_t cause = 0; cause < width_; ++cause) {
    if (openings[cause] == 0 && repeats[cause] == 0) continue;
    scratch_[used++] = {.cause = cause,
                        .opening = openings[cause],
                        .renewed = UInt{repeats[cause]} % kDoubling,
                        .doubled = UInt{repeats[cause]} / kDoubling};
  }
  table_.kinds[kind].addMeetings(std::span(scratch_).first(used));
  std::ranges::fill(stage.openings, 0);
  std::ranges::fill(stage.repeats, 0);
}

void PairCounter::flush() {
  countDeferred();
  for (std::size_t kind = 0; kind < stages_.size(); ++kind) flush(static_cast<KindId>(kind));
}

} // namespace tacit::temporal
