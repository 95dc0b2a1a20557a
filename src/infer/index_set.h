#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <vector>

namespace tacit::infer {

/// A set of small numbers, such as the paths of one point.
class IndexSet {
public:
  void insert(std::size_t index) {
    words_.resize(std::max(words_.size(), (index / 64) + 1));
    words_[index / 64] |= std::uint64_t{1} << (index % 64);
  }
  void erase(std::size_t index) {
    IndexSet one;
    one.insert(index);
    *this = *this - one;
  }
  bool contains(std::size_t index) const { return ((word(index / 64) >> (index % 64)) & 1U) != 0; }
  bool empty() const { return words_.empty(); }
  bool within(const IndexSet& other) const { return (*this - other).empty(); }

  std::size_t size() const {
    std::size_t total = 0;
    for (const std::uint64_t bits : words_) total += std::popcount(bits);
    return total;
  }

  std::vector<std::size_t> list() const {
    std::vector<std::size_t> indices;
    for (std::size_t at = 0; at < words_.size(); ++at)
      for (std::uint64_t bits = words_[at]; bits != 0; bits &= bits - 1)
        indices.push_back((at * 64) + std::countr_zero(bits));
    return indices;
  }

  IndexSet operator|(const IndexSet& other) const { return combine(other, std::bit_or{}); }
  IndexSet operator&(const IndexSet& other) const { return combine(other, std::bit_and{}); }
  IndexSet operator-(const IndexSet& other) const {
    return combine(other, [](std::uint64_t a, std::uint64_t b) { return a & ~b; });
  }
  IndexSet& operator|=(const IndexSet& other) { return *this = *this | other; }
  friend auto operator<=>(const IndexSet&, const IndexSet&) = default;

private:
  std::uint64_t word(std::size_t at) const { return at < words_.size() ? words_[at] : 0; }

  template <typename Operation>
  IndexSet combine(const IndexSet& other, Operation operation) const {
    IndexSet result;
    result.words_.resize(std::max(words_.size(), other.words_.size()));
    for (std::size_t at = 0; at < result.words_.size(); ++at)
      result.words_[at] = operation(word(at), other.word(at));
    while (!result.words_.empty() && result.words_.back() == 0) result.words_.pop_back();
    return result;
  }

  /// The last is never zero, so equal sets have equal words.
  std::vector<std::uint64_t> words_;
};

} // namespace tacit::infer
