#include "import/csv_table.h"

#include "import/polynomial_columns.h"
#include "import/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

namespace tacit::import {
namespace {

using Form = CsvValue::Form;

constexpr std::int64_t kNotReached = -1;
constexpr std::uint32_t kPredicateBits = 2;

Word asReal(const CsvValue& value) {
  if (value.form == Form::Real) return value.word;
  return std::bit_cast<Word>(value.form == Form::Signed
                                 ? static_cast<double>(static_cast<std::int64_t>(value.word))
                                 : static_cast<double>(value.word));
}

/// `p3` for `P3` or `3`.
std::string predicateName(std::string_view name) {
  const std::string_view number = name.substr(name.starts_with('P') ? 1 : 0);
  const bool numbered = !number.empty() && std::ranges::all_of(number, isDigit);
  return numbered ? 'p' + std::string(number) : std::string(name);
}

} // namespace

CsvTable::CsvTable(std::string file, std::string function, std::vector<CsvColumn> columns)
    : file_(std::move(file)), columns_(std::move(columns)), seen_(columns_.size()),
      order_(columns_.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::sort(order_, {}, [&](std::size_t at) { return std::pair(columns_[at].role, at); });
  point_->name = point_->signature = std::move(function);
  point_->imported = true;
}

const CsvColumn* CsvTable::note(std::span<const CsvValue> values) {
  for (std::size_t column = 0; column < values.size(); ++column) {
    const auto [form, word] = values[column];
    Seen& seen = seen_[column];
    seen.negative |= form == Form::Signed && static_cast<std::int64_t>(word) < 0;
    seen.beyondSigned |= form == Form::Unsigned;
    seen.real |= form == Form::Real;
    if (seen.negative && seen.beyondSigned && !seen.real) return &columns_[column];
  }
  return nullptr;
}

model::Type CsvTable::typeOf(std::size_t column) const {
  // A value's old and new columns must be of one kind to be compared.
  for (std::size_t other = 0; other < columns_.size(); ++other) {
    if (seen_[other].real && columns_[other].name == columns_[column].name) {
      return {.kind = model::Type::Kind::Float};
    }
  }
  return {.isSigned = !seen_[column].beyondSigned};
}

void CsvTable::describe() {
  using Role = CsvColumn::Role;
  model::Point& point = *point_;
  UniqueNames names;
  std::map<std::string, model::Expr> meanings;
  for (const std::size_t index : order_) {
    const CsvColumn& column = columns_[index];
    if (column.role == Role::Predicate) {
      addPredicate(column, names);
      continue;
    }
    const auto [meaning, isNew] = meanings.try_emplace(column.name);
    if (isNew) meaning->second = names.claim(csvExpression(column.name));
    const bool isInput = column.role == Role::Input;
    point.columns.push_back(
        {.time = isInput ? model::Column::Time::Entry : model::Column::Time::Exit,
         .meaning = meaning->second,
         .type = typeOf(index),
         .comparability = model::kComparableWithAll,
         .absentBit = point.fixedColumns});
    point.flagBits = ++point.fixedColumns;
    if (!meaning->second.is(model::Op::Name)) continue;
    if (isInput) {
      point.parameters.push_back(meaning->second.text());
      point.byValue.push_back(meaning->second.text());
    } else {
      std::erase(point.byValue, meaning->second.text());
    }
  }
  point.polynomialColumns = polynomialColumnsOf(point);
  const std::uint32_t bits =
      point.blocks.empty() ? point.flagBits : point.blocks.back().bit + kPredicateBits;
  point.keyWords = std::max(1U, (bits + 63) / 64);
  if (!point.blocks.empty()) point.blocks.push_back({.end = model::Block::End::Return});
}

/// A predicate is a step and a switch on its result, whose default means that it was not reached.
void CsvTable::addPredicate(const CsvColumn& column, UniqueNames& names) {
  model::Point& point = *point_;
  const model::SlotId slot = point.slots++;
  const std::uint32_t firstBit = point.flagBits + (point.flagBits % kPredicateBits);
  point.blocks.push_back(
      {.statements = {model::Opaque{.slot = slot,
                                    .column = static_cast<model::ColumnId>(point.columns.size())}},
       .end = model::Block::End::Switch,
       .value = model::slot(slot),
       .successors = {slot + 1, slot + 1, slot + 1},
       .cases = {{model::integer(0)}, {model::integer(1)}},
       .bit = firstBit + (slot * kPredicateBits)});
  const std::string name = names.claim(model::internal(predicateName(column.name))).text();
  point.columns.push_back(
      {.time = model::Column::Time::Path,
       .meaning = model::internal(name),
       .explanation = fmt::format("the predicate {}: 1 if it was true, 0 if false", name)});
}

void CsvTable::write(std::span<const CsvValue> values, RowWriter& rows) {
  if (pointId_ == model::kNone) {
    describe();
    pointId_ = rows.addPoint(file_, point_);
  }
  const model::Point& point = *point_;
  row_.reset(point);
  for (model::ColumnId id = 0; id < order_.size(); ++id) {
    const CsvValue& value = values[order_[id]];
    if (id >= point.fixedColumns) {
      const Word outcome = value.form == Form::Absent ? static_cast<Word>(kNotReached) : value.word;
      row_.append({&outcome, 1});
      // The default comes first, then the cases 0 and 1.
      row_.setKey(point.blocks[id - point.fixedColumns].bit, outcome + 1);
    } else if (value.form == Form::Absent) {
      row_.setAbsent(id);
    } else {
      row_.set(id, point.columns[id].type.isFloat() ? asReal(value) : value.word);
    }
  }
  rows.limitAbsences(pointId_, row_);
  rows.write(pointId_, row_, false);
}

} // namespace tacit::import
