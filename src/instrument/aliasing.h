// Sorts memory into classes that cannot overlap, by type and by field.
#pragma once

#include "instrument/ir.h"
#include "instrument/library.h"
#include "instrument/source_types.h"

namespace tacit::instrument {

using model::AliasClass;

/// The `scalar` of a container's length, and the `object` of its elements.
inline constexpr std::uint32_t kLengthClass = 1;
inline constexpr std::uint32_t kElementClass = 2;
/// What `calloc` writes: memory that nothing else can have pointed to.
inline constexpr AliasClass kFreshZeros{4, 4};

std::uint32_t scalarClass(const model::Type& type);
/// Made of sizes and not names, so that the IR and the debug information give the same.
std::uint32_t fieldClass(std::uint64_t recordBytes, std::uint64_t offset);

class Aliasing {
public:
  Aliasing(const llvm::DataLayout& layout, TypeIndex& types, Library& library)
      : layout_(layout), types_(types), library_(library) {}

  /// All zeros if the access spans several fields.
  AliasClass ofAccess(const Value* pointer, llvm::Type* accessed);
  AliasClass ofLength(const Value* container);
  /// Everything that a write of unknown extent through `pointer` can hit.
  std::vector<AliasClass> ofObject(const Value* pointer);

private:
  struct Location {
    llvm::Type* type = nullptr;
    std::uint32_t object = 0;
    bool inUnion = false;
  };

  Location locate(const Value* pointer);
  Location locateElement(const llvm::GEPOperator& element);
  Location enter(Location outer, unsigned index) const;
  void addLeaves(const Location& location, std::set<AliasClass>& leaves) const;
  const DIType* declaredType(const Value* pointer);

  const llvm::DataLayout& layout_;
  TypeIndex& types_;
  Library& library_;
};

} // namespace tacit::instrument
