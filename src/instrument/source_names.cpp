#include "instrument/source_names.h"

#include "instrument/source_types.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace tacit::instrument {
namespace {

/// The namespaces and classes round a type or variable, each followed by `::`.
std::string scopePrefix(const llvm::DIScope* scope) {
  if (scope == nullptr || !(isa<llvm::DINamespace>(scope) || isa<DIType>(scope))) return {};
  const auto* space = dyn_cast<llvm::DINamespace>(scope);
  const bool isSilent = scope->getName().empty() || (space != nullptr && space->getExportSymbols());
  return scopePrefix(scope->getScope()) + (isSilent ? "" : scope->getName().str() + "::");
}

std::string spaced(const std::string& left, const std::string& right) {
  return right.empty() ? left : left + ' ' + right;
}

/// Drops the template arguments that the standard library fills in by default.
std::string asWritten(std::string name) {
  for (const StringRef argument :
       {", std::allocator<", ", std::char_traits<", ", std::default_delete<", ", std::less<",
        ", std::hash<", ", std::equal_to<"}) {
    for (std::size_t start = 0; (start = name.find(argument)) != std::string::npos;) {
      std::size_t end = start + argument.size();
      for (int depth = 1; depth > 0 && end < name.size(); ++end)
        depth += static_cast<int>(name[end] == '<') - static_cast<int>(name[end] == '>');
      name.erase(start, end - start);
    }
  }
  for (const auto& [verbose, usual] : {std::pair<StringRef, StringRef>{" >", ">"},
                                       {"__cxx11::", ""},
                                       {"std::basic_string<char>", "std::string"},
                                       {"std::basic_string_view<char>", "std::string_view"}})
    for (std::size_t at = 0; (at = name.find(verbose)) != std::string::npos;)
      name.replace(at, verbose.size(), usual);
  return name;
}

std::string namedType(const DIType& type, bool isCxx) {
  if (type.getName().empty()) return isClosure(&type) ? "lambda" : "struct {...}";
  if (isCxx) {
    const std::string name = scopePrefix(type.getScope()) + type.getName().str();
    return asWritten(name);
  }
  switch (type.getTag()) {
  case llvm::dwarf::DW_TAG_structure_type: return "struct " + type.getName().str();
  case llvm::dwarf::DW_TAG_union_type: return "union " + type.getName().str();
  case llvm::dwarf::DW_TAG_enumeration_type: return "enum " + type.getName().str();
  default: return type.getName().str();
  }
}

std::string parameterList(const llvm::DISubroutineType& type, llvm::ArrayRef<std::string> names,
                          bool isCxx) {
  llvm::SmallVector<std::string, 8> parameters;
  const llvm::DITypeRefArray types = type.getTypeArray();
  for (unsigned index = 1; index < types.size(); ++index) {
    const DIType* parameter = types[index];
    if (parameter != nullptr && parameter->isArtificial()) continue;
    const std::string name = index <= names.size() ? names[index - 1] : "";
    parameters.push_back(parameter == nullptr ? "..." : declarationOf(parameter, name, isCxx));
  }
  return '(' + (parameters.empty() && !isCxx ? "void" : llvm::join(parameters, ", ")) + ')';
}

const DIType* resultOf(const llvm::DISubroutineType& type) {
  return type.getTypeArray().size() == 0 ? nullptr : type.getTypeArray()[0];
}

std::string indirection(const DIType* target, const std::string& declarator, bool isCxx) {
  const bool bindsTighter =
      target != nullptr &&
      (isa<llvm::DISubroutineType>(target) || target->getTag() == llvm::dwarf::DW_TAG_array_type);
  return declarationOf(target, bindsTighter ? '(' + declarator + ')' : declarator, isCxx);
}

std::string qualifiedType(const std::string& qualifier, const DIType* base, const std::string& name,
                          bool isCxx) {
  if (base != nullptr && base->getTag() == llvm::dwarf::DW_TAG_pointer_type)
    return declarationOf(base, spaced(qualifier, name), isCxx);
  return qualifier + ' ' + declarationOf(base, name, isCxx);
}

std::string boundsOf(const DICompositeType& array) {
  std::string bounds;
  for (const llvm::DINode* node : array.getElements()) {
    const auto* range = dyn_cast<llvm::DISubrange>(node);
    const auto* count =
        range == nullptr ? nullptr : llvm::dyn_cast_if_present<ConstantInt*>(range->getCount());
    const bool isKnown = count != nullptr && !count->isNegative();
    bounds += '[' + (isKnown ? std::to_string(count->getZExtValue()) : "") + ']';
  }
  return bounds.empty() ? "[]" : bounds;
}

} // namespace

