#include "temporal/pair_counter.h"

#include <algorithm>
#include <utility>

namespace tacit::temporal {
namespace {

constexpr std::size_t kLanes = 64;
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
  for (std::size_t i = 0; i < width; ++i)
    counts[i] += stamps[i] > last ? kRenewal : stamps[i] != 0 ? kDoubling : 0;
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

bool PairCounter::addToStamps(Strand& strand, KindId kind, Stage& stage) const {
  if (strand.clock == INT16_MAX) strand.restartClock();
  std::int16_t* stamps = withWidth(strand.stamps, width_);
  // Cleared meanwhile, so that the kind does not meet itself.
  const std::int16_t last = std::exchange(stamps[kind], 0);
  if (last == 0)
    vectorised<countOpening>(stamps, withWidth(stage.openings, width_), width_);
  else
    vectorised<countRepeat>(stamps, withWidth(stage.repeats, width_), width_, last);
  stamps[kind] = ++strand.clock;
  return last == 0;
}

void PairCounter::add(std::uint32_t strand, KindId kind) {
  if (stages_.size() <= kind) {
    stages_.resize(kind + 1);
    table_.kinds.resize(kind + 1);
    width_ = (kind / kLanes + 1) * kLanes;
  }
  Strand& own = strands_[strand];
  Stage& stage = stages_[kind];
  const bool opens =
      own.stamps.empty() ? addToList(own, kind, stage) : addToStamps(own, kind, stage);
  KindCounts& counts = table_.kinds[kind];
  ++counts.events;
  counts.strands += opens ? 1 : 0;
  if (++stage.events == UINT8_MAX) flush(kind);
}

void PairCounter::flush(KindId kind) {
  Stage& stage = stages_[kind];
  if (std::exchange(stage.events, 0) == 0) return;
  const std::uint8_t* openings = withWidth(stage.openings, width_);
  const std::uint16_t* repeats = withWidth(stage.repeats, width_);
  scratch_.clear();
  for (std::size_t cause = 0; cause < width_; ++cause) {
    if (openings[cause] == 0 && repeats[cause] == 0) continue;
    scratch_.push_back({.cause = cause,
                        .opening = openings[cause],
                        .renewed = UInt{repeats[cause]} % kDoubling,
                        .doubled = UInt{repeats[cause]} / kDoubling});
  }
  table_.kinds[kind].addMeetings(scratch_);
  std::ranges::fill(stage.openings, 0);
  std::ranges::fill(stage.repeats, 0);
}

void PairCounter::flush() {
  for (std::size_t kind = 0; kind < stages_.size(); ++kind) flush(static_cast<KindId>(kind));
}

} // namespace tacit::temporal
