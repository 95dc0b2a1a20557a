#include "import/csv_values.h"

#include "base/error.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace tacit::import {
namespace {

CsvValue integerValue(Int value) {
  return {value > INT64_MAX ? CsvValue::Form::Unsigned : CsvValue::Form::Signed,
          static_cast<Word>(value)};
}

} // namespace

std::optional<CsvValue> CsvValueParser::parse(std::string_view cell, CsvColumn::Role role) {
  const std::optional<CsvValue> number = parseNumber(cell);
  const bool isPredicate = role == CsvColumn::Role::Predicate;
  if (number) {
    const bool isTruth = number->form == CsvValue::Form::Signed && number->word <= 1;
    return isPredicate && !isTruth ? std::nullopt : number;
  }
  if (isOneOf(cell, {"INVALID", "", "NA", "N/A", "#N/A"}) || (isPredicate && sameWord(cell, "X"))) {
    return CsvValue{};
  }
  return std::nullopt;
}

std::optional<CsvValue> CsvValueParser::parseNumber(std::string_view cell) {
  if (const auto integer = parseInteger(cell)) return integerValue(*integer);
  constexpr std::string_view kMinusSign = "\xe2\x88\x92";
  if (cell.starts_with(kMinusSign)) {
    return parseNumber('-' + std::string(cell.substr(kMinusSign.size())));
  }
  // An integer that is too large must not be rounded in silence.
  if (cell.find_first_not_of("+-0123456789") == std::string_view::npos) return std::nullopt;
  const auto real = parseReal(cell);
  if (!real) return std::nullopt;
  noteMark(cell);
  // Spreadsheets write 3 as 3.0 or 3.00. Below this, a double holds every integer.
  constexpr double kExact = 0x1p53;
  if (std::abs(*real) < kExact && std::trunc(*real) == *real) {
    return integerValue(static_cast<std::int64_t>(*real));
  }
  return CsvValue{CsvValue::Form::Real, std::bit_cast<Word>(*real)};
}

void CsvValueParser::noteMark(std::string_view cell) {
  const std::string_view digits = cell.substr(cell.find_first_not_of("+-"));
  const std::size_t at = digits.find_first_of(".,");
  if (at == std::string_view::npos) return;
  Mark& mark = digits[at] == '.' ? point_ : comma_;
  const bool couldGroup = at >= 1 && at <= 3 && digits[0] != '0' && digits.size() == at + 4 &&
                          std::ranges::all_of(digits.substr(at + 1), isDigit);
  if (!couldGroup) {
    mark.isDecimal = true;
  } else if (mark.doubt.empty()) {
    mark.doubt = fmt::format("{}: {} could have a decimal mark or a thousands separator; save the "
                             "file with decimal points and no thousands separators",
                             lines_.place(), shown(cell));
  }
}

void CsvValueParser::finish(char separator) const {
  // Spreadsheets separate with semicolons where the comma is the decimal mark.
  const bool commaIsDecimal =
      comma_.isDecimal || (separator == ';' && !point_.isDecimal && point_.doubt.empty());
  if (!comma_.doubt.empty() && !commaIsDecimal) throw Error(comma_.doubt);
  const bool pointIsDecimal = point_.isDecimal || (separator != ';' && !comma_.isDecimal);
  if (!point_.doubt.empty() && !pointIsDecimal) throw Error(point_.doubt);
}

} // namespace tacit::import
