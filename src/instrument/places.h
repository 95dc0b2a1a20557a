// Follows addresses through source types to the variables, members and elements that they name.
#pragma once

#include "instrument/source_types.h"
#include "instrument/term.h"

namespace tacit::instrument {

/// An object and its type.
struct Place {
  Expr expr;
  const DIType* type = nullptr;
};

struct BitField {
  Expr expr;
  model::Type type;
  /// From the low end of the storage unit.
  unsigned shift = 0;
};

using TypeTest = llvm::function_ref<bool(const DIType*)>;

Term pointerTo(const Place& place, Flow flow = kNoFlow);
inline Place targetOf(const Term& pointer) { return {dereferenced(pointer.expr), pointer.pointee}; }

/// The base or member `part` of `object`. Nothing for the insides of a library type.
std::optional<Place> partOf(const Place& object, const DIDerivedType& part);
/// The outermost object `offset` bytes into `object` whose type passes `test`.
std::optional<Place> findWithin(const Place& object, std::uint64_t offset, TypeTest test);
/// The bit-field of `bits` bits that is `shift` bits up in the storage unit at `pointer`.
std::optional<BitField> findBitField(const Term& pointer, unsigned shift, unsigned bits);

class Places {
public:
  Places(TypeIndex& types, const llvm::DataLayout& layout, bool isCxx)
      : types_(types), layout_(layout), isCxx_(isCxx) {}

  /// Makes `pointer` point to what an access of IR type `type` means, by a cast if it must.
  Term pointingAt(const Term& pointer, llvm::Type* type) const;
  /// The same for a source type, as an assignment does.
  Term pointingAt(const Term& pointer, const DIType* pointee) const;
  /// `indexes` are those of `element`, lifted.
  Term elementOf(const Term& pointer, const llvm::GEPOperator& element,
                 llvm::ArrayRef<Expr> indexes) const;
  /// `left - right`, in units of `size` bytes. Unknown if they do not point to things of that size.
  static Expr difference(const Term& left, const Term& right, std::uint64_t size);

private:
  Term castTo(const Term& pointer, const DIType* pointee) const;
  bool matches(llvm::Type* machine, const DIType* source) const;
  Term stepInto(const Term& pointer, llvm::StructType* record, unsigned field) const;

  TypeIndex& types_;
  const llvm::DataLayout& layout_;
  bool isCxx_;
};

} // namespace tacit::instrument
