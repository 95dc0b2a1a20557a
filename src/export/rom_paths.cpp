#include "export/rom_paths.h"

#include <algorithm>
#include <bit>

namespace tacit::exporting {
namespace {

PathKey withBits(PathKey key, std::uint32_t bit, model::Word value) {
  if (value != 0) key[bit / 64] |= value << (bit % 64);
  return key;
}

bool agreeUnder(const PathKey& mask, const PathKey& a, const PathKey& b) {
  for (std::size_t i = 0; i < mask.size(); ++i)
    if (((a[i] ^ b[i]) & mask[i]) != 0) return false;
  return true;
}

std::vector<std::uint32_t> bitsIn(const PathKey& mask) {
  std::vector<std::uint32_t> bits;
  for (std::uint32_t word = 0; word < mask.size(); ++word)
    for (model::Word rest = mask[word]; rest != 0; rest &= rest - 1)
      bits.push_back((word * 64) + std::countr_zero(rest));
  return bits;
}

} // namespace

std::optional<std::vector<PathKey>> allKeysOf(const model::Point& point, std::size_t limit) {
  const PathKey blank(point.keyWords);
  if (point.blocks.empty()) return std::vector<PathKey>{blank};
  std::vector<std::vector<PathKey>> arriving(point.blocks.size());
  arriving.front().push_back(blank);
  std::vector<PathKey> ended;
  for (std::size_t id = 0; id < point.blocks.size(); ++id) {
    const model::Block& block = point.blocks[id];
    std::vector<PathKey> keys = std::move(arriving[id]);
    for (const model::Statement& statement : block.statements) {
      const auto* select = std::get_if<model::Select>(&statement);
      if (keys.size() > limit) return std::nullopt;
      for (std::size_t i = select == nullptr ? 0 : keys.size(); i-- > 0;)
        keys.push_back(withBits(keys[i], select->bit, 1));
    }
    if (block.successors.empty()) ended.insert(ended.end(), keys.begin(), keys.end());
    if (keys.size() * block.successors.size() > limit || ended.size() > limit) return std::nullopt;
    for (std::size_t taken = 0; taken < block.successors.size(); ++taken)
      for (const PathKey& key : keys)
        arriving[block.successors[taken]].push_back(withBits(key, block.bit, taken));
  }
  return ended;
}

std::vector<std::uint32_t> keyBitsOf(const model::Block& block) {
  std::vector<std::uint32_t> bits;
  for (const model::Statement& statement : block.statements)
    if (const auto* select = std::get_if<model::Select>(&statement)) bits.push_back(select->bit);
  for (unsigned i = 0; i < block.width(); ++i) bits.push_back(block.bit + i);
  return bits;
}

std::vector<KeyPattern> patternsFor(std::span<const PathKey> keys,
                                    const std::set<std::size_t>& chosen) {
  PathKey used(keys.front().size());
  std::vector<const PathKey*> others;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    std::ranges::transform(used, keys[i], used.begin(), std::bit_or());
    if (!chosen.contains(i)) others.push_back(&keys[i]);
  }
  std::vector<std::uint32_t> latestFirst = bitsIn(used);
  std::ranges::reverse(latestFirst);

  std::vector<KeyPattern> patterns;
  for (std::set<std::size_t> left = chosen; !left.empty();) {
    const PathKey& key = keys[*left.begin()];
    PathKey mask = used;
    const auto matches = [&](const PathKey* other) { return agreeUnder(mask, key, *other); };
    for (const std::uint32_t bit : latestFirst) {
      mask[bit / 64] ^= model::Word{1} << (bit % 64);
      if (std::ranges::any_of(others, matches)) mask = withBits(mask, bit, 1);
    }
    std::erase_if(left, [&](std::size_t i) { return matches(&keys[i]); });
    KeyPattern& pattern = patterns.emplace_back();
    for (const std::uint32_t bit : bitsIn(mask)) pattern[bit] = model::keyBit(key, bit);
  }
  return patterns;
}

} // namespace tacit::exporting
