#pragma once

#include <cstdint>
#include <string>

namespace tacit {

/// Wide enough for every recorded integer, signed or not, and for the difference of any two.
using Int = __int128;
using UInt = unsigned __int128;

inline constexpr Int kIntMax = static_cast<Int>(~UInt{0} >> 1U);
inline constexpr Int kIntMin = -kIntMax - 1;

constexpr Int magnitude(Int value) { return value < 0 ? -value : value; }

constexpr Int greatestCommonDivisor(Int a, Int b) {
  while (b != 0) {
    const Int rest = a % b;
    a = b;
    b = rest;
  }
  return magnitude(a);
}

std::string toString(Int value);

} // namespace tacit
