// Questions about the types that debug information describes. A null type is `void`.
#pragma once

#include "instrument/ir.h"

#include <llvm/ADT/StringMap.h>

namespace tacit::instrument {

/// Without typedefs and qualifiers.
const DIType* bare(const DIType* type);
bool isConst(const DIType* type);
/// Reading such a thing may have an effect, or race with another thread.
bool isVolatileOrAtomic(const DIType* type);
bool isReference(const DIType* type);
/// Of a pointer or reference; otherwise null.
const DIType* pointeeOf(const DIType* type);
std::uint64_t sizeOf(const DIType* type);

/// A struct, class or union, or else null.
const DICompositeType* asRecord(const DIType* type);
const DICompositeType* asArray(const DIType* type);
const DIType* elementOf(const DICompositeType& array);
bool isUnion(const DIType* type);
/// Whether it is declared in `std` or one of its helper namespaces.
bool isLibraryType(const DIType* type);
/// Whether it is the type of a lambda.
bool isClosure(const DIType* type);

/// The data members and the bases that lie at a fixed offset.
llvm::SmallVector<const DIDerivedType*, 16> partsOf(const DICompositeType& record);
inline bool isBase(const DIDerivedType& part) {
  return part.getTag() == llvm::dwarf::DW_TAG_inheritance;
}

/// In bytes. For a bit-field, that of the unit which it shares with its neighbours.
std::uint64_t storageOffsetOf(const DIDerivedType& part);

/// Nothing for aggregates, and for floats that a double cannot hold. A reference is a pointer.
std::optional<model::Type> scalarOf(const DIType* type);
/// The same for a member, which may be a bit-field.
std::optional<model::Type> scalarOfMember(const DIDerivedType& member);
/// Whether a row can hold a value of this IR type.
bool isRecordable(const llvm::Type* type);
/// Whether the two agree in kind and size.
bool represents(const llvm::Type* machine, const DIType* source);
/// Whether `machine` is what the compiler makes of this record.
bool isLayoutOf(llvm::StructType* machine, const DIType* source, const llvm::DataLayout& layout);

/// Null for a variable that another file defines, and for one that the compiler made.
const llvm::DIGlobalVariable* declarationOf(const llvm::GlobalValue& global);

/// `Stack` for `Stack<int>`.
StringRef withoutTemplateArguments(StringRef name);

/// Finds source types for values that have only an IR type, such as the target of a cast.
class TypeIndex {
public:
  explicit TypeIndex(const llvm::Module& module) : module_(module) {}

  /// Null if the module describes no such type.
  const DIType* describe(llvm::Type* type, bool isSigned = true);

private:
  const DIType* findRecord(llvm::StructType* type);

  const llvm::Module& module_;
  std::optional<llvm::StringMap<llvm::SmallVector<const DIType*, 1>>> records_;
};

} // namespace tacit::instrument
