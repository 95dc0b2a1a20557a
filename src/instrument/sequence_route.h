// Objects that a probe can find again by itself: a variable, and then members and pointers.
#pragma once

#include "instrument/places.h"
#include "instrument/subject.h"

namespace tacit::instrument {

struct Route {
  /// The storage of a variable, or a global. Null for the value that the function returns.
  Value* root = nullptr;
  /// The first is from the root. Before each of the others a pointer is read.
  llvm::SmallVector<std::uint64_t, 3> offsets{0};
  Place place;

  bool operator==(const Route& other) const {
    return root == other.root && place.expr == other.place.expr;
  }
};

/// The object at `address` whose type passes `test`.
std::optional<Route> routeTo(Subject& subject, Value* address, TypeTest test);
/// The scalar that `value` is a read of, give or take a change of width.
std::optional<Route> routeOf(Subject& subject, Value* value);
/// `part` of the record that `record` leads to.
std::optional<Route> routeToPart(Route record, const DIDerivedType& part);
Route routeOfVariable(const Variable& variable);

/// The variable that the route names, if it goes no further.
const Variable* variableOf(const Subject& subject, const Route& route);

Value* withoutWidening(Value* value);
/// The class that the lifter gives to what is read or written at `address`.
Flow flowAt(Subject& subject, Value* address, llvm::Type* type);
Flow flowOfValue(Subject& subject, Value* value);

} // namespace tacit::instrument
