// Data that the profile stores without knowing its format. Each save adds one part to a section,
// and whoever reads them gets each part once, however the profiles were merged.
#pragma once

#include <cstdint>
#include <string>

namespace tacit::profile {

/// The kinds of data in a layer. Profiles store these numbers.
enum class Section : std::uint32_t {
  Description = 1,
  Values = 2,
  Order = 3,
  Paths = 4,
  Proofs = 5,
  Functions = 9
};

constexpr bool holdsParts(Section section) {
  return section == Section::Order || section == Section::Paths || section == Section::Proofs;
}

struct Part {
  Section section = Section::Order;
  /// That of the runs it came from, with which it is superseded.
  std::uint64_t build = 0;
  std::string bytes;
  /// Set when it is loaded: its layer's time, and the shard to name if it cannot be decoded.
  std::uint64_t learnedAt = 0;
  std::string source;
};

} // namespace tacit::profile
