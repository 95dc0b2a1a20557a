// The hashes that choose a group's sample rows. Each is a weighted sum over the columns, so that a
// batch pays nothing for a constant column or a copy. Profiles depend on these definitions.
#pragma once

#include "base/hash.h"
#include "base/integer.h"
#include "model/type.h"
#include "wire/row.h"

#include <compare>
#include <span>

namespace tacit::summary {

struct SampleKey {
  /// Of the row with each pointer reduced to whether it is null. One row is kept for each value.
  wire::Word identity = 0;
  /// Of the pointers. It chooses among rows with one identity.
  wire::Word addresses = 0;

  friend auto operator<=>(const SampleKey&, const SampleKey&) = default;
};

constexpr wire::Word columnWeight(std::size_t position) {
  return mixHash(mixHash(0x243f6a8885a308d3ULL, position), position) | 1U;
}

/// Brings the high half down, where a multiplication will not lose it.
constexpr wire::Word stirred(wire::Word word) { return word ^ (word >> 32U); }

/// The identity is the stirred sum times this, or evenly spaced rows would be sampled evenly.
inline constexpr wire::Word kFinalWeight = 0xd6e8feb86659fd93ULL;

/// Of a row's key. A key of one word is its own digest.
inline wire::Word digestOf(std::span<const wire::Word> key) {
  wire::Word digest = key[0];
  for (const wire::Word word : key.subspan(1)) digest = mixHash(digest * kFinalWeight, word);
  return digest;
}

/// `types[i]` is that of `row[i]`.
template <typename Types>
SampleKey sampleKeyOf(const Types& types, std::span<const Int> row) {
  SampleKey key;
  for (std::size_t i = 0; i < row.size(); ++i) {
    const auto word = static_cast<wire::Word>(row[i]);
    const wire::Word weight = columnWeight(i);
    if (types[i].isPointer()) {
      key.identity += word == 0 ? 0 : weight;
      key.addresses += stirred(word) * weight;
    } else {
      key.identity += stirred(word) * weight;
    }
  }
  key.identity = stirred(key.identity) * kFinalWeight;
  return key;
}

} // namespace tacit::summary
