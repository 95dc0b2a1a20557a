// Finds what the source calls the bytes at some offset in an object.
#pragma once

#include "instrument/source_types.h"

namespace tacit::symbolic {

using llvm::DIType;

/// A scalar that is no bit-field and lies in no union.
struct Leaf {
  const DIType* type = nullptr;
  std::int64_t offset = 0;
  /// Which element of the object it is in, and the way on from there: `.corners[2].x`.
  std::int64_t element = 0;
  std::string path;
  /// The outermost type of the standard library that it is part of, and where that starts.
  const DIType* library = nullptr;
  std::int64_t libraryOffset = 0;
};

/// The object is a row of `element`s, which may be null.
std::optional<Leaf> leafAt(const DIType* element, std::int64_t offset);

bool isPointerType(const DIType* type);
bool isFunctionPointer(const DIType* type);
bool isBoolType(const DIType* type);
/// The size of the scalars of an array or scalar, if they can be read as units. Otherwise 1.
unsigned granuleOf(const DIType* type);

} // namespace tacit::symbolic
