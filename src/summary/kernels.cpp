// Highway compiles this file once for each instruction set.
#include "summary/kernels.h"

#include "summary/facts.h"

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

/// The rows where `test` is not zero. There are seldom any, so the first pass only asks whether.
template <typename Test>
HWY_INLINE RowSet rowsWhere(const Test& test) {
  const Tag tag;
  Vector any = hn::Zero(tag);
  HWY_UNROLL(8)
  for (std::size_t row = 0; row < kBatchRows; row += hn::Lanes(tag)) any = hn::Or(any, test(row));
  if (hn::AllTrue(tag, hn::Eq(any, hn::Zero(tag)))) return 0;
  RowSet zeros = 0;
  for (std::size_t row = 0; row < kBatchRows; row += hn::Lanes(tag)) {
    std::uint8_t bits[8] = {};
    hn::StoreMaskBits(tag, hn::Eq(test(row), hn::Zero(tag)), bits);
    zeros |= RowSet{bits[0]} << row;
  }
  return ~zeros;
}

void copyRows(const RowCopy* copies, std::size_t count) {
  const Tag tag;
  for (const auto [from, to, words] : std::span(copies, count)) {
    // In long steps, so that most rows need no branch on their width.
    std::size_t at = 0;
    do {
      for (std::size_t part = 0; part < kCopySlack; part += hn::Lanes(tag))
        hn::StoreU(hn::LoadU(tag, from + at + part), tag, to + at + part);
      at += kCopySlack;
    } while (at < words);
  }
}

void transpose(const Word* rows, std::size_t width, BatchColumn* columns) {
#if HWY_MAX_BYTES >= 32 && !HWY_HAVE_SCALABLE
  const hn::FixedTag<Word, 4> tag;
  for (std::size_t column = 0; column < width; column += 4) {
    for (std::size_t row = 0; row < kBatchRows; row += 4) {
      const Word* from = rows + (row * width) + column;
      const auto a = hn::LoadU(tag, from);
      const auto b = hn::LoadU(tag, from + width);
      const auto c = hn::LoadU(tag, from + (2 * width));
      const auto d = hn::LoadU(tag, from + (3 * width));
      const auto evenAb = hn::InterleaveLower(tag, a, b);
      const auto oddAb = hn::InterleaveUpper(tag, a, b);
      const auto evenCd = hn::InterleaveLower(tag, c, d);
      const auto oddCd = hn::InterleaveUpper(tag, c, d);
      hn::Store(hn::ConcatLowerLower(tag, evenCd, evenAb), tag, columns[column].words + row);
      hn::Store(hn::ConcatLowerLower(tag, oddCd, oddAb), tag, columns[column + 1].words + row);
      hn::Store(hn::ConcatUpperUpper(tag, evenCd, evenAb), tag, columns[column + 2].words + row);
      hn::Store(hn::ConcatUpperUpper(tag, oddCd, oddAb), tag, columns[column + 3].words + row);
    }
  }
#else
  for (std::size_t column = 0; column < width; ++column)
    for (std::size_t row = 0; row < kBatchRows; ++row)
      columns[column].words[row] = rows[(row * width) + column];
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

void addWeighted(const BatchColumn& base, const BatchColumn& column, Summand summand, Word weight,
                 BatchColumn& out) {
  const Tag tag;
  const Vector factor = splat(weight);
  const auto addEach = [&](const auto& product) HWY_ATTR {
    HWY_UNROLL(4)
    for (std::size_t row = 0; row < kBatchRows; row += hn::Lanes(tag))
      hn::Store(hn::Add(load(base, row), product(load(column, row))), tag, out.words + row);
  };
  switch (summand) {
  case Summand::Plain: addEach([&](Vector v) HWY_ATTR { return hn::Mul(v, factor); }); break;
  case Summand::Stirred:
    addEach([&](Vector v) HWY_ATTR { return hn::Mul(hn::Xor(v, hn::ShiftRight<32>(v)), factor); });
    break;
  case Summand::NonZero:
    addEach([&](Vector v) HWY_ATTR { return hn::AndNot(equal(v, hn::Zero(tag)), factor); });
    break;
  }
}

RowSet outside(const BatchColumn& left, const BatchColumn& right, Word low, Word span) {
  const Vector shift = splat(low ^ kTopBit);
  const Vector limit = splat(span ^ kTopBit);
  return rowsWhere([&](std::size_t row) HWY_ATTR {
    return greater(hn::Sub(hn::Sub(load(left, row), load(right, row)), shift), limit);
  });
}

std::size_t boundsKept(const BatchColumn* columns, const Bound* bounds, std::size_t count) {
  const Tag tag;
  for (std::size_t index = 0; index < count; ++index) {
    const BatchColumn& left = columns[bounds[index].left];
    const BatchColumn& right = columns[bounds[index].right];
    const Vector shift = splat(bounds[index].low ^ kTopBit);
    const Vector limit = splat(bounds[index].span ^ kTopBit);
    Vector any = hn::Zero(tag);
    HWY_UNROLL(16)
    for (std::size_t row = 0; row < kBatchRows; row += hn::Lanes(tag))
      any = hn::Or(any, greater(hn::Sub(hn::Sub(load(left, row), shift), load(right, row)), limit));
    if (!hn::AllFalse(tag, hn::MaskFromVec(any))) return index;
  }
  return count;
}

RowSet less(const BatchColumn& left, const BatchColumn& right) {
  return rowsWhere([&](std::size_t row)
                       HWY_ATTR { return greater(load(right, row), load(left, row)); });
}

/// The rows that pass none of the tests `testFor(0)` to `testFor(count - 1)`, of which there is at
/// least one.
template <typename TestFor>
HWY_INLINE RowSet rowsPassingNone(std::size_t count, const TestFor& testFor) {
  const Tag tag;
  BatchColumn passed;
  const BatchColumn* earlier = &kZeros;
  for (std::size_t i = 0; i + 1 < count; ++i) {
    const auto test = testFor(i);
    HWY_UNROLL(4)
    for (std::size_t row = 0; row < kBatchRows; row += hn::Lanes(tag))
      hn::Store(hn::Or(load(*earlier, row), test(row)), tag, passed.words + row);
    earlier = &passed;
  }
  const auto test = testFor(count - 1);
  return rowsWhere([&](std::size_t row)
                       HWY_ATTR { return hn::Not(hn::Or(load(*earlier, row), test(row))); });
}

RowSet notAmong(const BatchColumn& column, const Word* values, std::size_t count) {
  return rowsPassingNone(count, [&](std::size_t i) HWY_ATTR {
    return [&column, value = values[i]](std::size_t row)
               HWY_ATTR { return equal(load(column, row), splat(value)); };
  });
}

RowSet unmatched(const BatchColumn& identities, const BatchColumn& addresses, const SampleKey* keys,
                 std::size_t count, bool exactly) {
  return rowsPassingNone(count, [&](std::size_t i) HWY_ATTR {
    const SampleKey key = keys[i];
    const Word span = exactly ? 0 : UINT64_MAX - key.addresses;
    return [&identities, &addresses, key, span](std::size_t row) HWY_ATTR {
      const Vector distance = hn::Sub(load(addresses, row), splat(key.addresses ^ kTopBit));
      return hn::AndNot(greater(distance, splat(span ^ kTopBit)),
                        equal(load(identities, row), splat(key.identity)));
    };
  });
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
  static constexpr Kernels kKernels = {copyRows,    transpose,  orderFloats,  addWeighted,
                                       outside,     boundsKept, less,         notAmong,
                                       notMultiple, unmatched,  orderWithKey, orderWithKeys};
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
