// Takes rows straight to the batches of their groups. Nearly every row goes this way.
#pragma once

#include "summary/sequence_observer.h"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

namespace tacit::summary {

/// Copying a row reads and writes up to this many words past it.
inline constexpr std::size_t kCopySlack = 16;

/// Reads the word once, since the program may still be writing to it.
inline Word readOnce(const Word& word) { return __atomic_load_n(&word, __ATOMIC_RELAXED); }

/// The end of a batch at which rows are added.
struct Intake {
  Word* next = nullptr;
  /// How many more rows fit, with `kCopySlack` words to spare.
  std::uint32_t room = 0;
  /// From one row to the next: a multiple of `kStrideUnit`.
  std::uint32_t stride = 0;

  Word* claimRow() {
    --room;
    return std::exchange(next, next + stride);
  }
};

/// Knows a row by its header and a key of one word. Whatever passed the checks once passes again,
/// since those two hold the point, the length and the path.
class Shortcuts {
public:
  struct alignas(32) Entry {
    /// No row has this kind.
    Word kind = ~Word{0};
    Word key = 0;
    Intake* intake = nullptr;
    /// Null if the rows have no tails that matter.
    SequenceObserver* tails = nullptr;
  };

  struct Progress {
    /// The first row that was not taken, or the end.
    const Word* next = nullptr;
    std::size_t rows = 0;
    /// Not null if all that the next row needs is room there.
    Intake* full = nullptr;
  };

  Shortcuts();

  /// For a sound row that has just gone the long way. It may take the place of another.
  void add(Word header, Word key, Intake& intake, SequenceObserver* tails) {
    entries_[indexOf(kindOf(header), key)] = {kindOf(header), key, &intake, tails};
  }
  void clear() { std::ranges::fill(entries_, Entry()); }

  /// Takes rows until one needs more than a copy.
  Progress take(std::span<const Word> rows) const { return take_(entries_.data(), rows); }

  /// The header without the depth.
  static Word kindOf(Word header) { return header & ~(Word{0xffff} << 40U); }
  static std::size_t indexOf(Word kind, Word key) {
    return ((kind * kFinalWeight) + (key * 0x9e3779b97f4a7c15ULL)) >> (64 - kIndexBits);
  }

private:
  static constexpr unsigned kIndexBits = 13;

  std::vector<Entry> entries_ = std::vector<Entry>(std::size_t{1} << kIndexBits);
  /// In the widest instructions that the machine has.
  Progress (*take_)(const Entry* entries, std::span<const Word> rows);
};

} // namespace tacit::summary
