// Highway compiles this file once for each instruction set.
#include "summary/kernels.h"

#include "summary/facts.h"

#include <algorithm>
#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "summary/kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tacit::summary::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// At most eight lanes, so that a mask fits a byte.
using Tag = hn::CappedTag<Word, 8>;
using SignedTag = hn::RebindToSigned<Tag>;
using Vector = hn::Vec<Tag>;
constexpr Word kTopBit = Word{1} << 63U;

HWY_INLINE Vector load(const BatchColumn& column, std::size_t row) {
  return hn::Load(Tag(), column.words + row);
}

HWY_INLINE Vector splat(Word word) { return hn::Set(Tag(), word); }

/// All ones where `a > b` with sign, which is the comparison that every target has.
HWY_INLINE Vector greater(Vector a, Vector b) {
  const SignedTag tag;
  return hn::BitCast(Tag(), hn::VecFromMask(tag, hn::Gt(hn::BitCast(tag, a), hn::BitCast(tag, b))));
}

HWY_INLINE Vector equal(Vector a, Vector b) { return hn::VecFromMask(Tag(), hn::Eq(a, b)); }

/// Whether `test` is zero on every row.
template <typename Test>
HWY_INLINE bool isNowhere(const Test& test) {
  const Tag tag;
  Vector any = hn::Zero(tag);
  HWY_UNROLL(16)
  for (std::size_t row = 0; row < kBatchRows; row += hn::Lanes(tag)) any = hn::Or(any, test(row));
  return hn::AllTrue(tag, hn::Eq(any, hn::Zero(tag)));
}

/// The rows where `test` is not zero. There are seldom any, so the first pass only asks whether.
template <typename Test>
HWY_INLINE RowSet rowsWhere(const Test& test) {
  if (isNowhere(test)) return 0;
  const Tag tag;
  RowSet zeros = 0;
  for (std::size_t row = 0; row < kBatchRows; row += hn::Lanes(tag)) {
    std::uint8_t bits[8] = {};
    hn::StoreMaskBits(tag, hn::Eq(test(row), hn::Zero(tag)), bits);
    zeros |= RowSet{bits[0]} << row;
  }
  return ~zeros;
}

void transpose(const Word* rows, std::size_t stride, BatchColumn* columns) {
#if HWY_MAX_BYTES >= 32 && !HWY_HAVE_SCALABLE
  const hn::FixedTag<Word, kStrideUnit> tag;
  for (std::size_t row = 0; row < kBatchRows; row += kStrideUnit) {
    const Word* from = rows + (row * stride);
    BatchColumn* to = columns;
    for (const Word* end = from + stride; from != end; from += kStrideUnit, to += kStrideUnit) {
      const auto a = hn::Load(tag, from);
      const auto b = hn::Load(tag, from + stride);
      const auto c = hn::Load(tag, from + (2 * stride));
      const auto d = hn::Load(tag, from + (3 * stride));
      const auto evenAb = hn::InterleaveLower(tag, a, b);
      const auto oddAb = hn::InterleaveUpper(tag, a, b);
      const auto evenCd = hn::InterleaveLower(tag, c, d);
      const auto oddCd = hn::InterleaveUpper(tag, c, d);
      hn::Store(hn::ConcatLowerLower(tag, evenCd, evenAb), tag, to[0].words + row);
      hn::Store(hn::ConcatLowerLower(tag, oddCd, oddAb), tag, to[1].words + row);
      hn::Store(hn::ConcatUpperUpper(tag, evenCd, evenAb), tag, to[2].words + row);
      hn::Store(hn::ConcatUpperUpper(tag, oddCd, oddAb), tag, to[3].words + row);
    }
  }
#else
  for (std::size_t row = 0; row < kBatchRows; ++row)
    for (std::size_t column = 0; column < stride; ++column)
      columns[column].words[row] = rows[(row * stride) + column];
#endif
}

void orderFloats(BatchColumn& column) {
  constexpr Word kInfinity = 0x7ff0000000000000;
  const Tag tag;
  for (std::size_t row = 0; row < kBatchRows; row += hn::Lanes(tag)) {
    const Vector bits = load(column, row);
    const Vector size = hn::AndNot(splat(kTopBit), bits);
    const Vector negative = greater(hn::Zero(tag), bits);
    const Vector ordered = hn::Sub(hn::Xor(size, negative), negative);
    const auto isNan = hn::MaskFromVec(greater(size, splat(kInfinity)));
    hn::Store(hn::IfThenElse(isNan, splat(kOrderedNan), ordered), tag, column.words + row);
  }
}

