#include "instrument/sequence_reader.h"

#include "instrument/runtime.h"

#include <bit>

namespace tacit::instrument {

/// Goes along a route, and notes whether any step could not be read.
class SequenceReader::Cursor {
public:
  Cursor(const SequenceReader& reader, ProbeSite& site)
      : site_(site), frame_(reader.mindsFrees_ ? site.frame : nullptr),
        given_(reader.route_.root == nullptr ? site.returned : reader.start_),
        failed_(site.builder.getFalse()) {
    const Route& route = reader.route_;
    const auto advanced = [&](Value* base, std::uint64_t offset) {
      return site.builder.offset(base, static_cast<std::int64_t>(offset));
    };
    if (given_ == nullptr) address_ = advanced(route.root, route.offsets.front());
    for (const std::uint64_t offset : llvm::drop_begin(route.offsets)) {
      address_ = advanced(pointerAt(0), offset);
      given_ = nullptr;
      inRoot_ = false;
    }
  }

  Value* address() const { return address_; }
  Value* failed() const { return failed_; }
  Value* pointerAt(std::int64_t offset) {
    return given_ != nullptr ? given_ : load(offset, site_.builder.getPtrTy());
  }

  Value* load(std::int64_t offset, llvm::Type* type) {
    ProbeBuilder& builder = site_.builder;
    if (inRoot_)
      return builder.CreateAlignedLoad(type, builder.offset(address_, offset), llvm::Align(1));
    AllocaInst* word = newLocal(builder, builder.getInt64Ty());
    const wire::Field field{static_cast<std::int32_t>(offset), 0, 64, wire::Scalar::Unsigned, 0};
    Value* unread = site_.runtime.snapshot(builder, word, address_, {field}, frame_);
    failed_ = builder.CreateOr(builder.CreateIsNotNull(unread), failed_);
    return builder.CreateLoad(type, word);
  }

private:
  ProbeSite& site_;
  Value* frame_;
  Value* given_;
  Value* failed_;
  Value* address_ = nullptr;
  /// A variable's own storage needs no guard.
  bool inRoot_ = true;
};

SequenceReader::Result SequenceReader::read(ProbeSite& site, Value* length) const {
  ProbeBuilder& builder = site.builder;
  Cursor cursor(*this, site);
  const bool isInline = container_ ? !container_->data : asArray(route_.place.type) != nullptr;
  const auto data = static_cast<std::int64_t>(container_ ? container_->data.value_or(0) : 0);
  Value* first = isInline ? cursor.address() : cursor.pointerAt(data);
  if (length == nullptr && container_) {
    length = container_->length(
        builder, [&](std::int64_t offset) { return cursor.load(offset, builder.getInt64Ty()); });
  }
  if (length == nullptr) length = builder.getInt64(extent_);

  Value* none = llvm::ConstantPointerNull::get(builder.getPtrTy());
  Value* stage = wordAddress(builder, site.stages, stage_);
  length = site.runtime.call(builder, "read_sequence",
                             {stage, builder.CreateSelect(cursor.failed(), none, first), length,
                              builder.getInt64(std::bit_cast<wire::Word>(shape_)),
                              mindsFrees_ && !container_ ? site.frame : none},
                             builder.getInt64Ty());
  Value* absent = builder.getInt64(wire::kAbsentSequence);
  length = builder.CreateSelect(cursor.failed(), absent, length);
  builder.CreateStore(length, wordAddress(builder, stage, wire::kStageLength));
  return {length, builder.CreateICmpEQ(length, absent)};
}

SequenceReader::Result SequenceReader::recall(ProbeSite& site) const {
  ProbeBuilder& builder = site.builder;
  Value* length = builder.CreateLoad(
      builder.getInt64Ty(), wordAddress(builder, site.stages, stage_ + wire::kStageLength));
  return {length, builder.CreateICmpEQ(length, builder.getInt64(wire::kAbsentSequence))};
}

} // namespace tacit::instrument
