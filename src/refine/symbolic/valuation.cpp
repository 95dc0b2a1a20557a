#include "refine/symbolic/valuation.h"

namespace tacit::symbolic {
namespace {

/// Offsets wrap as addresses do.
std::int64_t later(std::int64_t offset, unsigned bytes) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(offset) + bytes);
}

} // namespace

Valuation Valuation::copy() const {
  Valuation other(*domains_);
  other.bytes_ = bytes_;
  other.unknowns_ = unknowns_;
  return other;
}

void Valuation::set(ObjectId object, std::int64_t offset, const APInt& value) {
  for (unsigned i = 0; i < value.getBitWidth() / 8; ++i)
    bytes_[object][later(offset, i)] = value.extractBitsAsZExtValue(8, 8 * i);
}

std::vector<ObjectId> Valuation::objects() const {
  std::vector<ObjectId> ids;
  for (const auto& [id, bytes] : bytes_)
    if (!bytes.empty()) ids.push_back(id);
  return ids;
}

APInt Valuation::stored(ObjectId object, std::int64_t offset, unsigned bytes) {
  const Bytes& held = bytes_[object];
  APInt value(8 * bytes, 0);
  for (unsigned i = 0; i < bytes; ++i)
    if (const auto byte = held.find(later(offset, i)); byte != held.end())
      value.insertBits(byte->second, 8 * i, 8);
  return value;
}

APInt Valuation::read(ObjectId object, std::int64_t offset, unsigned bytes) {
  reads_.push_back({object, offset, bytes});
  const APInt usual = domains_->usualValue(object, offset, bytes);
  for (unsigned i = 0; i < bytes; ++i)
    bytes_[object].try_emplace(later(offset, i), usual.extractBitsAsZExtValue(8, 8 * i));
  return stored(object, offset, bytes);
}

APInt Valuation::valueOf(Term term) {
  const auto isDone = [&](Term each) { return each->isConstant() || known_.contains(each); };
  const auto lookUp = [&](Term each) { return each->isConstant() ? each->value : known_[each]; };
  visitInOrder(term, isDone, [&](Term each) {
    llvm::SmallVector<APInt, 3> operands;
    for (const Term part : each->parts()) operands.push_back(lookUp(part));
    APInt value;
    if (each->is(Kind::Unknown))
      value = unknowns_.try_emplace(each, each->bits, 0).first->second;
    else if (each->is(Kind::Initial))
      value = read(each->detail, operands[0].getSExtValue(), each->bits / 8);
    else
      value = compute(*each, operands);
    known_[each] = std::move(value);
  });
  return lookUp(term);
}

} // namespace tacit::symbolic
