// The text of the lines that are reported.
#pragma once

#include "model/point.h"

#include <map>
#include <optional>
#include <set>

namespace tacit::localize {

class SourceText {
public:
  /// Empty if the file is gone, or is no longer what was compiled.
  std::string_view line(const model::SourceFile& file, std::uint32_t number);
  /// The paths of the files for which `line` had no text.
  const std::set<std::string>& missing() const { return missing_; }

private:
  std::map<std::string, std::vector<std::string>> files_;
  std::set<std::string> missing_;
};

struct ConditionText {
  std::string text;
  /// The compiler branches on `x` for `!x`, and swaps the ways on.
  bool isNegated = false;
};

/// The operand of `&&`, `||`, `?` or a statement whose first computed part is at `column`.
ConditionText conditionAt(std::string_view line, std::uint32_t column);

/// The name that starts at `column`, if it is called or is in capitals.
std::string possibleMacroAt(std::string_view line, std::uint32_t column);

struct Sides {
  std::string left;
  std::string right;
};

/// Of the comparison whose operator is at `column`. None if the line has something else there, as a
/// macro, or only a part of it.
std::optional<Sides> sidesAt(std::string_view line, std::uint32_t column, std::string_view sign);

} // namespace tacit::localize
