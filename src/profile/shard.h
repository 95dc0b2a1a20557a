// A shard is a file of layers:
//
//   "TACITSHD" | checksum of all that follows: XXH3, 8 bytes, lowest first | version | layers
//   layers  = count, then for each layer: count of sections, then for each: tag, size, zstd frame
//
// Numbers are those of base/bytes.h. Every version starts in the same way up to its number, so
// damage is never taken for a newer format.
#pragma once

#include "profile/layer.h"

#include <string_view>
#include <vector>

namespace tacit::profile {

inline constexpr std::uint64_t kShardVersion = 1;

std::string encodeShard(std::span<const Layer> layers);

/// Throws `Error`, naming `path`, if the shard is damaged or of another version.
std::vector<Layer> decodeShard(std::string_view bytes, const std::string& path);

std::string compress(std::string_view bytes);
std::string decompress(std::string_view frame);

[[noreturn]] void throwDamaged(const std::string& path, const std::string& fault);

} // namespace tacit::profile
