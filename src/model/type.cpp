#include "model/type.h"

#include "base/text.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace tacit::model {
namespace {

struct NamedInteger {
  std::string_view name;
  std::uint8_t bits;
  bool isSigned;
};

constexpr auto kNamedIntegers = std::to_array<NamedInteger>({
    {"size_t", 64, false},
    {"ssize_t", 64, true},
    {"ptrdiff_t", 64, true},
    {"intptr_t", 64, true},
    {"uintptr_t", 64, false},
    {"intmax_t", 64, true},
    {"uintmax_t", 64, false},
});

/// `int32_t`, `uint3_t`.
std::optional<Type> sizedInteger(std::string_view name) {
  const bool isSigned = !name.starts_with('u');
  if (!isSigned) name.remove_prefix(1);
  if (!name.starts_with("int") || !name.ends_with("_t")) return std::nullopt;
  const std::string_view digits = name.substr(3, name.size() - 5);
  std::uint8_t bits = 0;
  const char* end = std::from_chars(digits.begin(), digits.end(), bits).ptr;
  if (end != digits.end() || bits == 0 || bits > 128) return std::nullopt;
  return Type{.bits = bits, .isSigned = isSigned};
}

/// `unsigned long long int`, with the keywords in any order.
std::optional<Type> keywordInteger(std::string_view name) {
  if (name.empty()) return std::nullopt;
  Type type{.bits = 32};
  while (!name.empty()) {
    const std::string_view word = name.substr(0, name.find(' '));
    name.remove_prefix(std::min(word.size() + 1, name.size()));
    if (word == "unsigned") {
      type.isSigned = false;
    } else if (word == "char") {
      type.kind = Type::Kind::Char;
      type.bits = 8;
    } else if (word == "short") {
      type.bits = 16;
    } else if (word == "long") {
      type.bits = 64;
    } else if (word == "__int128") {
      type.bits = 128;
    } else if (word != "int" && word != "signed") {
      return std::nullopt;
    }
  }
  return type;
}

} // namespace

Int Type::lowest() const {
  if (!isSigned || isPointer() || kind == Kind::Bool) return 0;
  return -highest() - 1;
}

Int Type::highest() const {
  if (kind == Kind::Bool) return 1;
  const unsigned magnitudeBits = isSigned && !isPointer() ? bits - 1U : bits;
  return magnitudeBits >= 127 ? kIntMax : (Int{1} << magnitudeBits) - 1;
}

std::string integerTypeName(unsigned bits, bool isSigned) {
  return (isSigned ? "int" : "uint") + std::to_string(bits) + "_t";
}

std::optional<Type> integerTypeNamed(std::string_view name) {
  if (name.starts_with("std::")) name.remove_prefix(5);
  if (auto type = sizedInteger(name)) return type;
  if (name == "bool" || name == "_Bool")
    return Type{.kind = Type::Kind::Bool, .bits = 8, .isSigned = false};
  for (const NamedInteger& named : kNamedIntegers)
    if (named.name == name) return Type{.bits = named.bits, .isSigned = named.isSigned};
  return keywordInteger(name);
}

std::uint32_t pointeeSizeOf(std::string_view pointerType) {
  std::string_view pointee = trimmed(pointerType.substr(0, pointerType.size() - 1));
  if (pointee.starts_with("const ")) pointee.remove_prefix(6);
  if (pointee.ends_with('*') || pointee == "double") return 8;
  if (pointee == "float") return 4;
  if (pointee == "void") return 1;
  const std::optional<Type> type = integerTypeNamed(pointee);
  return type ? type->bits / 8U : 0;
}

} // namespace tacit::model
