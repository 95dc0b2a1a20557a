#pragma once

#include "import/csv_table.h"
#include "import/line_reader.h"

#include <optional>
#include <string>

namespace tacit::import {

/// Reads the cells of one file, and watches for numbers that could be read in two ways.
class CsvValueParser {
public:
  explicit CsvValueParser(const LineReader& lines) : lines_(lines) {}

  /// Nothing if the cell is malformed.
  std::optional<CsvValue> parse(std::string_view cell, CsvColumn::Role role);

  /// Throws if the file never settled whether the mark in `1,234` or `1.234` is a decimal one.
  void finish(char separator) const;

private:
  /// The uses of the point or the comma in numbers.
  struct Mark {
    bool isDecimal = false;
    /// The complaint about the first number in which it could separate thousands.
    std::string doubt;
  };

  std::optional<CsvValue> parseNumber(std::string_view cell);
  void noteMark(std::string_view cell);

  const LineReader& lines_;
  Mark point_;
  Mark comma_;
};

} // namespace tacit::import
