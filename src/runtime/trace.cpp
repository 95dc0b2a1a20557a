// Logs the steps and values that are new to a run. All of it is safe in threads and in signal
// handlers: a race only logs something twice.
#include "runtime/trace_link.h"

namespace tacit::runtime {
namespace {

using wire::Word;

constexpr unsigned kEvictedBits = 20;
constexpr unsigned kEvictedProbes = 32;

/// The cache of an ordinary build, and the histories that any cache has had to drop.
constinit std::array<Word, std::size_t{1} << wire::kSeenBits> seenHistories{};
constinit std::array<Word, std::size_t{1} << kEvictedBits> evictedHistories{};

/// The cell that holds `history`, or else an empty one for it. Null if there is neither.
Word* evictedCell(Word history) {
  const Word start = (history * 0x9e3779b97f4a7c15U) >> (64 - kEvictedBits);
  for (unsigned probe = 0; probe < kEvictedProbes; ++probe) {
    Word& cell = evictedHistories[(start + probe) % evictedHistories.size()];
    if (cell == history || cell == 0) return &cell;
  }
  return nullptr;
}

void logEntry(std::uint32_t site, Word history, Word value) {
  const std::uint64_t index = traceArena->entryCount.fetch_add(1, std::memory_order_relaxed);
  if (index >= wire::kTraceEntries) return;
  wire::TraceEntry& entry = traceArena->entries[index];
  entry.history = history;
  entry.value = value;
  entry.site.store(site + 1, std::memory_order_release);
}

/// The entry comes first, so that whatever another thread logs after `after` follows it.
[[gnu::noinline]] void cacheHistory(std::uint32_t site, Word before, Word after, Word& cell) {
  const Word older = cell;
  const Word* known = older == 0 ? nullptr : evictedCell(after);
  if (known == nullptr || *known != after) logEntry(site, before, after);
  if (Word* room = older == 0 ? nullptr : evictedCell(older)) *room = older;
  cell = after;
}

void takeStep(std::uint32_t site) {
  const TraceCursor cursor = traceCursor;
  const Word before = *cursor.history;
  const Word after = wire::nextHistory(before, wire::stepCode(site));
  if (Word& cell = seenHistories[wire::seenIndex(after)]; cell != after)
    cacheHistory(site, before, after, cell);
  *cursor.history = after;
  if (cursor.shared != nullptr)
    cursor.shared->last[cursor.shared->steps++ % wire::kLastSteps] = site;
}

/// Says whether any was not set.
bool setBits(Word& word, Word bits) {
  if ((word & bits) == bits) return false;
  __atomic_fetch_or(&word, bits, __ATOMIC_RELAXED);
  return true;
}

bool setBit(wire::Bits256& bits, unsigned index) {
  return setBits(bits[index / 64], Word{1} << (index % 64));
}

void raiseTo(Word& word, Word value) {
  for (Word seen = word; seen < value;)
    if (__atomic_compare_exchange_n(&word, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
      return;
}

/// A new extreme alone is not logged, since a counter would have one each time.
void screenValue(std::uint32_t site, std::int64_t value, unsigned valueClass) {
  wire::Screen& screen = traceArena->screens[site];
  const auto bits = static_cast<Word>(value);
  raiseTo(screen.highest, wire::biased(value));
  raiseTo(screen.lowest, ~wire::biased(value));
  bool isNew = setBits(screen.ones, bits);
  isNew |= setBits(screen.zeros, ~bits);
  isNew |= setBit(screen.classes, valueClass);
  for (const unsigned bit : wire::bloomBitsOf(value)) isNew |= setBit(screen.bloom, bit);
  if (isNew) logEntry(site, *traceCursor.history, bits);
}

void screenInteger(std::uint32_t site, Word bits) {
  const auto value = static_cast<std::int64_t>(bits);
  screenValue(site, value, wire::classOf(value));
}

void screenReal(std::uint32_t site, Word bits) {
  const auto magnitude = static_cast<std::int64_t>(bits & ~(Word{1} << 63U));
  const std::int64_t order = (bits >> 63U) != 0 ? -magnitude : magnitude;
  screenValue(site, order, wire::classOfReal(order));
}

} // namespace
} // namespace tacit::runtime

void __tacit_trace(const tacit::wire::TraceRecord* module, std::uint32_t site, std::uint32_t count,
                   const tacit::wire::Word* values) {
  using namespace tacit::runtime;
  using tacit::wire::SiteUse;
  if (traceCursor.history == nullptr) attachTraceCursor();
  const bool wantsValues = (module->wants & tacit::wire::kWantsValues) != 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t id = module->firstSite + site + i;
    switch (module->uses[site + i]) {
    case SiteUse::Mark:
      if (setBits(traceArena->screens[id].ones, 1)) logEntry(id, *traceCursor.history, 0);
      break;
    case SiteUse::Step: takeStep(id); break;
    case SiteUse::Fork: takeStep(id + (values[i] & 1U)); break;
    case SiteUse::Value:
      if (wantsValues) screenInteger(id, values[i]);
      break;
    case SiteUse::Real:
      if (wantsValues) screenReal(id, values[i]);
      break;
    }
  }
}

void __tacit_trace_step(const tacit::wire::TraceRecord* module, std::uint32_t site,
                        tacit::wire::Word history, tacit::wire::Word* seen,
                        tacit::wire::Word** cursor) {
  using namespace tacit::runtime;
  namespace wire = tacit::wire;
  if (traceCursor.history == nullptr) attachTraceCursor();
  const Word before = *traceCursor.history;
  if (*cursor != traceCursor.history) {
    *cursor = traceCursor.history;
    history ^= wire::nextHistory(wire::kNoHistory, 0) ^ wire::nextHistory(before, 0);
  }
  Word& cell = seen[wire::seenIndex(history)];
  if (module->wants == 0)
    cell = history;
  else if (cell != history)
    cacheHistory(module->firstSite + site, before, history, cell);
  **cursor = history;
}
