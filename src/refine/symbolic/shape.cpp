#include "refine/symbolic/shape.h"

namespace tacit::symbolic {
namespace {

using instrument::asArray;
using instrument::asRecord;
using instrument::sizeOf;

/// An array of at most one element at the end of a record goes on beyond it.
bool isOpenEnded(const DIType* type) {
  if (const llvm::DICompositeType* array = asArray(type))
    return sizeOf(array) <= sizeOf(instrument::elementOf(*array));
  if (asRecord(type) == nullptr) return false;
  const auto parts = instrument::partsOf(*asRecord(type));
  return !parts.empty() && asArray(parts.back()->getBaseType()) != nullptr &&
         isOpenEnded(parts.back()->getBaseType());
}

/// `leaf.offset` is where `type` starts, and `offset` is from there.
std::optional<Leaf> descend(const DIType* type, std::uint64_t offset, Leaf leaf) {
  if (instrument::scalarOf(type)) {
    leaf.type = type;
    return offset < sizeOf(type) ? std::optional(leaf) : std::nullopt;
  }
  if (const llvm::DICompositeType* array = asArray(type)) {
    const DIType* element = instrument::elementOf(*array);
    const std::uint64_t size = sizeOf(element);
    if (size == 0) return std::nullopt;
    leaf.path += '[' + std::to_string(offset / size) + ']';
    leaf.offset += static_cast<std::int64_t>(offset - (offset % size));
    return descend(element, offset % size, leaf);
  }
  if (asRecord(type) == nullptr || instrument::isUnion(type)) return std::nullopt;
  if (leaf.library == nullptr && instrument::isLibraryType(type))
    std::tie(leaf.library, leaf.libraryOffset) = std::pair(type, leaf.offset);
  const auto parts = instrument::partsOf(*asRecord(type));
  for (const llvm::DIDerivedType* part : parts) {
    const std::uint64_t start = part->getOffsetInBits() / 8;
    const bool goesOn = part == parts.back() && isOpenEnded(type);
    if (part->isBitField() || offset < start ||
        (offset >= start + sizeOf(part->getBaseType()) && !goesOn))
      continue;
    Leaf inner = leaf;
    inner.offset += static_cast<std::int64_t>(start);
    if (!part->getName().empty()) inner.path += '.' + part->getName().str();
    if (auto found = descend(part->getBaseType(), offset - start, inner)) return found;
  }
  return std::nullopt;
}

} // namespace

std::optional<Leaf> leafAt(const DIType* element, std::int64_t offset) {
  const auto size = static_cast<std::int64_t>(sizeOf(element));
  if (size == 0) return std::nullopt;
  const std::int64_t index =
      offset >= 0 && isOpenEnded(element) ? 0 : llvm::divideFloorSigned(offset, size);
  return descend(element, offset - (index * size), {.offset = index * size, .element = index});
}

bool isPointerType(const DIType* type) {
  const auto scalar = instrument::scalarOf(type);
  return scalar && scalar->isPointer();
}

bool isFunctionPointer(const DIType* type) {
  const DIType* target = instrument::bare(instrument::pointeeOf(type));
  return llvm::isa_and_nonnull<llvm::DISubroutineType>(target) ||
         (target != nullptr && target->getName() == "__vtbl_ptr_type");
}

bool isBoolType(const DIType* type) {
  const auto scalar = instrument::scalarOf(type);
  return scalar && scalar->kind == model::Type::Kind::Bool;
}

unsigned granuleOf(const DIType* type) {
  if (const llvm::DICompositeType* array = asArray(type)) return granuleOf(array->getBaseType());
  const std::uint64_t size = sizeOf(type);
  return instrument::scalarOf(type) && llvm::isPowerOf2_64(size) && size <= 8 ? size : 1;
}

} // namespace tacit::symbolic
