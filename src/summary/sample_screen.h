// Finds the few rows of a batch that could become samples.
#pragma once

#include "summary/kernels.h"
#include "summary/screen_plan.h"

#include <array>
#include <vector>

namespace tacit::summary {

/// Whether a row with this key would get a place among the samples that have those.
bool isBetterSample(const SampleKey& key, std::span<const SampleKey> keys);

/// Works out `sampleKeyOf` for a whole batch, from the columns that vary.
class RowHasher {
public:
  RowHasher() = default;
  /// Good for rows that fit the plan, and have no null where the facts have had none.
  RowHasher(const Facts& facts, const ScreenPlan& plan);

  void hashIdentities(const Kernels& kernels, const BatchColumn* columns, BatchColumn& out) const;
  void hashAddresses(const Kernels& kernels, const BatchColumn* columns, BatchColumn& out) const;

private:
  SampleKey constant_;
  /// The numbers, the pointers that may be null, and the other pointers.
  std::vector<Weighted> terms_;
  std::uint32_t numbers_ = 0;
  std::uint32_t nullables_ = 0;
};

/// The keys of a group's samples at some moment. Samples only get better, so it stays safe to use.
class SampleIndex {
public:
  explicit SampleIndex(std::span<const SampleKey> keys);

  /// The rows whose identity is low enough for a sample.
  RowSet candidates(const Kernels& kernels, const BatchColumn& identities) const;

  struct Verdict {
    /// Those that the index cannot rule out as better samples.
    RowSet doubtful = 0;
    /// Those that are samples already.
    RowSet repeated = 0;
  };
  Verdict lookUp(RowSet rows, const BatchColumn& identities, const BatchColumn& addresses) const;

private:
  std::uint8_t slotOf(Word identity) const { return static_cast<std::uint8_t>(identity >> shift_); }
  bool fillSlots(std::size_t count);

  Word highestIdentity_;
  unsigned shift_ = 0;
  /// Each names the one key that could have an identity. One that has none names any.
  std::array<std::uint8_t, 256> slots_ = {};
  std::array<SampleKey, kMaxSamples> keys_ = {};
};

} // namespace tacit::summary
