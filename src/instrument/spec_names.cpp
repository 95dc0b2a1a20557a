#include "instrument/spec_names.h"

#include "instrument/source_names.h"

namespace tacit::instrument {

std::optional<FoundMember> findMember(const DIType* record, StringRef name) {
  if (asRecord(record) == nullptr) return std::nullopt;
  const auto parts = partsOf(*asRecord(record));
  for (const DIDerivedType* part : parts)
    if (!isBase(*part) && part->getName() == name)
      return FoundMember{part, part->getOffsetInBits()};
  for (const DIDerivedType* part : parts) {
    if (!isBase(*part) && !part->getName().empty()) continue;
    if (const auto inner = findMember(part->getBaseType(), name))
      return FoundMember{inner->member, inner->bitOffset + part->getOffsetInBits()};
  }
  return std::nullopt;
}

SpecNames::SpecNames(llvm::Module& module, TypeIndex& types)
    : context_(module.getContext()), types_(types) {
  for (llvm::GlobalVariable& global : module.globals())
    globals_.emplace(globalName(global), &global);
  llvm::DebugInfoFinder finder;
  finder.processModule(module);
  const bool cxx = llvm::any_of(finder.subprograms(),
                                [](const llvm::DISubprogram* each) { return isCxx(*each); });
  for (const DIType* type : finder.types()) {
    if (type->getTag() == llvm::dwarf::DW_TAG_member ||
        type->getTag() == llvm::dwarf::DW_TAG_inheritance)
      continue;
    const DIType*& known = pointees_[pointerTypeName(type, cxx)];
    if (sizeOf(known) == 0) known = type;
    if (type->getTag() != llvm::dwarf::DW_TAG_enumeration_type) continue;
    if (const auto scalar = scalarOf(type))
      for (const model::Enumerator& each : *scalar->enumerators)
        enumerators_.emplace(each.name, each.value);
  }
}

llvm::GlobalVariable* SpecNames::global(const std::string& name, const Function& function) const {
  llvm::GlobalVariable* found = nullptr;
  for (const auto& [key, global] : llvm::make_range(globals_.equal_range(name))) {
    const llvm::DIGlobalVariable* declaration = declarationOf(*global);
    const auto* scope = declaration == nullptr
                            ? nullptr
                            : dyn_cast_or_null<llvm::DILocalScope>(declaration->getScope());
    if (scope == nullptr)
      found = global;
    else if (scope->getSubprogram() == function.getSubprogram())
      return global;
  }
  return found;
}

const DIType* SpecNames::typeOf(const llvm::GlobalVariable& global) const {
  const llvm::DIGlobalVariable* declaration = declarationOf(global);
  return declaration != nullptr ? declaration->getType() : types_.describe(global.getValueType());
}

std::optional<Int> SpecNames::enumerator(const std::string& name) const {
  const auto found = enumerators_.find(name);
  return found == enumerators_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<const DIType*> SpecNames::pointeeNamed(StringRef pointerType) const {
  if (const DIType* known = pointees_.lookup(pointerType)) return known;
  const StringRef name = pointerType.drop_back().rtrim();
  if (name == "void") return nullptr;
  if (name.ends_with("*")) return types_.describe(llvm::PointerType::getUnqual(context_));
  if (name == "float") return types_.describe(llvm::Type::getFloatTy(context_));
  if (name == "double") return types_.describe(llvm::Type::getDoubleTy(context_));
  const auto integer = model::integerTypeNamed(name);
  const DIType* described =
      integer ? types_.describe(llvm::Type::getIntNTy(context_, integer->bits), integer->isSigned)
              : nullptr;
  return described != nullptr ? std::optional(described) : std::nullopt;
}

} // namespace tacit::instrument
