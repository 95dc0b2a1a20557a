#include "import/daikon_layout.h"

#include "import/polynomial_columns.h"
#include "model/path.h"

#include <algorithm>
#include <set>
#include <utility>

namespace tacit::import {
namespace {

using model::ColumnId;

using model::kNone;
using model::Op;

std::vector<const Declaration*> declarationsOf(const Method& method) {
  std::vector<const Declaration*> declarations{method.entry};
  declarations.insert(declarations.end(), method.exits.begin(), method.exits.end());
  return declarations;
}

/// The `n` of each `EXITn`. One that has none, or another's, gets the next that is free.
std::vector<Word> numbersOfExits(const Method& method) {
  std::vector<Word> numbers;
  std::set<Word> taken;
  for (const Declaration* exit : method.exits) {
    const Int stated = parseInteger(std::string_view(exit->tag).substr(4)).value_or(0);
    Word number = static_cast<std::uint32_t>(stated);
    while (!taken.insert(number).second) ++number;
    numbers.push_back(number);
  }
  return numbers;
}

} // namespace

Layout::Layout(const Method& method, const IsDeclared& isDeclared)
    : variables_(mergeVariables(declarationsOf(method))) {
  const Declaration& first = method.entry != nullptr ? *method.entry : *method.exits.front();
  const bool isCall = first.kind == Declaration::Kind::Enter || !method.exits.empty();
  model::Point& point = *point_;
  point.kind = isCall ? model::Point::Kind::Function : model::Point::Kind::Loop;
  point.name = first.owner;
  point.signature = isCall ? first.owner : first.name();
  point.ordinal = isCall ? 0 : 1;
  point.imported = true;

  addVariables(false);
  addVariables(true);
  point.fixedColumns = point.flagBits = point.columns.size();
  for (model::Sequence& sequence : point.sequences) sequence.absentBit = point.flagBits++;
  point.polynomialColumns = polynomialColumnsOf(point);
  keyBits_ = point.flagBits;
  if (method.exits.size() > 1) addExits(method);
  splitByResult();
  point.keyWords = std::max(1U, (keyBits_ + 63) / 64);
  point.views = typeViews(method, point.columns, isDeclared);
}

bool Layout::isByValue(std::uint32_t variable) const {
  const MergedVariable& merged = variables_.recorded[variable];
  return point_->kind == model::Point::Kind::Function && merged.declared->isParameter &&
         merged.positions[0] != kNone && merged.expr.is(Op::Name);
}

bool Layout::isRecorded(Source source) const {
  const MergedVariable& variable = variables_.recorded[source.variable];
  if (!source.atExit) return variable.positions[0] != kNone;
  // A constructor has `this` only at its exit, where it tells nothing.
  const bool isFixed = isByValue(source.variable) || variable.expr == model::name("this");
  if (isFixed && !variable.declared->isSequence()) return false;
  return std::any_of(variable.positions.begin() + 1, variable.positions.end(),
                     [](std::uint32_t position) { return position != kNone; });
}

ColumnId Layout::addColumn(model::Column column, Source source) {
  const auto id = static_cast<ColumnId>(columns_.size());
  column.time = source.atExit ? model::Column::Time::Exit : model::Column::Time::Entry;
  column.absentBit = id;
  point_->columns.push_back(std::move(column));
  columns_.push_back(source);
  return id;
}

void Layout::addVariables(bool atExit) {
  std::vector<ColumnId> columnOf(variables_.recorded.size(), kNone);
  for (std::uint32_t v = 0; v < variables_.recorded.size(); ++v) {
    const MergedVariable& variable = variables_.recorded[v];
    const Source source{v, atExit};
    if (!isRecorded(source)) continue;
    if (!atExit && isByValue(v)) {
      point_->parameters.push_back(variable.expr.text());
      point_->byValue.push_back(variable.expr.text());
    }
    if (!variable.declared->isSequence()) {
      addColumn({.meaning = variable.expr,
                 .type = variable.type,
                 .comparability = variable.comparability},
                source);
      continue;
    }
    if (variable.array != kNone) columnOf[v] = columnOf[variable.array];
    if (columnOf[v] == kNone) {
      const char* measure = variable.declared->isArray ? "len" : "strlen";
      columnOf[v] = addColumn({.meaning = model::call(measure, {variable.expr}),
                               .type = {.isSigned = false},
                               .comparability = variable.indexComparability},
                              source);
    }
    addSequence(source, columnOf[v]);
  }
}

void Layout::addSequence(Source source, ColumnId length) {
  const MergedVariable& variable = variables_.recorded[source.variable];
  const bool isArray = variable.declared->isArray;
  point_->sequences.push_back(
      {.kind = isArray ? model::Sequence::Kind::Array : model::Sequence::Kind::String,
       .object = variable.expr,
       .length = length,
       .element = variable.type,
       .width = static_cast<std::uint8_t>(isArray ? 8 : 1),
       .elementComparability = variable.comparability,
       .indexComparability = variable.indexComparability});
  sequences_.push_back(source);
}

/// Gives the block's bit. Every way out of the body so far goes on to it.
std::uint32_t Layout::addFork(model::Block fork, std::size_t ways) {
  std::vector<model::Block>& blocks = point_->blocks;
  for (model::Block& block : blocks) {
    if (block.end != model::Block::End::Return) continue;
    block.end = model::Block::End::Jump;
    block.successors = {static_cast<model::BlockId>(blocks.size())};
  }
  for (std::size_t way = 1; way <= ways; ++way) fork.successors.push_back(blocks.size() + way);
  if ((keyBits_ % 64) + fork.width() > 64) keyBits_ += 64 - (keyBits_ % 64);
  const std::uint32_t bit = fork.bit = std::exchange(keyBits_, keyBits_ + fork.width());
  blocks.push_back(std::move(fork));
  blocks.resize(blocks.size() + ways);
  return bit;
}

/// The exit that was taken is the internal value `$exit`, so that a guard can name it.
void Layout::addExits(const Method& method) {
  exitNumbers_ = numbersOfExits(method);
  const auto column = static_cast<ColumnId>(point_->columns.size());
  point_->columns.push_back({.time = model::Column::Time::Path,
                             .meaning = model::internal("exit"),
                             .explanation = "the number of the exit taken, as in :::EXIT12"});
  point_->slots = 1;
  model::Block fork{.statements = {model::Opaque{.slot = 0, .column = column}},
                    .end = model::Block::End::Switch,
                    .value = model::slot(0)};
  for (const Word number : exitNumbers_) fork.cases.push_back({model::integer(number)});
  exitBit_ = addFork(std::move(fork), exitNumbers_.size() + 1);
  point_->blocks[1].end = model::Block::End::Abort;
}

/// Rows are grouped by their key, so a bit there lets a contract tell success from failure.
void Layout::splitByResult() {
  for (const Source source : columns_) {
    const MergedVariable& variable = variables_.recorded[source.variable];
    if (source.atExit && variable.expr == model::returned() && !variable.declared->isSequence() &&
        (variable.declared->isTruth || variable.type.isPointer())) {
      result_ = source;
      resultBit_ = addFork({.end = model::Block::End::Choice}, 2);
    }
  }
}

const Sample::Cell* Layout::cellOf(Source source, const Call& call) const {
  const MergedVariable& variable = variables_.recorded[source.variable];
  const Sample* sample = source.atExit ? call.exit : call.entry;
  const std::uint32_t position = variable.positions[source.atExit ? 1 + call.exitIndex : 0];
  if (sample == nullptr || position == kNone || !(*sample)[position].present) return nullptr;
  if (source.atExit && variable.parameter != kNone) {
    // A contract means the object that was passed, not one that the parameter was later set to.
    const Sample::Cell* before = cellOf({variable.parameter, false}, call);
    const Sample::Cell* after = cellOf({variable.parameter, true}, call);
    if (before != nullptr && after != nullptr && before->word != after->word) return nullptr;
  }
  return &(*sample)[position];
}

void Layout::fillColumns(const Call& call, Row& row) const {
  row.reset(*point_);
  for (ColumnId id = 0; id < columns_.size(); ++id) {
    const Sample::Cell* cell = cellOf(columns_[id], call);
    cell != nullptr ? row.set(id, cell->word) : row.setAbsent(id);
  }
  for (std::size_t s = 0; s < sequences_.size(); ++s) {
    const model::Sequence& sequence = point_->sequences[s];
    const Sample::Cell* cell = cellOf(sequences_[s], call);
    const Sample::Cell* length = cellOf(columns_[sequence.length], call);
    if (cell == nullptr || length == nullptr || !cell->hasElements || cell->word != length->word) {
      row.setKey(sequence.absentBit);
    }
  }
  if (exitBit_ != kNone && call.exit != nullptr) {
    row.setKey(exitBit_, call.exitIndex + 1);
    row.append({&exitNumbers_[call.exitIndex], 1});
  }
  if (resultBit_ != kNone) {
    const Sample::Cell* result = cellOf(result_, call);
    if (result != nullptr && result->word != 0) row.setKey(resultBit_);
  }
}

void Layout::fillTail(const Call& call, Row& row) const {
  for (std::size_t s = 0; s < sequences_.size(); ++s) {
    if (model::keyBit(row.key(), point_->sequences[s].absentBit)) continue;
    const Sample::Cell& cell = *cellOf(sequences_[s], call);
    if (cell.word > wire::kMaxSequenceLength) continue;
    row.append((sequences_[s].atExit ? call.exit : call.entry)->elements(cell));
  }
}

} // namespace tacit::import
