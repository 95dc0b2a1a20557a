// Highway compiles this file once for each instruction set.
#include "summary/shortcuts.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "summary/shortcuts.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tacit::summary::HWY_NAMESPACE {
namespace {

constexpr std::size_t kLineWords = 8;

/// The word need not exist.
HWY_INLINE void prefetch(const Word* from, std::size_t ahead) {
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(from) +
                                                   (ahead * sizeof(Word))));
}

/// In long steps, so that most rows need no branch on their width.
HWY_INLINE void copyRow(const Word* from, Word* to, std::size_t words) {
  namespace hn = hwy::HWY_NAMESPACE;
  const hn::CappedTag<Word, kStrideUnit> tag;
  std::size_t at = 0;
  do {
    // The batches of all groups together are too large for the nearest caches.
    for (const std::size_t line : {2, 3}) prefetch(to, (2 * words) + at + (line * kLineWords));
    for (std::size_t part = 0; part < kCopySlack; part += hn::Lanes(tag))
      hn::Store(hn::LoadU(tag, from + at + part), tag, to + at + part);
    at += kCopySlack;
  } while (at < words);
}

Shortcuts::Progress takeByShortcuts(const Shortcuts::Entry* entries, std::span<const Word> rows) {
  constexpr std::size_t kValuesAt = 2;
  constexpr std::size_t kReadAhead = 48 * kLineWords;
  const Word* row = rows.data();
  if (rows.size() <= kValuesAt + kCopySlack) return {row};
  const Word* limit = row + (rows.size() - kCopySlack);
  for (std::size_t taken = 0;; ++taken) {
    const Word header = readOnce(row[0]);
    const Word key = readOnce(row[1]);
    const Word kind = Shortcuts::kindOf(header);
    const std::size_t words = std::bit_cast<wire::RowHeader>(header).words;
    const Shortcuts::Entry& entry = entries[Shortcuts::indexOf(kind, key)];
    if (entry.kind != kind || entry.key != key || words > static_cast<std::size_t>(limit - row))
        [[unlikely]]
      return {row, taken};
    Intake& intake = *entry.intake;
    if (intake.room == 0) [[unlikely]]
      return {row, taken, &intake};
    // The long way drops the shortcut of an observer that has become idle.
    if (entry.tails != nullptr &&
        (entry.tails->isIdle() || !entry.tails->add({row + kValuesAt, words - kValuesAt})))
      return {row, taken};
    for (const std::size_t line : {0, 1, 2}) prefetch(row, kReadAhead + (line * kLineWords));
    const std::size_t stride = intake.stride;
    Word* to = intake.claimRow();
    copyRow(row + kValuesAt, to, stride);
    row += words;
  }
}

auto takerOfTarget() -> decltype(&takeByShortcuts) { return takeByShortcuts; }

} // namespace
} // namespace tacit::summary::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tacit::summary {

HWY_EXPORT(takerOfTarget);

Shortcuts::Shortcuts() : take_(HWY_DYNAMIC_DISPATCH(takerOfTarget)()) {}

} // namespace tacit::summary
#endif
