#include "summary/sequence_reading.h"

#include "base/hash.h"
#include "summary/facts.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

namespace tacit::summary {

SequenceReading::SequenceReading(const model::Sequence& sequence) : sequence_(&sequence) {
  const model::Type& type = sequence.element;
  const bool isUnsignedWord =
      sequence.width == sizeof(Word) && !type.isFloat() && (!type.isSigned || type.isPointer());
  bias_ = isUnsignedWord ? Int{1} << 63U : 0;
}

void SequenceReading::read(const Word* packed, std::size_t length, ContentFacts& content) {
  Word difference = version_ == 0 || length != length_ ? 1 : 0;
  for (std::size_t i = 0, words = wordsFor(length); i < words; ++i) {
    const Word word = packed[i];
    difference |= std::exchange(packed_[i], word) ^ word;
  }
  if (difference == 0) return;
  ++version_;
  length_ = length;
  content.addHash(unpackByType());
  if (length != 0) {
    content.min = std::min(content.min, min());
    content.max = std::max(content.max, max());
  }
  if (!content.elements.many || !content.wholes.many) noteFewItems(content);
  if (hasNan_)
    content.merge({.min = kIntMin, .max = kIntMax, .elements{.many = true}, .wholes{.many = true}});
}

template <typename Element>
std::uint64_t SequenceReading::unpack() {
  const auto* bytes = reinterpret_cast<const char*>(packed_.data());
  const auto bias = static_cast<Word>(bias_);
  // Addresses change from run to run, so only their nullness may count as variety.
  const bool areAddresses = sequence_->element.isPointer();
  const std::size_t length = length_;
  std::uint64_t hash = mixHash(1, length);
  std::int64_t least = INT64_MAX;
  std::int64_t most = INT64_MIN;
  hasNan_ = false;
  for (std::size_t k = 0; k < length; ++k) {
    Element element = 0;
    std::memcpy(&element, bytes + (k * sizeof element), sizeof element);
    Word word = 0;
    if constexpr (std::is_floating_point_v<Element>) {
      hasNan_ |= std::isnan(element);
      word = std::isnan(element) ? 0 : static_cast<Word>(orderedFloat(element));
    } else {
      word = static_cast<Word>(Int{element});
    }
    const auto key = static_cast<std::int64_t>(word - bias);
    keys_[k] = key;
    least = std::min(least, key);
    most = std::max(most, key);
    hash = mixHash(hash, areAddresses ? Word{word != 0} : word);
  }
  minKey_ = least;
  maxKey_ = most;
  return hash;
}

std::uint64_t SequenceReading::unpackByType() {
  const bool isSigned = sequence_->element.isSigned;
  switch (sequence_->width) {
  case 1: return isSigned ? unpack<std::int8_t>() : unpack<std::uint8_t>();
  case 2: return isSigned ? unpack<std::int16_t>() : unpack<std::uint16_t>();
  case 4: return isSigned ? unpack<std::int32_t>() : unpack<std::uint32_t>();
  default: return sequence_->element.isFloat() ? unpack<double>() : unpack<Word>();
  }
}

void SequenceReading::noteFewItems(ContentFacts& content) const {
  for (std::size_t k = 0; k < length_ && !content.elements.many; ++k)
    if (k == 0 || keys_[k] != keys_[k - 1]) content.elements.add((*this)[k]);
  if (content.wholes.many) return;
  const auto isThis = [&](const std::vector<Int>& whole) {
    return std::ranges::equal(std::span(keys_).first(length_), whole, {},
                              [&](std::int64_t key) { return key + bias_; });
  };
  if (std::ranges::any_of(content.wholes.items, isThis)) return;
  std::vector<Int> whole(length_);
  for (std::size_t k = 0; k < length_; ++k) whole[k] = (*this)[k];
  content.wholes.add(whole);
}

} // namespace tacit::summary
