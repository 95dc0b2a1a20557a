#include "import/csv_reader.h"

#include "base/error.h"
#include "base/text.h"
#include "import/csv_fields.h"
#include "import/csv_values.h"
#include "import/input_limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace tacit::import {
namespace {

/// Leaves room for the empty columns that a sheet may have.
constexpr std::size_t kMaxFields = 16 * kMaxCsvColumns;

CsvColumn::Role roleOf(std::string_view mark) {
  if (sameWord(mark, "i")) return CsvColumn::Role::Input;
  return sameWord(mark, "o") ? CsvColumn::Role::Output : CsvColumn::Role::Predicate;
}

class CsvParser {
public:
  CsvParser(LineReader& lines, CsvStore& store) : lines_(lines), store_(store), parser_(lines) {}

  bool read() {
    while (const auto line = nextRow()) {
      const std::string_view text = bareText(*line);
      if (const auto separator = separatorOfRoles(*line)) {
        readHeader(*line, *separator);
      } else if (text.ends_with(':')) {
        setFunction(trimmed(text.substr(0, text.size() - 1)));
        table_.reset();
        hasColon_ = true;
      } else if (table_) {
        readRow(*line);
      } else {
        readTitle(*line);
      }
    }
    if (positions_.empty() && whole_) {
      throw Error(fmt::format("{}: no row marks the columns; after the line 'function:', add one "
                              "such as i,i,p,o for inputs, predicates and outputs",
                              lines_.name()));
    }
    parser_.finish(separator_);
    return whole_ && table_.has_value();
  }

private:
  /// Passes over blank rows and comments.
  std::optional<std::string_view> nextRow() {
    while (const auto line = lines_.nextRaw()) {
      const std::string_view text = bareText(*line);
      const bool isComment = text.starts_with('#') && !sameWord(text.substr(0, 4), "#N/A");
      if (!text.empty() && !isComment) return line;
    }
    return std::nullopt;
  }

  void setFunction(std::string_view name) {
    if (name.size() > kMaxNameBytes) failOnLongName();
    function_ = name;
  }

  /// Text before a header is a title, or the function's name without its colon. Rows of values
  /// must not pass for either.
  void readTitle(std::string_view line) {
    const std::string_view text = bareText(line);
    const std::string_view firstField = bareText(text.substr(0, text.find_first_of(",;|\t")));
    if (hasColon_ && !lines_.lineIsOpen() && (!positions_.empty() || parseReal(firstField))) {
      lines_.fail(fmt::format("found {} before a row that marks each column of {} as i, p or o; "
                              "add or correct that row",
                              shown(text), shown(function_)));
    }
    if (!hasColon_) setFunction(text.substr(0, kMaxNameBytes));
  }

  void readHeader(std::string_view roles, char separator) {
    if (function_.empty()) lines_.fail("the function has no name; put a line 'name:' above");
    hasColon_ = false;
    table_.reset();
    separator_ = separator;
    std::vector<CsvColumn> columns = readRoles(roles);
    const auto names = nextRow();
    if (!names || lines_.lineIsOpen()) {
      whole_ = false;
      return;
    }
    readNames(*names, columns);
    table_ = store_.addTable(lines_.name(), function_, columns);
  }

  std::vector<CsvColumn> readRoles(std::string_view line) {
    splitFields(line, separator_, kMaxFields, fields_);
    std::vector<CsvColumn> columns;
    positions_.clear();
    for (std::size_t field = 0; field < fields_.size(); ++field) {
      if (fields_[field].empty()) continue;
      if (!isOneOf(fields_[field], {"i", "p", "o"})) {
        if (lines_.lineIsOpen()) break;
        lines_.fail(fmt::format("{} is not i, p or o; use one separator throughout the row",
                                shown(fields_[field])));
      }
      positions_.push_back(field);
      columns.push_back({.role = roleOf(fields_[field])});
    }
    if (columns.size() > kMaxCsvColumns || fields_.size() == kMaxFields) {
      lines_.fail(fmt::format("{} has more columns than the limit of {}; trace fewer values",
                              shown(function_), kMaxCsvColumns));
    }
    return columns;
  }

  void readNames(std::string_view line, std::vector<CsvColumn>& columns) {
    if (const auto complaint = split(line)) lines_.fail(*complaint);
    std::set<CsvColumn> distinct;
    for (std::size_t index = 0; index < columns.size(); ++index) {
      const std::string_view name = fields_[positions_[index]];
      if (name.size() > kMaxNameBytes) failOnLongName();
      if (name.empty() ||
          (columns[index].role != CsvColumn::Role::Predicate && parseInteger(name))) {
        lines_.fail(fmt::format("column {} has no name; name each in the row under i, p and o",
                                positions_[index] + 1));
      }
      columns[index].name = name;
      if (!distinct.insert(columns[index]).second) {
        lines_.fail(fmt::format("two columns of one role are named {}; rename one", shown(name)));
      }
    }
  }