void addWeighted(const BatchColumn& base, const BatchColumn& column, Word weight,
                 BatchColumn& out) {
  const Tag tag;
  const auto addEach = [&](const auto& combine) HWY_ATTR {
    HWY_UNROLL(8)
    for (std::size_t row = 0; row < kBatchRows; row += hn::Lanes(tag))
      hn::Store(combine(load(base, row), load(column, row)), tag, out.words + row);
  };
  if (weight == 1)
    addEach([](Vector sum, Vector v) HWY_ATTR { return hn::Add(sum, v); });
  else if (weight == UINT64_MAX)
    addEach([](Vector sum, Vector v) HWY_ATTR { return hn::Sub(sum, v); });
  else
    addEach([&](Vector sum, Vector v) HWY_ATTR { return hn::Add(sum, hn::Mul(v, splat(weight))); });
}

/// Adds `weight * stirred(word)` to the sum that `totalOf(low, cross)` gives. Few targets multiply
/// whole words, so the products of halves are summed apart and joined once.
HWY_INLINE void addStirred(Vector word, Word weight, Vector& low, [[maybe_unused]] Vector& cross) {
  const Vector stirred = hn::Xor(word, hn::ShiftRight<32>(word));
#if HWY_TARGET == HWY_SCALAR
  low = hn::Add(low, hn::Mul(stirred, splat(weight)));
#else
  const hn::Repartition<std::uint32_t, Tag> halves;
  const auto parts = hn::BitCast(halves, stirred);
  low = hn::Add(low, hn::MulEven(parts, hn::BitCast(halves, splat(weight))));
  cross = hn::BitCast(Tag(),
                      hn::Add(hn::BitCast(halves, cross),
                              hn::Mul(parts, hn::BitCast(halves, splat(std::rotl(weight, 32))))));
#endif
}

HWY_INLINE Vector totalOf(Vector low, Vector cross) {
  const Vector sumOfHalves = hn::Add(cross, hn::ShiftRight<32>(cross));
  return hn::Add(low, hn::ShiftLeft<32>(sumOfHalves));
}

void hash(const BatchColumn* columns, const HashTerms& terms, BatchColumn& out) {
  const Tag tag;
  const std::size_t lanes = hn::Lanes(tag);
  const Vector zero = hn::Zero(tag);
  // Four vectors at a time stay in registers through all the terms. They cannot be in an array.
  for (std::size_t row = 0; row < kBatchRows; row += 4 * lanes) {
    // NOLINTBEGIN(readability-isolate-declaration)
    Vector low0 = splat(terms.constant), low1 = low0, low2 = low0, low3 = low0;
    Vector cross0 = zero, cross1 = zero, cross2 = zero, cross3 = zero;
    // NOLINTEND(readability-isolate-declaration)
    const auto forEach = [&](const auto& step) HWY_ATTR {
      step(row, low0, cross0);
      step(row + lanes, low1, cross1);
      step(row + (2 * lanes), low2, cross2);
      step(row + (3 * lanes), low3, cross3);
    };
    for (const Weighted term : terms.stirred)
      forEach([&](std::size_t at, Vector& low, Vector& cross) HWY_ATTR {
        addStirred(load(columns[term.column], at), term.weight, low, cross);
      });
    for (const Weighted term : terms.nonZero)
      forEach([&](std::size_t at, Vector& low, Vector& /*cross*/) HWY_ATTR {
        const Vector isZero = equal(load(columns[term.column], at), zero);
        low = hn::Add(low, hn::AndNot(isZero, splat(term.weight)));
      });
    if (terms.isFinal)
      forEach([&](std::size_t /*at*/, Vector& low, Vector& cross) HWY_ATTR {
        const Vector sum = totalOf(low, cross);
        low = cross = zero;
        addStirred(sum, kFinalWeight, low, cross);
      });
    forEach([&](std::size_t at, Vector& low, Vector& cross)
                HWY_ATTR { hn::Store(totalOf(low, cross), tag, out.words + at); });
  }
}

RowSet outside(const BatchColumn& left, const BatchColumn& right, Word low, Word span) {
  const Vector shift = splat(low ^ kTopBit);
  const Vector limit = splat(span ^ kTopBit);
  return rowsWhere([&](std::size_t row) HWY_ATTR {
    return greater(hn::Sub(hn::Sub(load(left, row), load(right, row)), shift), limit);
  });
}

/// Whether `valueAt` each row is from `bound.low` to `bound.span` above it.
template <typename ValueAt>
HWY_INLINE bool isWithin(const Bound& bound, const ValueAt& valueAt) {
  if (bound.span == 0) {
    const Vector only = splat(bound.low);
    return isNowhere([&](std::size_t row) HWY_ATTR { return hn::Xor(valueAt(row), only); });
  }
  // Downwards from the top, which lets the subtraction do the load.
  const Vector top = splat((bound.low + bound.span) ^ kTopBit);
  const Vector limit = splat(bound.span ^ kTopBit);
  return isNowhere([&](std::size_t row)
                       HWY_ATTR { return greater(hn::Sub(top, valueAt(row)), limit); });
}

