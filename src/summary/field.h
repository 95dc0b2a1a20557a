// Arithmetic modulo a prime of 62 bits. The prime has no special form, since programs do compute
// with such primes as 2^61 - 1. Profiles store residues, so it never changes.
#pragma once

#include "base/integer.h"

#include <cstdint>
#include <optional>

namespace tacit::summary::field {

using Residue = std::uint64_t;

inline constexpr Residue kPrime = 0x3db3ea93c68deb5dULL;

constexpr Residue add(Residue a, Residue b) { return a + b >= kPrime ? a + b - kPrime : a + b; }
constexpr Residue subtract(Residue a, Residue b) { return a >= b ? a - b : a + kPrime - b; }

/// Barrett's reduction, for `value` below 2^124.
constexpr Residue reduce(UInt value) {
  constexpr auto kReciprocal = static_cast<std::uint64_t>((UInt{1} << 124U) / kPrime);
  const auto top = static_cast<std::uint64_t>(value >> 60U);
  const auto quotient = static_cast<std::uint64_t>((UInt{top} * kReciprocal) >> 64U);
  Residue rest = static_cast<std::uint64_t>(value) - (quotient * kPrime);
  if (rest >= 2 * kPrime) rest -= 2 * kPrime;
  return rest >= kPrime ? rest - kPrime : rest;
}

constexpr Residue multiply(Residue a, Residue b) { return reduce(UInt{a} * b); }

constexpr Residue of(Int value) {
  const UInt size = value < 0 ? -static_cast<UInt>(value) : static_cast<UInt>(value);
  const Residue rest = (size >> 124U) == 0 ? reduce(size) : static_cast<Residue>(size % kPrime);
  return value < 0 ? subtract(0, rest) : rest;
}

/// `value` is not zero.
Residue inverse(Residue value);

struct Fraction {
  std::int64_t numerator = 0;
  std::int64_t denominator = 1;
};

/// The fraction with this residue, if it is so simple that fewer than one residue in a million
/// would give one by chance.
std::optional<Fraction> simpleFraction(Residue value);

} // namespace tacit::summary::field
