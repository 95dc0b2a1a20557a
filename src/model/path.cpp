#include "model/path.h"

#include <numeric>

namespace tacit::model {
namespace {

/// The key bit that must be known to account for `statement`, or `kNone`.
std::uint32_t bitNeededBy(const Statement& statement, const Point& point) {
  if (const auto* select = std::get_if<Select>(&statement)) return select->bit;
  const ColumnId column = columnOf(statement);
  return column == kNone ? kNone : point.columns[column].absentBit;
}

} // namespace

ColumnId columnOf(const Statement& statement) {
  if (const auto* load = std::get_if<Load>(&statement)) return load->column;
  if (const auto* store = std::get_if<Store>(&statement)) return store->column;
  if (const auto* opaque = std::get_if<Opaque>(&statement)) return opaque->column;
  return kNone;
}

std::optional<Path> followKey(const Point& point, std::span<const Word> key,
                              std::uint32_t keptBits) {
  Path path;
  path.columns.resize(point.fixedColumns);
  std::iota(path.columns.begin(), path.columns.end(), 0);
  for (BlockId id = 0; id < point.blocks.size();) {
    const Block& block = point.blocks[id];
    Path::Step& step = path.steps.emplace_back(Path::Step{.block = id});
    for (const Statement& statement : block.statements) {
      const std::uint32_t bit = bitNeededBy(statement, point);
      path.complete = bit == kNone || bit < keptBits;
      if (!path.complete) return path;
      ++step.statements;
      if (const ColumnId column = columnOf(statement); column != kNone)
        path.columns.push_back(column);
    }
    if (block.successors.empty()) break;
    const unsigned width = block.width();
    path.complete = width == 0 || block.bit + width <= keptBits;
    if (!path.complete) return path;
    const Word mask = (Word{1} << width) - 1;
    const Word taken = width == 0 ? 0 : (key[block.bit / 64] >> (block.bit % 64)) & mask;
    if (taken >= block.successors.size()) return std::nullopt;
    step.taken = static_cast<std::uint32_t>(taken);
    id = block.successors[taken];
  }
  return path;
}

} // namespace tacit::model
