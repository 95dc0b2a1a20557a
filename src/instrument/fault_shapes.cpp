#include "instrument/fault_shapes.h"

#include "instrument/source_types.h"

namespace tacit::instrument {

std::uint32_t ShapeTable::addName(StringRef name) {
  const std::size_t offset = names.size();
  names.append(name) += '\0';
  return offset;
}

std::uint32_t ShapeTable::shapeOf(const DIType* type) {
  type = bare(type);
  const std::uint64_t bytes = sizeOf(type);
  if (bytes == 0 || bytes > UINT32_MAX) return 0;
  const auto [known, isNew] = known_.try_emplace(type, shapes.size());
  const std::uint32_t number = known->second;
  if (!isNew) return number;
  // It has its number before its parts do, since they may point back to it.
  shapes.emplace_back();
  const wire::fault::Shape shape = describe(type, bytes);
  shapes[number] = shape;
  return number;
}

wire::fault::Shape ShapeTable::describe(const DIType* type, std::uint32_t bytes) {
  using enum wire::fault::Shape::Kind;
  if (const DICompositeType* array = asArray(type)) {
    const DIType* element = elementOf(*array);
    const auto count =
        static_cast<std::uint32_t>(bytes / std::max<std::uint64_t>(sizeOf(element), 1));
    return {count == 0 ? Scalar : Array, bytes, count, shapeOf(element)};
  }
  if (const DICompositeType* record = asRecord(type)) {
    std::vector<wire::fault::Part> own;
    for (const DIDerivedType* part : partsOf(*record)) {
      const DICompositeType* inner = asRecord(part->getBaseType());
      const bool isEmpty = inner != nullptr && sizeOf(inner) == 1 && partsOf(*inner).empty();
      if (isEmpty || sizeOf(part->getBaseType()) == 0) continue;
      own.push_back({addName(isBase(*part) ? "" : part->getName()), shapeOf(part->getBaseType()),
                     static_cast<std::uint32_t>(part->getOffsetInBits() / 8),
                     static_cast<std::uint16_t>(part->getOffsetInBits() % 8),
                     static_cast<std::uint16_t>(part->isBitField() ? part->getSizeInBits() : 0)});
    }
    const auto first = static_cast<std::uint32_t>(parts.size());
    llvm::append_range(parts, own);
    return {own.empty() ? Scalar : Record, bytes, static_cast<std::uint32_t>(own.size()), first};
  }
  const bool points = isReference(type) || type->getTag() == llvm::dwarf::DW_TAG_pointer_type;
  return {points ? Pointer : Scalar, bytes, 0, points ? shapeOf(pointeeOf(type)) : 0};
}

} // namespace tacit::instrument
