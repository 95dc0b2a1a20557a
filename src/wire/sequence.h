// How probes get a sequence into a row's tail. The tail's place is not known until the row ends, so
// the elements are first read into a stage in the frame.
#pragma once

#include "wire/abi.h"

namespace tacit::wire {

struct SequenceShape {
  enum class Kind : std::uint8_t {
    Array,
    /// Ends at a zero byte.
    String,
    /// Ends at a null link.
    List,
    /// The same, with each node's address as its element.
    ListOfNodes,
  };

  Kind kind;
  /// Of an element in memory: 1, 2, 4 or 8.
  std::uint8_t bytes;
  Scalar scalar;
  std::uint8_t reserved;
  /// Offsets in a list's node.
  std::uint16_t link;
  std::uint16_t field;

  /// Of an element in the tail.
  constexpr unsigned width() const { return scalar == Scalar::Float ? sizeof(Word) : bytes; }
};
static_assert(sizeof(SequenceShape) == sizeof(Word));

/// A stage holds how many of its words are in use, how many reads are still to be passed over, a
/// word in which probes may keep the length, and then the elements. Probes clear the second on
/// entry to the function.
inline constexpr unsigned kStageUsed = 0;
inline constexpr unsigned kStagePause = 1;
inline constexpr unsigned kStageLength = 2;
inline constexpr unsigned kStageElements = 3;

constexpr unsigned maxTailWords(SequenceShape shape) {
  return kMaxSequenceLength * shape.width() / unsigned{sizeof(Word)};
}

inline constexpr Word kAbsentSequence = ~Word{0};

} // namespace tacit::wire

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): no program's names
// clash.
#pragma GCC visibility push(default)
extern "C" {

/// Fills `stage` from `first`, which may be any value, and returns the length. Only an array is
/// told its `length`, and one that is too long is not read. Returns `kAbsentSequence` if memory is
/// unreadable, or a string or list has no end within the cap. `shape` holds a `SequenceShape`, and
/// `frame` is as for `__tacit_snapshot`.
tacit::wire::Word __tacit_read_sequence(tacit::wire::Word* stage, const void* first,
                                        tacit::wire::Word length, tacit::wire::Word shape,
                                        const tacit::wire::Word* frame);

/// Puts the stage's elements after the `words` words of `row`, and returns the new length.
std::uint32_t __tacit_append_sequence(tacit::wire::Word* row, std::uint32_t words,
                                      const tacit::wire::Word* stage, std::uint32_t maxTailWords);
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
