// Reads the program's memory through pointers that may lead anywhere.
#include "runtime/frees.h"
#include "runtime/machine.h"
#include "runtime/signals.h"

#include <bit>
#include <span>

namespace tacit::runtime {
namespace {

constexpr std::uintptr_t kSmallestPage = 4096;

/// For a value so near the end of its page that a whole word would reach into the next.
[[gnu::noinline, gnu::cold]] bool tryLoadBits(std::uintptr_t address, unsigned bits, Word& value) {
  value = 0;
  for (unsigned at = 0; at < bits; at += 8) {
    Word byte = 0;
    if (!tryLoadByte(address + (at / 8), byte)) return false;
    value |= byte << at;
  }
  return true;
}

/// By integer steps: converting a signalling NaN would raise a flag that the program can see.
Word widenFloat(std::uint32_t bits) {
  const Word sign = Word{bits >> 31U} << 63U;
  const Word exponent = (bits >> 23U) & 0xffU;
  const Word fraction = bits & 0x7fffffU;
  if (exponent == 0xff) return sign | (Word{0x7ff} << 52U) | (fraction << 29U);
  if (exponent != 0) return sign | ((exponent + 1023 - 127) << 52U) | (fraction << 29U);
  if (fraction == 0) return sign;
  const Word top = std::bit_width(fraction) - 1;
  return sign | ((top + 1023 - 149) << 52U) | ((fraction ^ (Word{1} << top)) << (52 - top));
}

/// `Shape` is a `Field` or a `Patch`.
template <class Shape>
[[gnu::always_inline]] inline bool tryRead(std::uintptr_t address, Shape shape, Word& out) {
  const unsigned end = shape.shift + shape.bits;
  Word raw = 0;
  if (address % kSmallestPage <= kSmallestPage - sizeof(Word)) [[likely]] {
    if (!tryLoadWord(address, raw)) return false;
  } else if (!tryLoadBits(address, end, out)) {
    return false;
  } else {
    raw = out;
  }
  raw <<= 64 - end;
  const unsigned spare = 64 - shape.bits;
  out =
      shape.scalar == wire::Scalar::Signed ? static_cast<std::int64_t>(raw) >> spare : raw >> spare;
  if (shape.scalar == wire::Scalar::Float) [[unlikely]]
    out = widenFloat(static_cast<std::uint32_t>(out));
  return true;
}

bool tryReadFields(Word* out, std::uintptr_t root, std::span<const wire::Field> fields) {
  const FaultWindow window;
  for (const wire::Field field : fields)
    if (!tryRead(root + field.offset, field, *out++)) return false;
  return true;
}

} // namespace
} // namespace tacit::runtime

using namespace tacit::runtime;

std::uint64_t __tacit_snapshot(Word* out, const void* root, const tacit::wire::Field* fields,
                               std::uint32_t count, const Word* frame) {
  const auto address = reinterpret_cast<std::uintptr_t>(root);
  // Null is common, and a fault costs as much as a thousand loads.
  const bool gone =
      address < kSmallestPage ||
      (frame != nullptr && anyFreedSince(*frameOf(frame)) && freedSince(*frameOf(frame), address));
  if (!gone && tryReadFields(out, address, {fields, count})) [[likely]]
    return 0;
  for (Word& word : std::span(out, count)) word = 0;
  return 1;
}

void __tacit_reread(const Word* frame, Word* row, const tacit::wire::Patch* patches,
                    std::uint32_t count) {
  // Other threads write to the frame of a call that is not recorded, and so to its patches.
  if (frameOf(frame)->words == 0) return;
  const bool anyFreed = anyFreedSince(*frameOf(frame));
  const FaultWindow window;
  for (const tacit::wire::Patch patch : std::span(patches, count)) {
    Word& column = row[patch.column];
    if (!(anyFreed && freedSince(*frameOf(frame), column)) && tryRead(column, patch, column))
      continue;
    column = 0;
    row[1 + (patch.absentBit / 64)] |= Word{1} << (patch.absentBit % 64);
  }
}