std::size_t boundsKept(const BatchColumn* columns, const Bound* bounds, std::size_t count) {
  for (std::size_t index = 0; index < count; ++index) {
    const Bound& bound = bounds[index];
    const BatchColumn& left = columns[bound.left];
    const BatchColumn& right = columns[bound.right];
    const auto alone = [&](std::size_t row) HWY_ATTR { return load(left, row); };
    const auto difference = [&](std::size_t row)
                                HWY_ATTR { return hn::Sub(load(left, row), load(right, row)); };
    if (!(bound.right == kZeroColumn ? isWithin(bound, alone) : isWithin(bound, difference)))
      return index;
  }
  return count;
}

RowSet less(const BatchColumn& left, const BatchColumn& right) {
  return rowsWhere([&](std::size_t row)
                       HWY_ATTR { return greater(load(right, row), load(left, row)); });
}

/// A fixed count keeps the values in registers. The last one is repeated to fill it.
template <std::size_t Most>
RowSet notAmongAtMost(const BatchColumn& column, const Word* values, std::size_t count) {
  std::array<Word, Most> filled = {};
  for (std::size_t i = 0; i < Most; ++i) filled[i] = values[std::min(i, count - 1)];
  return rowsWhere([&](std::size_t row) HWY_ATTR {
    Vector found = hn::Zero(Tag());
    for (const Word value : filled) found = hn::Or(found, equal(load(column, row), splat(value)));
    return hn::Not(found);
  });
}

RowSet notAmong(const BatchColumn& column, const Word* values, std::size_t count) {
  return count <= 2   ? notAmongAtMost<2>(column, values, count)
         : count <= 4 ? notAmongAtMost<4>(column, values, count)
                      : notAmongAtMost<kMaxValues>(column, values, count);
}

RowSet notMultiple(const BatchColumn& column, Word low, Word modulus) {
  const int twos = std::countr_zero(modulus);
  const Word odd = modulus >> static_cast<unsigned>(twos);
  const Vector lowBits = splat((Word{1} << static_cast<unsigned>(twos)) - 1);
  const Vector start = splat(low);
  if (odd == 1)
    return rowsWhere([&](std::size_t row)
                         HWY_ATTR { return hn::And(hn::Sub(load(column, row), start), lowBits); });
  // Times the inverse of an odd number, exactly its multiples give a quotient that fits.
  Word inverse = odd;
  for (int step = 0; step < 5; ++step) inverse *= 2 - (odd * inverse);
  const Vector limit = splat((UINT64_MAX / odd) ^ kTopBit);
  return rowsWhere([&](std::size_t row) HWY_ATTR {
    const Vector distance = hn::Sub(load(column, row), start);
    const Vector quotient = hn::Xor(hn::Mul(distance, splat(inverse)), splat(kTopBit));
    return hn::Or(hn::And(distance, lowBits), greater(quotient, limit));
  });
}

template <typename PartnersAt>
HWY_INLINE KeyOrders orderEach(const std::int64_t* keys, std::size_t count,
                               const PartnersAt& partnersAt) {
  const SignedTag tag;
  KeyOrders orders;
  for (std::size_t at = 0; at < count; at += hn::Lanes(tag)) {
    const auto own = hn::LoadU(tag, keys + at);
    const auto partners = partnersAt(at);
    std::uint8_t bits[8] = {};
    hn::StoreMaskBits(tag, hn::Lt(own, partners), bits);
    orders.less |= std::uint64_t{bits[0]} << at;
    hn::StoreMaskBits(tag, hn::Gt(own, partners), bits);
    orders.greater |= std::uint64_t{bits[0]} << at;
  }
  return orders;
}

KeyOrders orderWithKey(const std::int64_t* keys, std::int64_t other, std::size_t count) {
  return orderEach(keys, count,
                   [other](std::size_t) HWY_ATTR { return hn::Set(SignedTag(), other); });
}

KeyOrders orderWithKeys(const std::int64_t* keys, const std::int64_t* partners, std::size_t count) {
  return orderEach(keys, count, [partners](std::size_t at) HWY_ATTR {
    return hn::LoadU(SignedTag(), partners + at);
  });
}

const Kernels* kernelsOfTarget() {
  static constexpr Kernels kKernels = {transpose,   orderFloats,  addWeighted,  hash,
                                       outside,     boundsKept,   less,         notAmong,
                                       notMultiple, orderWithKey, orderWithKeys};
  return &kKernels;
}

} // namespace
} // namespace tacit::summary::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tacit::summary {

HWY_EXPORT(kernelsOfTarget);

const Kernels& chosenKernels() { return *HWY_DYNAMIC_DISPATCH(kernelsOfTarget)(); }

} // namespace tacit::summary
#endif
