#include "instrument/aliasing.h"

#include "base/hash.h"

namespace tacit::instrument {
namespace {

constexpr std::uint32_t kPointerClass = 3;
constexpr std::uint32_t kIntegerClasses = 0x100;
constexpr std::uint32_t kFloatClasses = 0x200;

std::uint32_t objectClass(std::uint64_t hash) { return static_cast<std::uint32_t>(hash) | 0x400U; }

std::uint32_t machineClass(const llvm::Type* type) {
  if (!isRecordable(type)) return 0;
  if (type->isPointerTy()) return kPointerClass;
  return (type->isIntegerTy() ? kIntegerClasses : kFloatClasses) +
         ((type->getScalarSizeInBits() + 7) / 8);
}

const llvm::DILocalVariable* declarationOfLocal(const Value* storage) {
  const auto records = llvm::findDVRDeclares(const_cast<Value*>(storage));
  return records.empty() ? nullptr : records.front()->getVariable();
}

bool hasParts(const llvm::Type* type) {
  return type != nullptr && type->isAggregateType() && type->getNumContainedTypes() != 0;
}

bool isLibraryLayout(const llvm::Type* type) {
  const auto* record = dyn_cast<llvm::StructType>(type);
  return record != nullptr && record->hasName() &&
         record->getName().split('.').second.starts_with("std::") &&
         !record->getName().contains("std::pair");
}

void addSourceLeaves(const DIType* type, std::uint32_t object, std::set<AliasClass>& leaves) {
  const DICompositeType* record = asRecord(type);
  if (const auto scalar = scalarOf(type)) {
    leaves.insert({scalarClass(*scalar), object});
  } else if (const DICompositeType* array = asArray(type)) {
    addSourceLeaves(array->getBaseType(), object, leaves);
  } else if (record == nullptr || record->isForwardDecl() || isUnion(record) ||
             isLibraryType(record)) {
    leaves.insert({0, object});
  } else {
    for (const DIDerivedType* part : partsOf(*record)) {
      const std::uint32_t field = fieldClass(sizeOf(record), storageOffsetOf(*part));
      addSourceLeaves(part->isBitField() ? nullptr : part->getBaseType(), field, leaves);
    }
  }
}

} // namespace

std::uint32_t scalarClass(const model::Type& type) {
  if (type.isPointer()) return kPointerClass;
  return (type.isFloat() ? kFloatClasses : kIntegerClasses) + ((type.bits + 7U) / 8);
}

std::uint32_t fieldClass(std::uint64_t recordBytes, std::uint64_t offset) {
  // As a base, a class lacks its tail padding.
  return objectClass(mixHash(mixHash(1, llvm::alignTo(recordBytes, 8)), offset));
}

Aliasing::Location Aliasing::enter(Location outer, unsigned index) const {
  auto* record = dyn_cast<llvm::StructType>(outer.type);
  if (record == nullptr) return {outer.type->getContainedType(0), outer.object, outer.inUnion};
  Location inner{record->getElementType(index), outer.object, outer.inUnion};
  if (!record->hasName()) return {inner.type, 0, true}; // A record cut up to travel in registers.
  inner.inUnion = inner.inUnion || record->getName().starts_with("union.");
  if (!inner.inUnion)
    inner.object = fieldClass(layout_.getTypeAllocSize(record),
                              layout_.getStructLayout(record)->getElementOffset(index));
  return inner;
}

Aliasing::Location Aliasing::locateElement(const llvm::GEPOperator& element) {
  Location location = locate(element.getPointerOperand());
  llvm::Type* source = element.getSourceElementType();
  while (location.type != source && hasParts(location.type)) location = enter(location, 0);
  if (location.type != nullptr && location.type != source && !location.inUnion) location = {};
  location.type = source;
  for (const Value* index : llvm::drop_begin(element.indices())) {
    if (!hasParts(location.type)) return {};
    const auto* constant = dyn_cast<ConstantInt>(index);
    location = enter(location, constant == nullptr ? 0 : constant->getZExtValue());
  }
  return location;
}

Aliasing::Location Aliasing::locate(const Value* pointer) {
  if (const auto* element = dyn_cast<llvm::GEPOperator>(pointer)) return locateElement(*element);
  if (const auto* global = dyn_cast<llvm::GlobalVariable>(pointer))
    return {global->getValueType(), objectClass(stableHash(global->getName()))};
  if (const auto* local = dyn_cast<AllocaInst>(pointer)) {
    const llvm::DILocalVariable* declaration = declarationOfLocal(local);
    const StringRef name = declaration == nullptr ? "" : declaration->getName();
    return {local->getAllocatedType(), objectClass(mixHash(stableHash(name), 1))};
  }
  if (const auto* argument = dyn_cast<llvm::Argument>(pointer))
    return {argument->getPointeeInMemoryValueType()};
  const auto* call = dyn_cast<CallBase>(pointer);
  if (call == nullptr) return {};
  if (call->getIntrinsicID() == llvm::Intrinsic::threadlocal_address)
    return locate(call->getArgOperand(0));
  return {nullptr, library_.classify(*call).givesElement() ? kElementClass : 0};
}

AliasClass Aliasing::ofAccess(const Value* pointer, llvm::Type* accessed) {
  Location location = locate(pointer);
  while (hasParts(location.type)) location = enter(location, 0);
  if (location.inUnion) return {0, location.object};
  const bool spansFields = location.type != nullptr && location.type->isSized() &&
                           layout_.getTypeAllocSize(location.type).getKnownMinValue() <
                               layout_.getTypeStoreSize(accessed).getKnownMinValue();
  if (spansFields || accessed->isAggregateType()) return {};
  return {machineClass(accessed), location.object};
}

AliasClass Aliasing::ofLength(const Value* container) {
  Location location = locate(container);
  while (hasParts(location.type) && !isLibraryLayout(location.type)) location = enter(location, 0);
  return {kLengthClass, location.object};
}

void Aliasing::addLeaves(const Location& location, std::set<AliasClass>& leaves) const {
  if (location.inUnion || isLibraryLayout(location.type)) {
    leaves.insert({0, location.object});
  } else if (!location.type->isAggregateType()) {
    leaves.insert({machineClass(location.type), location.object});
  } else {
    for (unsigned index = 0; index < location.type->getNumContainedTypes(); ++index)
      addLeaves(enter(location, index), leaves);
  }
}

/// The source type of the variable or field that `pointer` addresses, or null.
const DIType* Aliasing::declaredType(const Value* pointer) {
  if (isa<AllocaInst>(pointer)) {
    const llvm::DILocalVariable* declaration = declarationOfLocal(pointer);
    return declaration == nullptr ? nullptr : declaration->getType();
  }
  if (const auto* global = dyn_cast<llvm::GlobalVariable>(pointer)) {
    const llvm::DIGlobalVariable* declaration = declarationOf(*global);
    return declaration == nullptr ? nullptr : declaration->getType();
  }
  const auto* element = dyn_cast<llvm::GEPOperator>(pointer);
  if (element == nullptr || !element->getSourceElementType()->isStructTy()) return nullptr;
  llvm::APInt offset(64, 0);
  const DICompositeType* record = asRecord(types_.describe(element->getSourceElementType()));
  if (record == nullptr || !element->accumulateConstantOffset(layout_, offset)) return nullptr;
  for (const DIDerivedType* part : partsOf(*record))
    if (!isBase(*part) && part->getOffsetInBits() == offset.getZExtValue() * 8)
      return part->getBaseType();
  return nullptr;
}

std::vector<AliasClass> Aliasing::ofObject(const Value* pointer) {
  if (isa<llvm::ConstantPointerNull>(pointer)) return {};
  std::set<AliasClass> leaves;
  const Location location = locate(pointer);
  if (location.type != nullptr) {
    addLeaves(location, leaves);
  } else {
    const auto* load = dyn_cast<LoadInst>(pointer);
    const DIType* type = load == nullptr ? nullptr : declaredType(load->getPointerOperand());
    addSourceLeaves(pointeeOf(type), location.object, leaves);
  }
  return {leaves.begin(), leaves.end()};
}

} // namespace tacit::instrument