bool isCxx(const llvm::DISubprogram& function) {
  return function.getUnit() != nullptr &&
         llvm::dwarf::isCPlusPlus(
             static_cast<llvm::dwarf::SourceLanguage>(function.getUnit()->getSourceLanguage()));
}

std::string pathOf(const llvm::DIFile* file) {
  if (file == nullptr) return {};
  llvm::SmallString<128> path(file->getFilename());
  llvm::sys::fs::make_absolute(file->getDirectory(), path);
  // The directory is relative under -ffile-prefix-map.
  if (llvm::sys::fs::make_absolute(path)) return file->getFilename().str();
  llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return path.str().str();
}

std::string declarationOf(const DIType* type, const std::string& name, bool isCxx) {
  if (type == nullptr) return spaced("void", name);
  if (const auto* function = dyn_cast<llvm::DISubroutineType>(type))
    return declarationOf(resultOf(*function), name + parameterList(*function, {}, isCxx), isCxx);
  if (type->getTag() == llvm::dwarf::DW_TAG_array_type) {
    const auto* array = llvm::cast<DICompositeType>(type);
    return declarationOf(array->getBaseType(), name + boundsOf(*array), isCxx);
  }
  const auto* derived = dyn_cast<DIDerivedType>(type);
  const DIType* base = derived == nullptr ? nullptr : derived->getBaseType();
  switch (type->getTag()) {
  case llvm::dwarf::DW_TAG_pointer_type: return indirection(base, '*' + name, isCxx);
  case llvm::dwarf::DW_TAG_reference_type: return indirection(base, '&' + name, isCxx);
  case llvm::dwarf::DW_TAG_rvalue_reference_type: return indirection(base, "&&" + name, isCxx);
  case llvm::dwarf::DW_TAG_ptr_to_member_type:
    return indirection(base, recordName(derived->getClassType()) + "::*" + name, isCxx);
  case llvm::dwarf::DW_TAG_const_type: return qualifiedType("const", base, name, isCxx);
  case llvm::dwarf::DW_TAG_volatile_type: return qualifiedType("volatile", base, name, isCxx);
  case llvm::dwarf::DW_TAG_atomic_type: return qualifiedType("_Atomic", base, name, isCxx);
  case llvm::dwarf::DW_TAG_restrict_type: return declarationOf(base, name, isCxx);
  default: return spaced(namedType(*type, isCxx), name);
  }
}

std::string pointerTypeName(const DIType* pointee, bool isCxx) {
  while (pointee != nullptr && pointee != bare(pointee) && pointee->getName().empty())
    pointee = llvm::cast<DIDerivedType>(pointee)->getBaseType();
  return indirection(pointee, "*", isCxx);
}

std::string recordName(const DIType* type) {
  const DIType* named = bare(type);
  for (; named != nullptr && named->getName().empty() && type != bare(type);
       type = llvm::cast<DIDerivedType>(type)->getBaseType())
    if (!type->getName().empty()) named = type;
  if (named == nullptr || named->getName().empty()) return {};
  return asWritten(scopePrefix(named->getScope()) + named->getName().str());
}

