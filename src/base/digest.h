#pragma once

#include "base/hash.h"

#include <string>

namespace tacit {

/// The lowest hexadecimal digits of the text's `stableHash`, lowest first: a tag or an id.
inline std::string digestOf(std::string_view text, unsigned digits) {
  std::string digest;
  for (std::uint64_t rest = stableHash(text); digest.size() < digits; rest /= 16)
    digest += "0123456789abcdef"[rest % 16];
  return digest;
}

} // namespace tacit
