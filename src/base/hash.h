#pragma once

#include <cstdint>
#include <string_view>

namespace tacit {

/// The same on every machine and in every release: stored files depend on it.
std::uint64_t stableHash(std::string_view bytes);

constexpr std::uint64_t mixHash(std::uint64_t seed, std::uint64_t value) {
  const std::uint64_t mixed = (seed ^ (seed >> 29U) ^ value) * 0x9e3779b97f4a7c15ULL;
  return mixed ^ (mixed >> 32U);
}

} // namespace tacit
