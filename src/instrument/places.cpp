#include "instrument/places.h"

#include "instrument/source_names.h"

namespace tacit::instrument {
namespace {

Place firstElement(const Place& array, std::uint64_t index = 0) {
  return {model::binary(Op::Index, array.expr, model::integer(index)),
          elementOf(*asArray(array.type))};
}

bool covers(const DIDerivedType& part, std::uint64_t offset) {
  const std::uint64_t start = part.getOffsetInBits() / 8;
  const std::uint64_t size = sizeOf(part.getBaseType());
  return !part.isBitField() && offset >= start && (offset - start < size || size == 0);
}

std::optional<BitField> bitFieldIn(const Place& object, std::uint64_t bit, unsigned bits) {
  if (asArray(object.type) != nullptr) return bitFieldIn(firstElement(object), bit, bits);
  const DICompositeType* record = asRecord(object.type);
  if (record == nullptr) return std::nullopt;
  for (const DIDerivedType* part : partsOf(*record)) {
    const bool isIt =
        part->isBitField() && part->getOffsetInBits() == bit && part->getSizeInBits() == bits;
    const auto inner = isIt || covers(*part, bit / 8) ? partOf(object, *part) : std::nullopt;
    if (!inner) continue;
    if (const auto type = isIt ? scalarOfMember(*part) : std::nullopt)
      return BitField{inner->expr, *type};
    if (auto found = bitFieldIn(*inner, bit - part->getOffsetInBits(), bits)) return found;
  }
  return std::nullopt;
}

/// Whether stepping this pointer walks through an array that the source names.
bool isIntoArray(const Term& pointer) {
  return pointer.expr.is(Op::AddressOf) && pointer.expr[0].is(Op::Index);
}

bool isSameType(const DIType* a, const DIType* b) {
  if (bare(a) == bare(b)) return true;
  const auto left = scalarOf(a);
  const auto right = scalarOf(b);
  if (!left || !right || left->isPointer() != right->isPointer()) return false;
  if (left->isPointer()) return isSameType(pointeeOf(a), pointeeOf(b));
  return left->bits == right->bits && left->isSigned == right->isSigned &&
         left->isFloat() == right->isFloat();
}

} // namespace

Term pointerTo(const Place& place, Flow flow) {
  Term pointer{.expr = addressOf(place.expr), .type = pointerType(), .pointee = place.type};
  if (bare(place.type) != nullptr) pointer.type.pointeeSize = sizeOf(place.type);
  pointer.flow = flow;
  return pointer;
}

std::optional<Place> partOf(const Place& object, const DIDerivedType& part) {
  const StringRef name = part.getName();
  const DIType* type = part.getBaseType();
  if (isBase(part) || name.empty() || name == "_M_elems") return Place{object.expr, type};
  if (name.starts_with("_") && isLibraryType(object.type)) return std::nullopt;
  if (isClosure(object.type) && object.expr == dereferenced(model::name("this")))
    return Place{model::name(name == "__this" ? "this" : name.str()), type};
  return Place{model::member(object.expr, name.str()), type};
}

std::optional<Place> findWithin(const Place& object, std::uint64_t offset, TypeTest test) {
  if (offset == 0 && test(object.type)) return object;
  if (const DICompositeType* array = asArray(object.type)) {
    const std::uint64_t size = std::max<std::uint64_t>(sizeOf(elementOf(*array)), 1);
    return findWithin(firstElement(object, offset / size), offset % size, test);
  }
  const DICompositeType* record = asRecord(object.type);
  if (record == nullptr) return std::nullopt;
  for (const DIDerivedType* part : partsOf(*record)) {
    const auto inner = covers(*part, offset) ? partOf(object, *part) : std::nullopt;
    if (!inner) continue;
    if (auto found = findWithin(*inner, offset - (part->getOffsetInBits() / 8), test)) return found;
  }
  return std::nullopt;
}

std::optional<BitField> findBitField(const Term& pointer, unsigned shift, unsigned bits) {
  auto found = bitFieldIn(targetOf(pointer), (pointer.storageOffset * 8) + shift, bits);
  if (found) found->shift = shift;
  return found;
}

bool Places::matches(llvm::Type* machine, const DIType* source) const {
  if (auto* record = dyn_cast<llvm::StructType>(machine))
    return isLayoutOf(record, source, layout_);
  if (!machine->isArrayTy()) return represents(machine, source);
  const DICompositeType* array = asArray(source);
  return array != nullptr && matches(machine->getArrayElementType(), instrument::elementOf(*array));
}

Term Places::castTo(const Term& pointer, const DIType* pointee) const {
  if (pointee == nullptr || pointer.storageOffset != 0) return {};
  const bool isRecast = pointer.expr.is(Op::Cast) && pointer.expr.text().ends_with('*');
  const Expr cast =
      model::cast(pointerTypeName(pointee, isCxx_), isRecast ? pointer.expr[0] : pointer.expr);
  return pointerTo({dereferenced(cast), pointee}, pointer.flow);
}

Term Places::pointingAt(const Term& pointer, llvm::Type* type) const {
  if (!pointer.isKnown() || pointer.storageOffset != 0) return {};
  const auto test = [&](const DIType* source) { return matches(type, source); };
  if (test(pointer.pointee)) return pointer;
  if (const auto inner = findWithin(targetOf(pointer), 0, test))
    return pointerTo(*inner, pointer.flow);
  return castTo(pointer, types_.describe(type));
}

Term Places::pointingAt(const Term& pointer, const DIType* pointee) const {
  const auto test = [&](const DIType* source) { return isSameType(source, pointee); };
  const bool isUntyped = bare(pointee) == nullptr || isa<llvm::DISubroutineType>(bare(pointee));
  if (isUntyped || !pointer.isKnown() || pointer.expr.is(Op::Null) || pointer.expr.is(Op::String) ||
      test(pointer.pointee))
    return pointer;
  if (const auto inner = findWithin(targetOf(pointer), 0, test))
    return pointerTo(*inner, pointer.flow);
  return castTo(pointer, pointee);
}

Term Places::stepInto(const Term& pointer, llvm::StructType* record, unsigned field) const {
  const DICompositeType* source = asRecord(pointer.pointee);
  if (source == nullptr) return {};
  const std::uint64_t offset = layout_.getStructLayout(record)->getElementOffset(field);
  const std::uint64_t size = layout_.getTypeAllocSize(record->getElementType(field));
  const DIDerivedType* best = nullptr;
  for (const DIDerivedType* part : partsOf(*source)) {
    if (part->isBitField() && storageOffsetOf(*part) == offset) {
      Term storage = pointer;
      storage.storageOffset = offset;
      return storage;
    }
    // Empty bases and members share their offset with the one that is meant.
    if (!part->isBitField() && part->getOffsetInBits() == offset * 8 &&
        (best == nullptr || isBase(*best) || sizeOf(best->getBaseType()) != size))
      best = part;
  }
  const auto inner = best == nullptr ? std::nullopt : partOf(targetOf(pointer), *best);
  return inner ? pointerTo(*inner) : Term{};
}

Term Places::elementOf(const Term& pointer, const llvm::GEPOperator& element,
                       llvm::ArrayRef<Expr> indexes) const {
  llvm::Type* type = element.getSourceElementType();
  if (!pointer.isKnown() || indexes.empty()) return {};
  const Expr& step = indexes.front();
  // A conversion to a base class is a step in bytes.
  if (isCxx_ && type->isIntegerTy(8) && asRecord(pointer.pointee) != nullptr &&
      step.is(Op::Integer) && step.value() > 0) {
    const auto isRecord = [](const DIType* inner) { return asRecord(inner) != nullptr; };
    if (const auto base = findWithin(targetOf(pointer), step.value(), isRecord))
      return pointerTo(*base, pointer.flow);
  }
  Term result = pointingAt(pointer, type);
  if (step != model::integer(0)) {
    if (result.pointee != pointer.pointee && !isIntoArray(result))
      result = castTo(pointer, result.pointee);
    result.expr = advanced(result.expr, step);
  }
  for (const Expr& index : indexes.drop_front()) {
    if (!result.isKnown() || result.storageOffset != 0) return {};
    if (auto* record = dyn_cast<llvm::StructType>(type)) {
      result = stepInto(result, record, index.value());
      type = record->getElementType(index.value());
    } else if (const DICompositeType* array = asArray(result.pointee)) {
      const Expr place = model::binary(Op::Index, dereferenced(result.expr), index);
      result = pointerTo({place, instrument::elementOf(*array)}, result.flow);
      type = type->getContainedType(0);
    } else {
      return {};
    }
  }
  return result;
}

Expr Places::difference(const Term& left, const Term& right, std::uint64_t size) {
  const auto sized = [&](const Term& pointer) {
    const auto test = [&](const DIType* type) { return sizeOf(type) == size; };
    if (test(pointer.pointee)) return pointer.expr;
    const auto inner = findWithin(targetOf(pointer), 0, test);
    if (inner && inner->expr.is(Op::Index)) return addressOf(inner->expr);
    return size == 1 ? model::cast("char *", pointer.expr) : Expr();
  };
  return model::binary(Op::Sub, sized(left), sized(right));
}

} // namespace tacit::instrument
