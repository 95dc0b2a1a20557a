// The quick way through a batch: a flat list of the tests that tell whether its rows fit a group's
// facts, made once and used until they do not.
//
// A counter or an advancing pointer is news in every batch. So a range may stretch here without the
// facts being told, as long as nothing else about them could change. The row at each stretched end
// is kept as a witness, and the facts need only note those in the end.
#pragma once

#include "summary/kernels.h"
#include "summary/screen_plan.h"

#include <array>
#include <vector>

namespace tacit::summary {

class Watch {
public:
  /// Admits nothing.
  Watch() = default;
  /// `plan` is up to date.
  Watch(const Facts& facts, const ScreenPlan& plan);

  /// Starts to load the tests, which have mostly left the caches since the group's last batch.
  void prefetch() const;

  /// Whether a whole batch, as `rows` and as `columns`, brings no news but what the witnesses do.
  /// That leaves out the samples, equations, `extrema` and `otherPairs`. `columns[-1]` is zeros.
  bool admits(const Kernels& kernels, const Word* rows, const BatchColumn* columns);

  /// Those of floats, and those whose differences need more than a word.
  std::span<const std::uint32_t> otherPairs() const { return otherPairs_; }
  /// Those that no other test stands for.
  std::span<const Extremum> extrema() const { return extrema_; }
  /// Rows, one after the other.
  std::span<const Word> witnesses() const { return witnesses_; }

private:
  class Builder;
  static constexpr std::uint32_t kNoWitness = UINT32_MAX;

  /// How far a bound may stretch: to `span` above `low`.
  struct Leeway {
    Word low = 0;
    Word span = 0;
    /// Where the rows at its two ends are in `witnesses_`.
    std::array<std::uint32_t, 2> witnesses = {kNoWitness, kNoWitness};
  };

  struct FewValues {
    std::uint32_t column = 0;
    std::uint32_t count = 0;
    std::array<Word, kMaxValues> values = {};
  };

  /// The column of a bound stays a multiple of `modulus` away from `start`.
  struct Stride {
    std::uint32_t bound = 0;
    Word start = 0;
    Word modulus = 0;
  };

  /// Whether the bounds from `first` to `end`, which have leeways, hold or can be stretched.
  bool fit(const Kernels& kernels, std::size_t first, std::size_t end, const Word* rows,
           const BatchColumn* columns);
  /// False if the row is beyond the bound's leeway.
  bool stretch(std::size_t index, const Word* rows, const BatchColumn* columns, std::size_t row);

  std::size_t width_ = 0;
  bool isSet_ = false;
  /// Of constants, of followers, and against values that were never seen.
  std::vector<Bound> rigid_;
  /// Of the leaders, and then of their differences. Each has a leeway.
  std::vector<Bound> bounds_;
  std::size_t leaders_ = 0;
  std::vector<Leeway> leeways_;
  /// The bounds that have a witness, and so are likely to stretch again.
  std::vector<std::uint32_t> stretched_;
  std::vector<FewValues> fewValues_;
  std::vector<Stride> strides_;
  std::vector<std::uint32_t> otherPairs_;
  std::vector<Extremum> extrema_;
  std::vector<Word> witnesses_;
};

} // namespace tacit::summary