  /// Gives what is wrong with the line's fields, if anything.
  std::optional<std::string> split(std::string_view line) {
    if (!splitFields(line, separator_, kMaxFields, fields_)) {
      return "a quote is not closed; close it on the same line";
    }
    const auto filled = [&](std::size_t field) { return !fields_[field].empty(); };
    const auto all = fields_.size() - std::ranges::count(fields_, std::string_view());
    if (fields_.size() > positions_.back() &&
        std::cmp_equal(std::ranges::count_if(positions_, filled), all)) {
      return std::nullopt;
    }
    return fmt::format("the row has {} but {} has {}; give one for each, with "
                       "INVALID for a value that is missing, and quote any that holds a separator",
                       counted(fields_.size(), "field"), shown(function_),
                       counted(positions_.back() + 1, "column"));
  }

  std::optional<std::string> parseValues(std::span<const CsvColumn> columns) {
    values_.clear();
    for (std::size_t index = 0; index < columns.size(); ++index) {
      const std::string_view cell = fields_[positions_[index]];
      const CsvColumn& column = columns[index];
      const auto value = parser_.parse(cell, column.role);
      if (!value) {
        return fmt::format("{} is no value for {}; write {}", shown(cell), shown(column.name),
                           column.role == CsvColumn::Role::Predicate
                               ? "1, 0 or X"
                               : "a number of at most 64 bits with no grouping, or INVALID");
      }
      values_.push_back(*value);
    }
    return std::nullopt;
  }

  void readRow(std::string_view line) {
    CsvTable& table = store_.table(*table_);
    std::optional<std::string> complaint = split(line);
    const bool fits = !complaint;
    if (fits) complaint = parseValues(table.columns());
    if (lines_.lineIsOpen() && isStartOfRow(line, complaint.has_value())) {
      whole_ = false;
    } else if (!complaint) {
      if (const CsvColumn* column = table.note(values_)) {
        lines_.fail(fmt::format("{} has both negative values and ones above 2^63; write them all "
                                "with a sign or all without",
                                shown(column->name)));
      }
      store_.addRow(*table_, values_);
    } else if (!fits || !repeatsNames(table.columns())) {
      readNameOrFail(line, *complaint);
    }
  }

  /// Whether the file's last line, which has no line end, is a row that was cut short.
  bool isStartOfRow(std::string_view line, bool malformed) const {
    if (fields_.size() != positions_.back() + 1) return fields_.size() <= positions_.back();
    const std::string last = lowered(fields_.back());
    if (!malformed) return last.empty() || lines_.truncated();
    return std::ranges::count(line, '"') % 2 != 0 || last == "-" ||
           (!last.empty() && std::string_view("invalid").starts_with(last) && last != "invalid");
  }

  bool repeatsNames(std::span<const CsvColumn> columns) const {
    return std::ranges::equal(columns, positions_, [&](const CsvColumn& column, std::size_t field) {
      return column.name == fields_[field];
    });
  }

  /// Lone text right above a row of roles names the next function, even with no colon.
  void readNameOrFail(std::string_view line, const std::string& complaint) {
    const std::string message = lines_.place() + ": " + complaint;
    const std::string text(bareText(line));
    const bool couldBeName = text.find(separator_) == std::string::npos && !parseReal(text);
    const auto next = couldBeName ? nextRow() : std::nullopt;
    if (!next || !separatorOfRoles(*next)) throw Error(message);
    setFunction(text);
    lines_.putBack();
  }

  [[noreturn]] void failOnLongName() const {
    lines_.fail(
        fmt::format("a name is longer than the limit of {} bytes; shorten it", kMaxNameBytes));
  }

  LineReader& lines_;
  CsvStore& store_;
  CsvValueParser parser_;
  std::string function_;
  /// Whether a line `name:` awaits its header.
  bool hasColon_ = false;
  bool whole_ = true;
  char separator_ = ',';
  std::optional<std::size_t> table_;
  /// The field that holds each column.
  std::vector<std::size_t> positions_;
  std::vector<std::string_view> fields_;
  std::vector<CsvValue> values_;
};

} // namespace

bool readCsv(LineReader& lines, CsvStore& store) { return CsvParser(lines, store).read(); }

} // namespace tacit::import
