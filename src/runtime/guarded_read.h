// Reads one scalar from an address that may lead anywhere, while a `FaultWindow` is open.
#pragma once

#include "runtime/frees.h"
#include "runtime/machine.h"

#include <bit>

namespace tacit::runtime {

inline constexpr std::uintptr_t kSmallestPage = 4096;

/// By integer steps: converting a signalling NaN would raise a flag that the program can see.
inline Word widenFloat(std::uint32_t bits) {
  const Word sign = Word{bits >> 31U} << 63U;
  const Word exponent = (bits >> 23U) & 0xffU;
  const Word fraction = bits & 0x7fffffU;
  if (exponent == 0xff) return sign | (Word{0x7ff} << 52U) | (fraction << 29U);
  if (exponent != 0) return sign | ((exponent + 1023 - 127) << 52U) | (fraction << 29U);
  if (fraction == 0) return sign;
  const Word top = std::bit_width(fraction) - 1;
  return sign | ((top + 1023 - 149) << 52U) | ((fraction ^ (Word{1} << top)) << (52 - top));
}

/// `Shape` is a `Field` or a `Patch`. No load is wider than the value: that could cross into the
/// next page, and would stall on a value that the program has just stored.
template <class Shape>
[[gnu::always_inline]] inline bool tryRead(std::uintptr_t address, Shape shape, Word& out) {
  if (shape.bits == 64) return tryLoadWord(address, out);
  const bool isSigned = shape.scalar == wire::Scalar::Signed;
  Word raw = 0;
  if (shape.bits == 32 && shape.shift == 0) {
    if (!tryLoadHalfWord(address, raw)) return false;
    out = isSigned ? std::int64_t{static_cast<std::int32_t>(raw)} : raw;
    if (shape.scalar == wire::Scalar::Float) [[unlikely]]
      out = widenFloat(static_cast<std::uint32_t>(raw));
    return true;
  }
  if (shape.bits == 8 && shape.shift == 0) {
    if (!tryLoadByte(address, raw)) return false;
    out = isSigned && raw >= 0x80 ? raw - 0x100 : raw;
    return true;
  }
  const unsigned end = shape.shift + shape.bits;
  for (unsigned at = 0; at < end; at += 8) {
    Word byte = 0;
    if (!tryLoadByte(address + (at / 8), byte)) return false;
    raw |= byte << at;
  }
  raw <<= 64 - end;
  const unsigned spare = 64 - shape.bits;
  out = isSigned ? static_cast<std::int64_t>(raw) >> spare : raw >> spare;
  return true;
}

/// Whether a read at `address` is known to be in vain. `frame` is as for `__tacit_snapshot`.
[[gnu::always_inline]] inline bool isGone(std::uintptr_t address, const Word* frame) {
  // Null is common, and a fault costs as much as a thousand loads.
  return address < kSmallestPage || (frame != nullptr && anyFreedSince(*frameOf(frame)) &&
                                     freedSince(*frameOf(frame), address));
}

} // namespace tacit::runtime
