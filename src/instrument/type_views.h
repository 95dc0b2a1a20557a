// Which functions are the public operations of a type, at whose ends its invariant holds.
#pragma once

#include "instrument/places.h"
#include "instrument/subject.h"

namespace tacit::instrument {

enum class Role : std::uint8_t { Ordinary, Constructor, Destructor };
Role roleOf(const Function& function);

/// `object` is what `parameter` points to. Nothing if the function may see the invariant broken.
std::optional<model::TypeView> viewThrough(const Subject& subject, const Variable& parameter,
                                           const Place& object);

/// Those of a type's cells that each of its operations records.
std::vector<Cell> fieldsOfView(std::vector<Cell> cells);

/// A relation between two fields survives only if every operation tracks it. So fields that are
/// likely to be related are compared, whether or not they meet in this function.
void uniteFieldsOfView(Flows& flows, llvm::ArrayRef<Cell> fields);

} // namespace tacit::instrument