std::string globalName(const llvm::GlobalValue& global) {
  if (const llvm::DIGlobalVariable* variable = declarationOf(global)) {
    const DIDerivedType* member = variable->getStaticDataMemberDeclaration();
    return scopePrefix(member != nullptr ? member->getScope() : variable->getScope()) +
           variable->getName().str();
  }
  const std::string symbol = llvm::GlobalValue::dropLLVMManglingEscape(global.getName()).str();
  std::string name = llvm::demangle(symbol);
  constexpr StringRef kAnonymous = "(anonymous namespace)::";
  for (std::size_t at = 0; (at = name.find(kAnonymous)) != std::string::npos;)
    name.erase(at, kAnonymous.size());
  name.resize(std::min(name.size(), name.find_first_of("([")));
  // What is left must read as a name: not `vtable for T`, not `.str.1`.
  const auto isNamePart = [](char c) { return llvm::isAlnum(c) || c == '_' || c == ':'; };
  return llvm::all_of(name, isNamePart) ? name : "";
}

FunctionNames::FunctionNames(const llvm::Module& module) {
  const auto note = [&](const llvm::DIVariable& variable) {
    if (isClosure(variable.getType()))
      closures_.try_emplace(bare(variable.getType()), variable.getName());
  };
  for (const llvm::DICompileUnit* unit : module.debug_compile_units())
    for (const llvm::DIGlobalVariableExpression* global : unit->getGlobalVariables())
      note(*global->getVariable());
  for (const Function& function : module)
    for (const Instruction& instruction : llvm::instructions(function))
      for (const llvm::DbgVariableRecord& record :
           llvm::filterDbgVars(instruction.getDbgRecordRange()))
        if (!record.getVariable()->isParameter()) note(*record.getVariable());
}

std::string FunctionNames::qualified(const llvm::DIScope* scope, bool withArguments) const {
  if (scope == nullptr || isa<llvm::DIFile>(scope) || isa<llvm::DICompileUnit>(scope)) return {};
  std::string outer = qualified(scope->getScope(), withArguments);
  StringRef name = withArguments ? scope->getName() : withoutTemplateArguments(scope->getName());
  if (const auto* type = dyn_cast<DIType>(scope); isClosure(type)) {
    name = closures_.lookup(type);
    if (name.empty()) name = "lambda";
  } else if (isClosure(dyn_cast_or_null<DIType>(scope->getScope())) &&
             name.starts_with("operator()")) {
    return outer;
  }
  const auto* space = dyn_cast<llvm::DINamespace>(scope);
  if (name.empty() || (space != nullptr && space->getExportSymbols())) return outer;
  return outer.empty() ? name.str() : outer + "::" + name.str();
}

std::string FunctionNames::nameOf(const llvm::DISubprogram& function) const {
  return qualified(&function, false);
}

std::string FunctionNames::signatureOf(const llvm::DISubprogram& function,
                                       llvm::ArrayRef<std::string> parameters) const {
  const bool cxx = isCxx(function);
  const llvm::DISubroutineType& type = *function.getType();
  std::string declarator =
      asWritten(qualified(&function, true)) + parameterList(type, parameters, cxx);
  const llvm::DITypeRefArray types = type.getTypeArray();
  const DIType* self = types.size() > 1 ? types[1] : nullptr;
  if (self != nullptr && self->isObjectPointer() && isConst(pointeeOf(self)) &&
      !isClosure(pointeeOf(self)))
    declarator += " const";
  if (type.isLValueReference()) declarator += " &";
  if (type.isRValueReference()) declarator += " &&";

  const auto* owner = dyn_cast_or_null<DIType>(function.getScope());
  const StringRef name = withoutTemplateArguments(function.getName());
  const bool hasNoResult =
      owner != nullptr && (name.starts_with("~") || name.starts_with("operator ") ||
                           name == withoutTemplateArguments(owner->getName()));
  return hasNoResult ? declarator : declarationOf(resultOf(type), declarator, cxx);
}

} // namespace tacit::instrument
