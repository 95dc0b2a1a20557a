#include "summary/sample_screen.h"

#include <algorithm>
#include <bit>

namespace tacit::summary {

bool isBetterSample(const SampleKey& key, std::span<const SampleKey> keys) {
  if (keys.size() == kMaxSamples && key >= keys.back()) return false;
  const auto place = std::ranges::lower_bound(keys, key.identity, {}, &SampleKey::identity);
  return place == keys.end() || place->identity != key.identity || key < *place;
}

RowHasher::RowHasher(const Facts& facts, const ScreenPlan& plan)
    : constant_(plan.constantKey), numbers_(static_cast<std::uint32_t>(plan.hashedNumbers.size())) {
  terms_.reserve(plan.hashedNumbers.size() + plan.hashedPointers.size());
  terms_.assign(plan.hashedNumbers.begin(), plan.hashedNumbers.end());
  for (const Weighted& pointer : plan.hashedPointers)
    if (facts.columns[pointer.column].zeroSeen) terms_.push_back(pointer);
  nullables_ = static_cast<std::uint32_t>(terms_.size()) - numbers_;
  for (const Weighted& pointer : plan.hashedPointers) {
    if (facts.columns[pointer.column].zeroSeen) continue;
    terms_.push_back(pointer);
    constant_.identity += pointer.weight;
  }
}

void RowHasher::hashIdentities(const Kernels& kernels, const BatchColumn* columns,
                               BatchColumn& out) const {
  const std::span terms(terms_);
  kernels.hash(columns,
               {.constant = constant_.identity,
                .stirred = terms.first(numbers_),
                .nonZero = terms.subspan(numbers_, nullables_),
                .isFinal = true},
               out);
}

void RowHasher::hashAddresses(const Kernels& kernels, const BatchColumn* columns,
                              BatchColumn& out) const {
  kernels.hash(columns,
               {.constant = constant_.addresses, .stirred = std::span(terms_).subspan(numbers_)},
               out);
}

SampleIndex::SampleIndex(std::span<const SampleKey> keys)
    : highestIdentity_(keys.size() < kMaxSamples ? UINT64_MAX : keys.back().identity) {
  std::ranges::copy(keys, keys_.begin());
  // If no shift keeps the keys apart, some rows are doubtful that need not be.
  constexpr unsigned kLastShift = 56;
  while (!fillSlots(keys.size()) && shift_ < kLastShift) ++shift_;
}

bool SampleIndex::fillSlots(std::size_t count) {
  for (std::size_t key = 0; key < count; ++key)
    slots_[slotOf(keys_[key].identity)] = static_cast<std::uint8_t>(key);
  for (std::size_t key = 0; key < count; ++key)
    if (slots_[slotOf(keys_[key].identity)] != key) return false;
  return true;
}

RowSet SampleIndex::candidates(const Kernels& kernels, const BatchColumn& identities) const {
  if (highestIdentity_ == UINT64_MAX) return ~RowSet{0};
  return kernels.outside(identities, kZeros, highestIdentity_ + 1,
                         UINT64_MAX - highestIdentity_ - 1);
}

SampleIndex::Verdict SampleIndex::lookUp(RowSet rows, const BatchColumn& identities,
                                         const BatchColumn& addresses) const {
  Verdict verdict;
  for (; rows != 0; rows &= rows - 1) {
    const int row = std::countr_zero(rows);
    const Word identity = identities.words[row];
    const SampleKey& key = keys_[slots_[slotOf(identity)]];
    if (key.identity != identity || addresses.words[row] < key.addresses) [[unlikely]]
      verdict.doubtful |= RowSet{1} << row;
    else
      verdict.repeated |= RowSet{addresses.words[row] == key.addresses} << row;
  }
  return verdict;
}

} // namespace tacit::summary
