#include "refine/symbolic/content.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <optional>

namespace tacit::symbolic {

struct Content::Layer {
  enum class Form : std::uint8_t { Original, Filled, Write, Copy, Choice };

  Form form = Form::Original;
  ObjectId object = 0;
  unsigned granule = 1;
  /// The byte, the value written, or the condition of a choice.
  Term value = nullptr;
  Term offset = nullptr;
  Term length = nullptr;
  Term sourceOffset = nullptr;
  /// What is copied, or what is chosen if the condition holds.
  ContentPtr source;
  ContentPtr under;
  /// Without this, a chain of choices would take exponential time.
  mutable llvm::DenseMap<std::pair<Term, unsigned>, Term> reads{0};
};

namespace {

/// An offset that is far outside any object is left to the general rules, so no sum overflows.
bool isCellOffset(Term offset) { return offset->isConstant() && offset->signedSpan < 48; }

/// Whether `bytes` bytes at `distance` from the start of a range lie all inside it or all outside.
bool isUnbroken(Term distance, unsigned bytes, Term length) {
  if (!isCellOffset(distance) || !isCellOffset(length))
    return isAligned(distance, bytes) && isAligned(length, bytes);
  const std::int64_t first = distance->number();
  const std::int64_t end = first + bytes;
  return end <= 0 || first >= length->number() || (first >= 0 && end <= length->number());
}

Term bytesAt(Term value, Term distance, unsigned bytes) {
  if (bytesOf(value) == bytes) return value;
  if (distance->isConstant()) return extract(value, 8 * distance->number(), 8 * bytes);
  const Term shift = resize(apply(Kind::Mul, distance, word(8)), value->bits, false);
  return extract(apply(Kind::LShr, value, shift), 0, 8 * bytes);
}

} // namespace

Content Content::original(ObjectId id, unsigned granule) {
  Content content;
  content.below_ = std::make_shared<Layer>(Layer{.object = id, .granule = granule});
  return content;
}

Content Content::filled(Term byte) {
  Content content;
  content.below_ = std::make_shared<Layer>(Layer{.form = Layer::Form::Filled, .value = byte});
  return content;
}

ContentPtr Content::merged(Term condition, const ContentPtr& ifTrue, const ContentPtr& ifFalse) {
  if (ifTrue == ifFalse) return ifTrue;
  auto result = std::make_shared<Content>(*ifFalse);
  if (ifTrue->below_ != ifFalse->below_) {
    result->cover({.form = Layer::Form::Choice, .value = condition, .source = ifTrue});
    return result;
  }
  for (const Content* side : {ifFalse.get(), ifTrue.get()}) {
    for (const auto& [offset, value] : side->cells_) {
      const Term first = ifTrue->readCells(offset, bytesOf(value));
      const Term second = ifFalse->readCells(offset, bytesOf(value));
      if (first != second) result->write(word(offset), choose(condition, first, second));
    }
  }
  return result;
}

Term Content::read(Term offset, unsigned bytes) const {
  if (isCellOffset(offset)) return readCells(offset->number(), bytes);
  if (offset->leaves > 1)
    return choose(offset->operands[0], read(offset->operands[1], bytes),
                  read(offset->operands[2], bytes));
  if (cells_.empty()) return readBelow(offset, bytes);
  if (!isAligned(offset, bytes)) return readHalves(offset, bytes);
  Term value = readBelow(offset, bytes);
  std::optional<std::int64_t> last;
  for (const auto& [start, cell] : cells_) {
    for (std::int64_t at = start & -std::int64_t{bytes}; at < start + bytesOf(cell); at += bytes)
      if (std::exchange(last, at) != at)
        value = choose(equal(offset, word(at)), readCells(at, bytes), value);
  }
  return value;
}

Term Content::readCells(std::int64_t offset, unsigned bytes) const {
  Term whole = nullptr;
  for (const std::int64_t end = offset + bytes; offset < end;) {
    const auto next = cells_.upper_bound(offset);
    const auto cell = next == cells_.begin() ? next : std::prev(next);
    Term part = nullptr;
    if (cell != next && offset < cell->first + bytesOf(cell->second)) {
      const std::int64_t stop = std::min(end, cell->first + bytesOf(cell->second));
      part = extract(cell->second, 8 * (offset - cell->first), 8 * (stop - offset));
    } else {
      const std::int64_t stop = next == cells_.end() ? end : std::min(end, next->first);
      part = readBelow(word(offset), stop - offset);
    }
    whole = whole == nullptr ? part : concat(part, whole);
    offset += bytesOf(part);
  }
  return whole;
}

Term Content::readHalves(Term offset, unsigned bytes) const {
  const unsigned half = bytes / 2;
  return concat(read(plus(offset, half), bytes - half), read(offset, half));
}

Term Content::readBelow(Term offset, unsigned bytes) const {
  if (const Term known = below_->reads.lookup({offset, bytes})) return known;
  Term value = readLayer(offset, bytes);
  if (value == nullptr) {
    const unsigned half = bytes / 2;
    value = concat(readBelow(plus(offset, half), bytes - half), readBelow(offset, half));
  }
  below_->reads[{offset, bytes}] = value;
  return value;
}

/// Null if the bytes have to be read in smaller pieces.
Term Content::readLayer(Term offset, unsigned bytes) const {
  const Layer& layer = *below_;
  switch (layer.form) {
  case Layer::Form::Original: return initial(layer.object, layer.granule, offset, bytes);
  case Layer::Form::Filled: return bytes == 1 ? layer.value : nullptr;
  case Layer::Form::Choice:
    return choose(layer.value, layer.source->read(offset, bytes), layer.under->read(offset, bytes));
  default: break;
  }
  const Term distance = minus(offset, layer.offset);
  if (!isUnbroken(distance, bytes, layer.length)) return nullptr;
  const bool isWhole = layer.length == word(bytes);
  const Term isInside = isWhole ? equal(offset, layer.offset) : below(distance, layer.length);
  if (isInside->isZero()) return layer.under->read(offset, bytes);
  const Term inside =
      layer.form == Layer::Form::Write
          ? bytesAt(layer.value, distance, bytes)
          : layer.source->read(apply(Kind::Add, layer.sourceOffset, distance), bytes);
  return isInside->isTrue() ? inside : choose(isInside, inside, layer.under->read(offset, bytes));
}

void Content::write(Term offset, Term value) {
  if (!isCellOffset(offset))
    return cover({.form = Layer::Form::Write,
                  .value = value,
                  .offset = offset,
                  .length = word(bytesOf(value))});
  const std::int64_t start = offset->number();
  const std::int64_t end = start + bytesOf(value);
  auto cell = cells_.upper_bound(start);
  if (cell != cells_.begin()) --cell;
  while (cell != cells_.end() && cell->first < end) {
    const auto [from, old] = *cell;
    const std::int64_t to = from + bytesOf(old);
    cell = to <= start ? std::next(cell) : cells_.erase(cell);
    if (from < start && to > start) cells_[from] = extract(old, 0, 8 * (start - from));
    if (to > end) cells_[end] = extract(old, 8 * (end - from), 8 * (to - end));
  }
  cells_[start] = value;
}

void Content::copy(Term offset, Term length, const ContentPtr& source, Term sourceOffset) {
  cover({.form = Layer::Form::Copy,
         .offset = offset,
         .length = length,
         .sourceOffset = sourceOffset,
         .source = source});
}

void Content::cover(Layer layer) {
  auto under = std::make_shared<Content>();
  under->cells_ = std::exchange(cells_, {});
  under->below_ = below_;
  layer.under = std::move(under);
  below_ = std::make_shared<Layer>(std::move(layer));
}

} // namespace tacit::symbolic
