// Copies arrays, strings and lists out of the program's memory.
#include "runtime/guarded_read.h"
#include "runtime/signals.h"
#include "wire/sequence.h"

#include <algorithm>

namespace tacit::runtime {
namespace {

using wire::kAbsentSequence;
using wire::kMaxSequenceLength;
using wire::SequenceShape;

/// A loop over a long list or string would otherwise scan up to the cap on every iteration.
constexpr Word kPauseAfterFailure = 255;

wire::Field scalarOfBytes(Word bytes, wire::Scalar scalar = wire::Scalar::Unsigned) {
  return {0, 0, static_cast<std::uint8_t>(bytes * 8), scalar, 0};
}

Word copyArray(Word* out, std::uintptr_t first, Word length, SequenceShape shape) {
  // Floats are widened one by one; everything else is packed already.
  const Word step = shape.scalar == wire::Scalar::Float ? shape.bytes : sizeof(Word);
  const wire::Scalar scalar = step == sizeof(Word) ? wire::Scalar::Unsigned : wire::Scalar::Float;
  const Word bytes = length * shape.bytes;
  for (Word at = 0; at < bytes; at += step) {
    if (!tryRead(first + at, scalarOfBytes(std::min(step, bytes - at), scalar), *out++))
      return kAbsentSequence;
  }
  return length;
}

/// By words, which may reach past the string's end but not past its page.
Word copyStringWithinPage(Word* out, std::uintptr_t first) {
  constexpr Word kOnes = 0x0101010101010101;
  Word word = 0;
  for (Word at = 0; at <= kMaxSequenceLength && tryLoadWord(first + at, word); at += sizeof word) {
    const Word zeros = (word - kOnes) & ~word & (kOnes << 7U);
    const Word bytes = std::countr_zero(zeros) / 8;
    if (at + bytes > kMaxSequenceLength) break;
    if (bytes != 0) *out++ = word & (~Word{0} >> (64 - (8 * bytes)));
    if (zeros != 0) return at + bytes;
  }
  return kAbsentSequence;
}

Word copyString(Word* out, std::uintptr_t first, SequenceShape shape) {
  if ((first % kSmallestPage) + kMaxSequenceLength + sizeof(Word) <= kSmallestPage)
    return copyStringWithinPage(out, first);
  Word byte = 0;
  for (Word length = 0; length <= kMaxSequenceLength && tryLoadByte(first + length, byte); ++length)
    if (byte == 0) return copyArray(out, first, length, shape);
  return kAbsentSequence;
}

Word copyList(Word* out, Word node, SequenceShape shape, const Word* frame) {
  const wire::Field payload = scalarOfBytes(
      shape.bytes, shape.scalar == wire::Scalar::Float ? shape.scalar : wire::Scalar::Unsigned);
  Word length = 0;
  for (; node != 0; ++length) {
    Word element = node;
    if (length == kMaxSequenceLength || isGone(node, frame) ||
        (shape.kind == SequenceShape::Kind::List &&
         !tryRead(node + shape.field, payload, element)) ||
        !tryRead(node + shape.link, scalarOfBytes(sizeof(Word)), node))
      return kAbsentSequence;
    const Word bit = length * shape.width() * 8;
    out[bit / 64] = bit % 64 == 0 ? element : out[bit / 64] | (element << (bit % 64));
  }
  return length;
}

Word copySequence(Word* out, std::uintptr_t first, Word length, SequenceShape shape,
                  const Word* frame) {
  const bool isArray = shape.kind == SequenceShape::Kind::Array;
  if (isArray && length == 0) return 0;
  const FaultWindow window;
  if (shape.kind >= SequenceShape::Kind::List) return copyList(out, first, shape, frame);
  if (isGone(first, frame)) return kAbsentSequence;
  return isArray ? copyArray(out, first, length, shape) : copyString(out, first, shape);
}

} // namespace
} // namespace tacit::runtime

using namespace tacit::runtime;

Word __tacit_read_sequence(Word* stage, const void* first, Word length, Word shapeBits,
                           const Word* frame) {
  using namespace tacit::wire;
  const auto shape = std::bit_cast<SequenceShape>(shapeBits);
  const bool isArray = shape.kind == SequenceShape::Kind::Array;
  stage[kStageUsed] = 0;
  if (isArray && length > kMaxSequenceLength) return length;
  if (stage[kStagePause] != 0) {
    --stage[kStagePause];
    return kAbsentSequence;
  }
  const auto address = reinterpret_cast<std::uintptr_t>(first);
  length = copySequence(stage + kStageElements, address, length, shape, frame);
  if (length != kAbsentSequence)
    stage[kStageUsed] = ((length * shape.width()) + sizeof(Word) - 1) / sizeof(Word);
  else if (first != nullptr)
    stage[kStagePause] = kPauseAfterFailure;
  return length;
}

std::uint32_t __tacit_append_sequence(Word* row, std::uint32_t words, const Word* stage,
                                      std::uint32_t maxTailWords) {
  // The frame of a call that is not recorded holds rubbish.
  const auto used = static_cast<std::uint32_t>(
      std::min(Word{stage[tacit::wire::kStageUsed]}, Word{maxTailWords}));
  for (std::uint32_t i = 0; i < used; ++i) row[words + i] = stage[tacit::wire::kStageElements + i];
  return words + used;
}
