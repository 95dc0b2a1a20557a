#include "summary/field.h"

#include <utility>

namespace tacit::summary::field {
namespace {

constexpr std::int64_t kMaxInteger = std::int64_t{1} << 40U;
constexpr Int kMaxProduct = Int{1} << 34U;

/// Euclid's algorithm on the prime and a value. Always `remainder == factor * value` in the field.
struct Euclid {
  explicit Euclid(Residue value) : remainder(static_cast<std::int64_t>(value)) {}

  void step() {
    const std::int64_t quotient = lastRemainder / remainder;
    lastRemainder = std::exchange(remainder, lastRemainder - (quotient * remainder));
    lastFactor = std::exchange(factor, lastFactor - (quotient * factor));
  }

  std::int64_t remainder;
  std::int64_t factor = 1;
  std::int64_t lastRemainder = static_cast<std::int64_t>(kPrime);
  std::int64_t lastFactor = 0;
};

} // namespace

Residue inverse(Residue value) {
  Euclid euclid(value);
  while (euclid.remainder > 1) euclid.step();
  return of(euclid.factor);
}

std::optional<Fraction> simpleFraction(Residue value) {
  if (value == 0) return Fraction{};
  for (Euclid euclid(value); euclid.remainder != 0; euclid.step()) {
    const auto denominator = static_cast<std::int64_t>(magnitude(euclid.factor));
    if (denominator > kMaxProduct) break;
    if (denominator == 1 ? euclid.remainder <= kMaxInteger
                         : Int{euclid.remainder} * denominator <= kMaxProduct)
      return Fraction{euclid.factor < 0 ? -euclid.remainder : euclid.remainder, denominator};
  }
  return std::nullopt;
}

} // namespace tacit::summary::field
