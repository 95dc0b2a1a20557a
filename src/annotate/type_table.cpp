#include "annotate/type_table.h"

namespace tacit::annotate {
namespace {

using TypeKind = SourceType::Kind;

CXCursor declarationOf(CXType type) { return LIBCLANG(getTypeDeclaration)(type); }

std::string plainNameOf(CXType type) {
  std::string name = spellingOf(LIBCLANG(getUnqualifiedType)(type));
  for (const std::string_view noise : {"struct ", "union ", "enum ", "(anonymous namespace)::"})
    for (std::size_t at = 0; (at = name.find(noise)) != std::string::npos;)
      name.erase(at, noise.size());
  return name;
}

/// An instance of a template has no children to visit, but it does have fields.
std::vector<CXCursor> fieldsOf(CXCursor record) {
  std::vector<CXCursor> fields;
  if (typeOf(record).kind != CXType_Record) {
    fields = childrenOf(record);
    std::erase_if(fields, [](CXCursor each) { return kindOf(each) != CXCursor_FieldDecl; });
    return fields;
  }
  const auto add = [](CXCursor field, CXClientData list) {
    static_cast<std::vector<CXCursor>*>(list)->push_back(field);
    return CXVisit_Continue;
  };
  LIBCLANG(Type_visitFields)(typeOf(record), add, &fields);
  return fields;
}

TypeKind libraryKindOf(const std::string& name) {
  static const std::set<std::string> containers{"std::vector",       "std::deque",
                                                "std::array",        "std::span",
                                                "std::basic_string", "std::basic_string_view"};
  if (containers.contains(name)) return TypeKind::Container;
  if (name == "std::unique_ptr" || name == "std::shared_ptr") return TypeKind::SmartPointer;
  return name.starts_with("std::") && name != "std::pair" ? TypeKind::Other : TypeKind::Record;
}

} // namespace

bool isReference(CXType type) {
  const CXTypeKind kind = canonical(type).kind;
  return kind == CXType_LValueReference || kind == CXType_RValueReference;
}

const SourceType* TypeTable::of(CXType type) {
  type = canonical(type);
  if (isReference(type)) return of(LIBCLANG(getPointeeType)(type));
  if (const auto found = known_.find(type.data[0]); found != known_.end()) return found->second;
  SourceType& described = add();
  known_.emplace(type.data[0], &described);
  if (type.kind != CXType_Invalid) describe(described, type);
  return &described;
}

void TypeTable::describe(SourceType& described, CXType type) {
  described.name = plainNameOf(type);
  described.isConst = LIBCLANG(isConstQualifiedType)(type) != 0;
  described.isVolatile = LIBCLANG(isVolatileQualifiedType)(type) != 0 || type.kind == CXType_Atomic;
  if (type.kind == CXType_Unexposed || type.kind == CXType_Dependent || type.kind == CXType_Auto) {
    described.kind = TypeKind::Dependent;
    return;
  }
  if (type.kind != CXType_FunctionProto && type.kind != CXType_FunctionNoProto)
    described.size = std::max(LIBCLANG(Type_getSizeOf)(type), 0LL);
  if (type.kind >= CXType_Bool && type.kind <= CXType_Int128 && described.size <= 8) {
    described.kind = TypeKind::Integer;
    described.isSigned = type.kind >= CXType_Char_S;
    described.isBool = type.kind == CXType_Bool;
  } else if (type.kind == CXType_Enum) {
    described.kind = TypeKind::Enum;
    described.isSigned = of(LIBCLANG(getEnumDeclIntegerType)(declarationOf(type)))->isSigned;
  } else if (type.kind == CXType_Void) {
    described.kind = TypeKind::Void;
  } else if (type.kind == CXType_Float || type.kind == CXType_Double) {
    described.kind = TypeKind::Float;
  } else if (type.kind == CXType_Pointer) {
    described.kind = TypeKind::Pointer;
    described.target = of(LIBCLANG(getPointeeType)(type));
  } else if (const CXType element = LIBCLANG(getArrayElementType)(type);
             element.kind != CXType_Invalid) {
    described.kind = TypeKind::Array;
    described.target = of(element);
    described.count = std::max(LIBCLANG(getArraySize)(type), 0LL);
  } else if (type.kind == CXType_Record) {
    describeRecord(described, type);
  }
}

void TypeTable::describeRecord(SourceType& described, CXType type) {
  const CXCursor record = declarationOf(type);
  described.isFromSystem = isInSystemHeader(record);
  described.kind = libraryKindOf(qualifiedNameOf(record));
  if (described.is(TypeKind::Record))
    addFields(described, record, false);
  else if (!described.is(TypeKind::Other))
    described.target = of(LIBCLANG(Type_getTemplateArgumentAsType)(type, 0));
}

void TypeTable::addFields(SourceType& described, CXCursor record, bool inUnion) {
  inUnion = inUnion || kindOf(record) == CXCursor_UnionDecl;
  for (const CXCursor field : fieldsOf(record)) {
    const CXCursor inner = declarationOf(canonical(typeOf(field)));
    if (LIBCLANG(Cursor_isAnonymousRecordDecl)(inner) != 0) {
      addFields(described, inner, inUnion);
      continue;
    }
    Field added{.name = nameOf(field),
                .type = of(typeOf(field)),
                .bits = static_cast<unsigned>(std::max(LIBCLANG(getFieldDeclBitWidth)(field), 0)),
                .privateTo = privateTo(field),
                .isProtected = LIBCLANG(getCXXAccessSpecifier)(field) == CX_CXXProtected,
                .inUnion = inUnion};
    described.fields.push_back(std::move(added));
  }
  for (const CXCursor base : childrenOf(record))
    if (kindOf(base) == CXCursor_CXXBaseSpecifier && of(typeOf(base))->is(TypeKind::Record))
      addFields(described, declarationOf(canonical(typeOf(base))), false);
}

const SourceType* TypeTable::pointerTo(const SourceType* target) {
  SourceType& pointer = add();
  pointer = {.kind = TypeKind::Pointer, .name = target->name + " *", .size = 8, .target = target};
  return &pointer;
}

const SourceType* TypeTable::selfIn(CXCursor record) {
  if (canonical(typeOf(record)).kind == CXType_Record) return pointerTo(of(typeOf(record)));
  SourceType& described = add();
  described = {.kind = TypeKind::Record, .name = qualifiedNameOf(record)};
  addFields(described, record, false);
  return pointerTo(&described);
}

Variable TypeTable::variable(CXCursor declaration) {
  Variable variable{.name = nameOf(declaration),
                    .type = of(typeOf(declaration)),
                    .isReference = isReference(typeOf(declaration)),
                    .isParameter = kindOf(declaration) == CXCursor_ParmDecl};
  if (variable.isParameter && !variable.isReference && variable.type->is(TypeKind::Array))
    variable.type = pointerTo(variable.type->target);
  return variable;
}

std::string signatureSpellingOf(CXType type, bool isCxx) {
  const std::string qualifier = LIBCLANG(isConstQualifiedType)(type) != 0 ? "const " : "";
  const auto pointee = [&] { return signatureSpellingOf(LIBCLANG(getPointeeType)(type), isCxx); };
  switch (type.kind) {
  case CXType_Pointer: return pointee() + " *" + qualifier;
  case CXType_LValueReference: return pointee() + " &";
  case CXType_RValueReference: return pointee() + " &&";
  case CXType_ConstantArray:
  case CXType_IncompleteArray:
    return signatureSpellingOf(LIBCLANG(getArrayElementType)(type), isCxx) + " *";
  case CXType_Elaborated:
    return qualifier + signatureSpellingOf(LIBCLANG(Type_getNamedType)(type), isCxx);
  case CXType_Typedef: return qualifier + qualifiedNameOf(declarationOf(type));
  default: return isCxx ? qualifier + plainNameOf(canonical(type)) : spellingOf(type);
  }
}

} // namespace tacit::annotate
