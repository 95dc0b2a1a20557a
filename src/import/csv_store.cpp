#include "import/csv_store.h"

#include "base/error.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>

namespace tacit::import {
namespace {

void checkSpool(bool succeeded) {
  if (succeeded) return;
  throw Error(fmt::format("cannot keep the rows in a temporary file: {}; make room in {}",
                          std::strerror(errno), P_tmpdir));
}

} // namespace

std::size_t CsvStore::addTable(const std::string& file, const std::string& function,
                               const std::vector<CsvColumn>& columns) {
  const auto [entry, isNew] = indices_.try_emplace({function, columns}, tables_.size());
  if (isNew) tables_.emplace_back(file, function, columns);
  return entry->second;
}

void CsvStore::addRow(std::size_t table, std::span<const CsvValue> values) {
  if (!spool_) spool_.reset(std::tmpfile());
  checkSpool(spool_ && std::fwrite(&table, sizeof table, 1, spool_.get()) == 1 &&
             std::fwrite(values.data(), values.size_bytes(), 1, spool_.get()) == 1);
  ++rowCount_;
}

void CsvStore::writeRows(RowWriter& rows) {
  if (!spool_) return;
  checkSpool(std::fseek(spool_.get(), 0, SEEK_SET) == 0);
  std::vector<CsvValue> values;
  for (std::uint64_t row = 0; row < rowCount_; ++row) {
    std::size_t table = 0;
    checkSpool(std::fread(&table, sizeof table, 1, spool_.get()) == 1);
    values.resize(tables_[table].columns().size());
    checkSpool(std::fread(values.data(), std::span(values).size_bytes(), 1, spool_.get()) == 1);
    tables_[table].write(values, rows);
  }
}

} // namespace tacit::import
