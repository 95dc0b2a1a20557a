#include "base/integer.h"

#include <algorithm>

namespace tacit {

std::string toString(Int value) {
  UInt rest = value < 0 ? -static_cast<UInt>(value) : static_cast<UInt>(value);
  std::string digits;
  do {
    digits += static_cast<char>('0' + static_cast<int>(rest % 10));
    rest /= 10;
  } while (rest != 0);
  if (value < 0) digits += '-';
  std::ranges::reverse(digits);
  return digits;
}

} // namespace tacit
