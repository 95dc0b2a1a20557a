#pragma once

#include "base/integer.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tacit::model {

struct Enumerator {
  std::string name;
  Int value = 0;
};

/// The source type of a scalar.
struct Type {
  enum class Kind : std::uint8_t { Integer, Bool, Char, Enum, Pointer, Float };

  Kind kind = Kind::Integer;
  /// A bit-field has its own width. A 128-bit value is recorded when it fits its word.
  std::uint8_t bits = 64;
  bool isSigned = true;
  /// What pointer arithmetic scales by. Zero for functions and for identities that are no
  /// addresses; one for `void`.
  std::uint32_t pointeeSize = 0;
  std::shared_ptr<const std::vector<Enumerator>> enumerators;

  bool isPointer() const { return kind == Kind::Pointer; }
  bool isFloat() const { return kind == Kind::Float; }
  bool isIntegral() const { return !isPointer() && !isFloat(); }

  /// The number that a row's word stands for, unless this is a float.
  Int decode(std::uint64_t word) const {
    return isSigned && !isPointer() ? Int{static_cast<std::int64_t>(word)} : Int{word};
  }
  Int lowest() const;
  Int highest() const;
};

/// The target of a cast that wraps: `uint32_t`, `int8_t`, `uint128_t`, or `uint3_t` for a
/// bit-field.
std::string integerTypeName(unsigned bits, bool isSigned);
/// The inverse, which also knows C's own names (`unsigned char`, `size_t`).
std::optional<Type> integerTypeNamed(std::string_view name);
/// For the target of a pointer cast. Zero where the name alone does not tell.
std::uint32_t pointeeSizeOf(std::string_view pointerType);

} // namespace tacit::model
