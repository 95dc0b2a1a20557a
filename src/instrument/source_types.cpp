#include "instrument/source_types.h"

#include "instrument/term.h"

namespace tacit::instrument {
namespace {

namespace dwarf = llvm::dwarf;

bool isSugar(const DIType& type) {
  switch (type.getTag()) {
  case dwarf::DW_TAG_typedef:
  case dwarf::DW_TAG_const_type:
  case dwarf::DW_TAG_volatile_type:
  case dwarf::DW_TAG_restrict_type:
  case dwarf::DW_TAG_atomic_type: return true;
  default: return false;
  }
}

bool hasTag(const DIType* type, dwarf::Tag tag) { return type != nullptr && type->getTag() == tag; }

const DIType* underSugar(const DIType* type) {
  return llvm::cast<DIDerivedType>(type)->getBaseType();
}

/// `uint8_t` and its like hold numbers, not letters.
bool isByteTypedef(const DIType* type) {
  for (; type != nullptr && isSugar(*type); type = underSugar(type))
    if (type->getName().contains('8') || type->getName().contains_insensitive("byte")) return true;
  return false;
}

std::optional<model::Type> basicScalar(const llvm::DIBasicType& basic, bool holdsLetters) {
  const auto bits = static_cast<unsigned>(basic.getSizeInBits());
  if (bits == 0 || bits > 128) return std::nullopt;
  model::Type type = integerType(bits, false);
  switch (basic.getEncoding()) {
  case dwarf::DW_ATE_boolean: return boolType();
  case dwarf::DW_ATE_float:
    return bits == 32 || bits == 64 ? std::optional(floatTerm({}, bits).type) : std::nullopt;
  case dwarf::DW_ATE_signed_char: type.isSigned = true; [[fallthrough]];
  case dwarf::DW_ATE_unsigned_char:
    if (holdsLetters) type.kind = model::Type::Kind::Char;
    return type;
  case dwarf::DW_ATE_signed: type.isSigned = true; return type;
  case dwarf::DW_ATE_unsigned:
  case dwarf::DW_ATE_UTF: return type;
  default: return std::nullopt;
  }
}

std::optional<model::Type> enumScalar(const DICompositeType& enumeration) {
  if (enumeration.getSizeInBits() == 0 || enumeration.getSizeInBits() > 64) return std::nullopt;
  model::Type type =
      scalarOf(enumeration.getBaseType()).value_or(integerType(enumeration.getSizeInBits(), true));
  const bool isScoped = (enumeration.getFlags() & llvm::DINode::FlagEnumClass) != 0;
  const std::string prefix = isScoped ? enumeration.getName().str() + "::" : "";
  std::vector<model::Enumerator> enumerators;
  for (const llvm::DINode* element : enumeration.getElements()) {
    const auto* enumerator = dyn_cast<llvm::DIEnumerator>(element);
    if (enumerator == nullptr) continue;
    const llvm::APInt& value = enumerator->getValue();
    enumerators.push_back({prefix + enumerator->getName().str(),
                           type.isSigned ? Int{value.getSExtValue()} : Int{value.getZExtValue()}});
  }
  type.kind = model::Type::Kind::Enum;
  type.enumerators = std::make_shared<const std::vector<model::Enumerator>>(std::move(enumerators));
  return type;
}

/// `Stack` for `class.ns::Stack.12`.
StringRef recordNameOf(const llvm::StructType& type) {
  if (!type.hasName()) return {};
  const StringRef name =
      withoutTemplateArguments(type.getName().split('.').second.split('.').first);
  const std::size_t scope = name.rfind("::");
  return scope == StringRef::npos ? name : name.substr(scope + 2);
}

const DIType* arrayOf(llvm::LLVMContext& context, const DIType* element, std::uint64_t bits,
                      llvm::ArrayRef<llvm::Metadata*> ranges) {
  return DICompositeType::get(context, dwarf::DW_TAG_array_type, "", nullptr, 0, nullptr,
                              const_cast<DIType*>(element), bits, 0, 0, llvm::DINode::FlagZero,
                              llvm::MDTuple::get(context, ranges), 0, nullptr);
}

} // namespace

const DIType* bare(const DIType* type) {
  while (type != nullptr && isSugar(*type)) type = underSugar(type);
  return type;
}

bool isConst(const DIType* type) {
  for (; type != nullptr && isSugar(*type); type = underSugar(type))
    if (hasTag(type, dwarf::DW_TAG_const_type)) return true;
  return false;
}

bool isVolatileOrAtomic(const DIType* type) {
  for (; type != nullptr && isSugar(*type); type = underSugar(type))
    if (hasTag(type, dwarf::DW_TAG_volatile_type) || hasTag(type, dwarf::DW_TAG_atomic_type))
      return true;
  return false;
}

bool isReference(const DIType* type) {
  type = bare(type);
  return hasTag(type, dwarf::DW_TAG_reference_type) ||
         hasTag(type, dwarf::DW_TAG_rvalue_reference_type);
}

const DIType* pointeeOf(const DIType* type) {
  type = bare(type);
  return isReference(type) || hasTag(type, dwarf::DW_TAG_pointer_type) ? underSugar(type) : nullptr;
}

std::uint64_t sizeOf(const DIType* type) {
  type = bare(type);
  if (isReference(type)) return sizeof(void*);
  return type == nullptr ? 0 : type->getSizeInBits() / 8;
}

const DICompositeType* asRecord(const DIType* type) {
  type = bare(type);
  const bool isRecord = hasTag(type, dwarf::DW_TAG_structure_type) ||
                        hasTag(type, dwarf::DW_TAG_class_type) || isUnion(type);
  return isRecord ? llvm::cast<DICompositeType>(type) : nullptr;
}

const DICompositeType* asArray(const DIType* type) {
  type = bare(type);
  const bool isArray = hasTag(type, dwarf::DW_TAG_array_type) && !type->isVector();
  return isArray ? llvm::cast<DICompositeType>(type) : nullptr;
}

const DIType* elementOf(const DICompositeType& array) {
  const llvm::DINodeArray ranges = array.getElements();
  if (ranges.size() < 2) return array.getBaseType();
  // One node describes all the dimensions, so a row has to be made up.
  llvm::SmallVector<llvm::Metadata*, 2> inner;
  std::uint64_t bits = sizeOf(array.getBaseType()) * 8;
  for (llvm::DINode* node : llvm::drop_begin(ranges)) {
    const auto* range = dyn_cast<llvm::DISubrange>(node);
    const auto* count =
        range == nullptr ? nullptr : llvm::dyn_cast_if_present<ConstantInt*>(range->getCount());
    bits *= count == nullptr ? 0 : count->getZExtValue();
    inner.push_back(node);
  }
  return arrayOf(array.getContext(), array.getBaseType(), bits, inner);
}

bool isUnion(const DIType* type) { return hasTag(bare(type), dwarf::DW_TAG_union_type); }

bool isLibraryType(const DIType* type) {
  const llvm::DIScope* scope = bare(type);
  while (scope != nullptr && scope->getScope() != nullptr) scope = scope->getScope();
  return llvm::isa_and_nonnull<llvm::DINamespace>(scope) &&
         (scope->getName() == "std" || scope->getName().starts_with("__"));
}

bool isClosure(const DIType* type) {
  type = bare(type);
  return hasTag(type, dwarf::DW_TAG_class_type) && type->getName().empty();
}

llvm::SmallVector<const DIDerivedType*, 16> partsOf(const DICompositeType& record) {
  llvm::SmallVector<const DIDerivedType*, 16> parts;
  for (const llvm::DINode* element : record.getElements()) {
    const auto* part = dyn_cast<DIDerivedType>(element);
    if (part == nullptr || part->isStaticMember() || part->isVirtual()) continue;
    if (isBase(*part) || part->getTag() == dwarf::DW_TAG_member) parts.push_back(part);
  }
  return parts;
}

std::uint64_t storageOffsetOf(const DIDerivedType& part) {
  const auto* unit =
      part.isBitField() ? dyn_cast_or_null<ConstantInt>(part.getStorageOffsetInBits()) : nullptr;
  return (unit != nullptr ? unit->getZExtValue() : part.getOffsetInBits()) / 8;
}

std::optional<model::Type> scalarOf(const DIType* type) {
  const DIType* plain = bare(type);
  if (plain == nullptr) return std::nullopt;
  if (const auto* basic = dyn_cast<llvm::DIBasicType>(plain))
    return basicScalar(*basic, !isByteTypedef(type));
  if (hasTag(plain, dwarf::DW_TAG_enumeration_type))
    return enumScalar(*llvm::cast<DICompositeType>(plain));
  if (!hasTag(plain, dwarf::DW_TAG_pointer_type) && !isReference(plain)) return std::nullopt;
  model::Type pointer = pointerType();
  if (const DIType* pointee = bare(pointeeOf(plain))) pointer.pointeeSize = sizeOf(pointee);
  return pointer;
}

std::optional<model::Type> scalarOfMember(const DIDerivedType& member) {
  auto type = scalarOf(member.getBaseType());
  if (!type || !member.isBitField()) return type;
  type->bits = std::min<std::uint64_t>(type->bits, member.getSizeInBits());
  if (type->kind == model::Type::Kind::Char) type->kind = model::Type::Kind::Integer;
  return type;
}

bool isRecordable(const llvm::Type* type) {
  if (type->isPointerTy()) return type->getPointerAddressSpace() == 0;
  return type->isFloatTy() || type->isDoubleTy() ||
         (type->isIntegerTy() && type->getIntegerBitWidth() <= 128);
}

bool represents(const llvm::Type* machine, const DIType* source) {
  const auto scalar = isRecordable(machine) ? scalarOf(source) : std::nullopt;
  if (!scalar || machine->isPointerTy() != scalar->isPointer()) return false;
  if (machine->isIntegerTy(1)) return scalar->kind == model::Type::Kind::Bool;
  return machine->isPointerTy() || (machine->isFloatingPointTy() == scalar->isFloat() &&
                                    machine->getScalarSizeInBits() == scalar->bits);
}

bool isLayoutOf(llvm::StructType* machine, const DIType* source, const llvm::DataLayout& layout) {
  const DICompositeType* record = asRecord(source);
  if (record == nullptr || !machine->hasName() || !machine->isSized()) return false;
  if (sizeOf(record) != layout.getTypeAllocSize(machine)) return false;
  if (isUnion(record) != machine->getName().starts_with("union.")) return false;
  return record->getName().empty() ||
         withoutTemplateArguments(record->getName()) == recordNameOf(*machine);
}

const llvm::DIGlobalVariable* declarationOf(const llvm::GlobalValue& global) {
  llvm::SmallVector<llvm::DIGlobalVariableExpression*, 1> descriptions;
  if (const auto* variable = dyn_cast<llvm::GlobalVariable>(&global))
    variable->getDebugInfo(descriptions);
  return descriptions.empty() ? nullptr : descriptions.front()->getVariable();
}

StringRef withoutTemplateArguments(StringRef name) {
  if (!name.ends_with(">") || name.ends_with("operator<=>")) return name;
  int depth = 0;
  for (std::size_t index = name.size(); index-- > 1;) {
    if (name[index] == '>') ++depth;
    if (name[index] == '<' && --depth == 0) return name.take_front(index).rtrim();
  }
  return name;
}

const DIType* TypeIndex::describe(llvm::Type* type, bool isSigned) {
  llvm::LLVMContext& context = type->getContext();
  if (auto* record = dyn_cast<llvm::StructType>(type)) return findRecord(record);
  if (auto* array = dyn_cast<llvm::ArrayType>(type)) {
    const DIType* element = describe(array->getElementType(), isSigned);
    if (element == nullptr) return nullptr;
    return arrayOf(context, element, sizeOf(element) * 8 * array->getNumElements(), {});
  }
  if (!isRecordable(type)) return nullptr;
  if (type->isPointerTy())
    return DIDerivedType::get(context, dwarf::DW_TAG_pointer_type, StringRef(), nullptr, 0, nullptr,
                              nullptr, 64, 0, 0, std::nullopt, std::nullopt,
                              llvm::DINode::FlagZero);
  const unsigned bits = type->getScalarSizeInBits();
  const auto basic = [&](const std::string& name, unsigned size, unsigned encoding) {
    return llvm::DIBasicType::get(context, dwarf::DW_TAG_base_type, name, size, 0, encoding,
                                  llvm::DINode::FlagZero);
  };
  if (type->isFloatingPointTy())
    return basic(bits == 32 ? "float" : "double", bits, dwarf::DW_ATE_float);
  if (bits == 1) return basic("bool", 8, dwarf::DW_ATE_boolean);
  if (bits == 8 && isSigned) return basic("char", 8, dwarf::DW_ATE_signed_char);
  if (bits % 8 != 0) return nullptr;
  return basic(model::integerTypeName(bits, isSigned), bits,
               isSigned ? dwarf::DW_ATE_signed : dwarf::DW_ATE_unsigned);
}

const DIType* TypeIndex::findRecord(llvm::StructType* type) {
  if (!type->hasName()) return nullptr;
  if (!records_) {
    llvm::DebugInfoFinder finder;
    finder.processModule(module_);
    records_.emplace();
    for (const DIType* candidate : finder.types()) {
      const DICompositeType* record = asRecord(candidate);
      // A record without a name goes by that of its typedef.
      if (record != nullptr && (record == candidate || record->getName().empty()))
        (*records_)[withoutTemplateArguments(candidate->getName())].push_back(candidate);
    }
  }
  const DIType* found = nullptr;
  for (const DIType* candidate : records_->lookup(recordNameOf(*type))) {
    if (!isLayoutOf(type, candidate, module_.getDataLayout())) continue;
    if (found != nullptr && bare(found) != bare(candidate))
      return nullptr; // Instances of a template.
    found = candidate;
  }
  return found;
}

} // namespace tacit::instrument
