#include "instrument/layout.h"

#include "instrument/needless_columns.h"
#include "instrument/runtime.h"

namespace tacit::instrument {
namespace {

/// How much of the row a path has used, at the most.
struct RowExtent {
  std::uint32_t bits = 0;
  std::uint32_t columns = 0;
  std::uint32_t rereads = 0;

  void cover(const RowExtent& other) {
    bits = std::max(bits, other.bits);
    columns = std::max(columns, other.columns);
    rereads = std::max(rereads, other.rereads);
  }
};

void layOutFixedColumns(Draft& draft) {
  model::Point& point = draft.point;
  std::vector<ColumnGroup> planned = std::exchange(draft.groups, {});
  for (const auto time : {model::Column::Time::Entry, model::Column::Time::Exit})
    llvm::copy_if(planned, std::back_inserter(draft.groups),
                  [time](const ColumnGroup& group) { return group.columns.front().time == time; });
  for (ColumnGroup& group : draft.groups) {
    const std::uint32_t absentBit = group.mayBeAbsent ? point.flagBits++ : model::kNone;
    for (model::Column& column : group.columns) column.absentBit = absentBit;
    llvm::append_range(point.columns, group.columns);
  }
  point.fixedColumns = point.columns.size();
}

class PathLayout {
public:
  explicit PathLayout(model::Point& point) : point_(point) {}

  void place(Step& step, RowExtent& extent);

private:
  Expr uniqueName(const std::string& stem);

  model::Point& point_;
  llvm::StringMap<unsigned> uses_;
};

Expr PathLayout::uniqueName(const std::string& stem) {
  const unsigned use = ++uses_[stem];
  return use == 1 ? model::internal(stem) : uniqueName(stem + '_' + std::to_string(use));
}

void PathLayout::place(Step& step, RowExtent& extent) {
  if (auto* select = std::get_if<model::Select>(&step.statement)) select->bit = extent.bits++;
  if (!step.column) return;
  const auto id = static_cast<model::ColumnId>(point_.columns.size());
  std::visit(
      [id](auto& statement) {
        if constexpr (requires { statement.column; }) statement.column = id;
      },
      step.statement);
  step.column->meaning = uniqueName(step.column->meaning.text());
  const bool isGuarded = step.capture.reread == Reread::Guarded;
  if (isGuarded || isWide(step.column->type)) step.column->absentBit = extent.bits++;
  extent.rereads += isGuarded ? 1 : 0;
  ++extent.columns;
  point_.columns.push_back(*step.column);
}

} // namespace

void layOut(Draft& draft) {
  model::Point& point = draft.point;
  layOutFixedColumns(draft);
  layOutTail(draft);
  dropNeedlessColumns(draft);

  PathLayout layout(point);
  RowExtent whole{.bits = point.flagBits};
  std::vector<RowExtent> before(draft.nodes.size(), whole);
  for (const auto& [id, node] : llvm::enumerate(draft.nodes)) {
    RowExtent extent = before[id];
    for (Step& step : node.steps) layout.place(step, extent);
    if (const unsigned width = node.block.width(); width != 0) {
      if ((extent.bits % 64) + width > 64) extent.bits = llvm::alignTo(extent.bits, 64);
      node.block.bit = std::exchange(extent.bits, extent.bits + width);
    }
    for (const model::BlockId next : node.block.successors) before[next].cover(extent);
    whole.cover(extent);
    if (!draft.hasBody) continue;
    model::Block& block = point.blocks.emplace_back(node.block);
    for (const Step& step : node.steps) block.statements.push_back(step.statement);
  }
  point.keyWords = std::max<std::uint32_t>(1, llvm::divideCeil(whole.bits, 64));
  draft.mostWords = draft.fixedWords() + whole.columns + mostTailWords(draft);
  draft.mostRereads = whole.rereads;
}

} // namespace tacit::instrument
