// Daikon's description of a program point, in either version of its format.
#pragma once

#include "import/line_reader.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tacit::import {

/// How a value, or each element of an array, is written.
enum class Representation : std::uint8_t { Boolean, Integer, Identity, Real, Text };

struct Variable {
  /// As samples spell it.
  std::string name;
  Representation representation = Representation::Integer;
  bool isArray = false;
  /// A 64-bit type with no sign.
  bool isUnsigned = false;
  /// A boolean, perhaps written as an integer.
  bool isTruth = false;
  bool isParameter = false;
  /// The name of a value's class.
  bool isClassName = false;
  /// Its fields are reached with a dot even in C.
  bool isEmbedded = false;
  /// Negative is comparable with all.
  std::int64_t comparability = -1;
  std::int64_t indexComparability = -1;
  /// Samples leave out a variable that has one.
  std::optional<std::string> constant;

  bool isSequence() const { return isArray || representation == Representation::Text; }
  friend bool operator==(const Variable&, const Variable&) = default;
};

struct Declaration {
  enum class Kind : std::uint8_t { Enter, Exit, Throw, Object, Class, Point };

  /// Unescaped, and split at the `:::`.
  std::string owner;
  std::string tag;
  Kind kind = Kind::Point;
  std::vector<Variable> variables;
  /// The points that its samples also count for. Version 1.0 leaves them to be guessed.
  std::optional<std::vector<std::string>> parents;

  std::string name() const { return tag.empty() ? owner : owner + ":::" + tag; }
  friend bool operator==(const Declaration&, const Declaration&) = default;
};

/// A method's entry and exits, or a free-standing point and no exits.
struct Method {
  /// Null if only exits are declared.
  const Declaration* entry = nullptr;
  std::vector<const Declaration*> exits;
};

/// What the header records of a file say.
struct Dialect {
  bool usesComparability = true;
  bool isC = false;
};

/// Thrown when the file ends inside a record.
struct CutOff {};

/// `\_` is a blank and `\\` a backslash.
std::string unescapeName(std::string_view name);

/// Reads what follows the line `DECLARE`.
Declaration readDeclarationV1(LineReader& lines, const Dialect& dialect);

/// Reads what follows the line `ppt NAME`.
Declaration readDeclarationV2(std::string_view name, LineReader& lines, const Dialect& dialect);

} // namespace tacit::import
