// Arithmetic modulo a prime, in which polynomials of any size take one word.
#pragma once

#include "base/integer.h"

#include <cstdint>

namespace tacit::summary {

/// Kept in Montgomery form, so that a product needs no division.
class Modular {
public:
  /// Of no special shape, so that neither powers of two nor a program's own modulus wrap in step
  /// with it. Its 56 bits leave room to add up 256 products before reducing them.
  static constexpr std::uint64_t kPrime = 59027600417329913;

  /// A sum of at most `kMaxTerms` products.
  class Sum {
  public:
    static constexpr unsigned kMaxTerms = 256;
    void add(Modular a, Modular b) { total_ += UInt{a.scaled_} * b.scaled_; }
    Modular total() const { return reduce(total_); }

  private:
    UInt total_ = 0;
  };

  Modular() = default;
  /// The magnitude must fit a word.
  explicit Modular(Int value) {
    const Modular size = reduce(UInt{static_cast<std::uint64_t>(magnitude(value))} * kRadixSquared);
    *this = value < 0 ? -size : size;
  }

  /// From 0 to `kPrime - 1`.
  std::uint64_t value() const { return reduce(scaled_).scaled_; }
  bool isZero() const { return scaled_ == 0; }

  Modular inverse() const {
    Modular result(1);
    Modular square = *this;
    for (std::uint64_t exponent = kPrime - 2; exponent != 0; exponent >>= 1U) {
      if ((exponent & 1U) != 0) result = result * square;
      square = square * square;
    }
    return result;
  }

  Modular operator-() const { return wrapped(kPrime - scaled_); }
  friend Modular operator+(Modular a, Modular b) { return wrapped(a.scaled_ + b.scaled_); }
  friend Modular operator-(Modular a, Modular b) { return wrapped(a.scaled_ + kPrime - b.scaled_); }
  friend Modular operator*(Modular a, Modular b) { return reduce(UInt{a.scaled_} * b.scaled_); }
  friend bool operator==(Modular, Modular) = default;

private:
  static constexpr auto kRadix = static_cast<std::uint64_t>((UInt{1} << 64U) % kPrime);
  static constexpr auto kRadixSquared = static_cast<std::uint64_t>(UInt{kRadix} * kRadix % kPrime);
  /// `-1 / kPrime` modulo 2^64, by Newton's iteration.
  static constexpr std::uint64_t kNegatedInverse = [] {
    std::uint64_t inverse = kPrime;
    for (int step = 0; step < 5; ++step) inverse *= 2 - (kPrime * inverse);
    return 0 - inverse;
  }();

  static Modular wrapped(std::uint64_t belowTwicePrime) {
    Modular result;
    result.scaled_ = belowTwicePrime >= kPrime ? belowTwicePrime - kPrime : belowTwicePrime;
    return result;
  }
  static Modular reduce(UInt product) {
    const std::uint64_t multiple = static_cast<std::uint64_t>(product) * kNegatedInverse;
    return wrapped(static_cast<std::uint64_t>((product + (UInt{multiple} * kPrime)) >> 64U));
  }

  std::uint64_t scaled_ = 0;
};

} // namespace tacit::summary
