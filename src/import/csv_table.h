// The calls of one function in PRECIS's trace format, as a point and its rows.
#pragma once

#include "import/names.h"
#include "import/row_writer.h"

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace tacit::import {

struct CsvColumn {
  enum class Role : std::uint8_t { Input, Output, Predicate };

  Role role = Role::Input;
  std::string name;

  friend auto operator<=>(const CsvColumn&, const CsvColumn&) = default;
};

struct CsvValue {
  enum class Form : Word { Absent, Signed, Unsigned, Real };

  /// `Unsigned` is only for what `Signed` cannot hold. A predicate that was not reached is absent.
  Form form = Form::Absent;
  Word word = 0;
};

/// The file gives no types, so every row is noted before the point is made.
class CsvTable {
public:
  CsvTable(std::string file, std::string function, std::vector<CsvColumn> columns);

  const std::vector<CsvColumn>& columns() const { return columns_; }

  /// Gives the column, if any, that no type can hold with these values in it.
  const CsvColumn* note(std::span<const CsvValue> values);
  void write(std::span<const CsvValue> values, RowWriter& rows);

private:
  struct Seen {
    bool negative = false;
    bool beyondSigned = false;
    bool real = false;
  };

  void describe();
  model::Type typeOf(std::size_t column) const;
  void addPredicate(const CsvColumn& column, UniqueNames& names);

  std::string file_;
  std::vector<CsvColumn> columns_;
  std::vector<Seen> seen_;
  /// The index in the file of each of the point's columns.
  std::vector<std::size_t> order_;
  std::shared_ptr<model::Point> point_ = std::make_shared<model::Point>();
  std::uint32_t pointId_ = model::kNone;
  Row row_;
};

} // namespace tacit::import
