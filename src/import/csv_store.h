#pragma once

#include "import/csv_table.h"

#include <cstdio>
#include <map>
#include <memory>

namespace tacit::import {

/// Holds the rows of all CSV files until the type of each column is known. They wait in a
/// temporary file, so that memory does not grow with them.
class CsvStore {
public:
  /// A header that was seen before gives the same table again.
  std::size_t addTable(const std::string& file, const std::string& function,
                       const std::vector<CsvColumn>& columns);
  CsvTable& table(std::size_t index) { return tables_[index]; }

  void addRow(std::size_t table, std::span<const CsvValue> values);
  void writeRows(RowWriter& rows);

private:
  std::vector<CsvTable> tables_;
  std::map<std::pair<std::string, std::vector<CsvColumn>>, std::size_t> indices_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> spool_{nullptr, std::fclose};
  std::uint64_t rowCount_ = 0;
};

} // namespace tacit::import
