#include "import/polynomial_columns.h"

namespace tacit::import {

std::vector<model::ColumnId> polynomialColumnsOf(const model::Point& point) {
  constexpr std::size_t kMostColumns = 8;
  std::vector<model::ColumnId> columns;
  for (model::ColumnId id = 0; id < point.fixedColumns; ++id) {
    const model::Column& column = point.columns[id];
    if (column.type.kind == model::Type::Kind::Integer && column.meaning.is(model::Op::Name)) {
      columns.push_back(id);
    }
  }
  if (columns.size() < 2 || columns.size() > kMostColumns) columns.clear();
  return columns;
}

} // namespace tacit::import
