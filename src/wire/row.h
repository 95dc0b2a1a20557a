// A row is one call of a function or one iteration of a loop, as 64-bit words:
//
//   header | key words | fixed columns | path columns | tail
//
// The key holds the absence flags and then the outcome of each condition. It decides which path
// columns follow: those of the statements that ran, in order. Bit positions grow along every path,
// so clearing a key's high bits leaves the key of a prefix, whose columns are a prefix of the row.
//
// A word holds an integer extended by its type's sign, an address, or the bits of a double.
// An absent column holds zero. The tail holds the point's sequences in order, each packed at its
// element's width and padded to a word; one that is absent or too long takes no room.
//
// An unfinished row belongs to a call or iteration that never ended. It has the key, in which
// only the absence flags of entry columns count, and the fixed columns, of which only those read
// on entry count. It has no path columns and no tail.
#pragma once

#include <cstdint>

namespace tacit::wire {

using Word = std::uint64_t;

inline constexpr unsigned kMaxRowWords = 0xffff;
inline constexpr unsigned kMaxSequenceLength = 64;

struct RowHeader {
  /// The module's first point id plus the point's index in its module.
  Word point : 24;
  /// The length of the row, header included.
  Word words : 16;
  /// How many calls were open below this one on its thread, saturating. A loop has its
  /// function's depth. Callers end later, so the rows that follow give the call stack.
  Word depth : 16;
  Word unfinished : 1;
  Word reserved : 7;
};
static_assert(sizeof(RowHeader) == sizeof(Word));

} // namespace tacit::wire
