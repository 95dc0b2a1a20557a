// The elements of one sequence, as the latest row has them.
#pragma once

#include "summary/kernels.h"
#include "summary/sequence_facts.h"

#include <array>
#include <span>

namespace tacit::summary {

/// Bit `k` stands for element `k`.
using Positions = std::uint64_t;

constexpr Positions firstPositions(std::size_t count) {
  return count == 0 ? 0 : ~Positions{0} >> (wire::kMaxSequenceLength - count);
}

class SequenceReading {
public:
  /// `sequence` outlives the reading.
  explicit SequenceReading(const model::Sequence& sequence);

  /// How many words of a tail so many elements take.
  std::size_t wordsFor(std::size_t length) const {
    return ((length * sequence_->width) + sizeof(Word) - 1) / sizeof(Word);
  }

  /// Takes `length` elements, which are not too many, and adds them to `content` if they differ
  /// from the last ones. A loop's rows mostly repeat them.
  void read(const Word* packed, std::size_t length, ContentFacts& content);

  /// Changes whenever the elements do, and is zero before the first are read.
  std::uint64_t version() const { return version_; }
  std::size_t length() const { return length_; }
  bool hasNan() const { return hasNan_; }
  Int operator[](std::size_t position) const { return keys_[position] + bias_; }
  /// Of at least one element.
  Int min() const { return minKey_ + bias_; }
  Int max() const { return maxKey_ + bias_; }

  /// The elements less `bias`, which makes them fit. `kOrderSlack` more can be read.
  const std::int64_t* keys() const { return keys_.data(); }
  Int bias() const { return bias_; }

private:
  /// Gives the hash that `ContentFacts` counts.
  template <typename Element>
  std::uint64_t unpack();
  std::uint64_t unpackByType();
  void noteFewItems(ContentFacts& content) const;

  const model::Sequence* sequence_;
  std::uint64_t version_ = 0;
  std::size_t length_ = 0;
  Int bias_;
  std::int64_t minKey_ = 0;
  std::int64_t maxKey_ = 0;
  bool hasNan_ = false;
  std::array<Word, wire::kMaxSequenceLength> packed_ = {};
  std::array<std::int64_t, wire::kMaxSequenceLength + kOrderSlack> keys_ = {};
};

} // namespace tacit::summary
