#include "instrument/needless_columns.h"

namespace tacit::instrument {
namespace {

constexpr std::size_t kMostRemembered = 24;
/// Each costs time on every path, whether or not its store ran.
constexpr std::size_t kMostDirectRereads = 8;

llvm::ArrayRef<AliasClass> writesOf(const model::Statement& statement) {
  if (const auto* store = std::get_if<model::Store>(&statement)) return store->alias;
  if (const auto* opaque = std::get_if<model::Opaque>(&statement)) return opaque->writes;
  return {};
}

model::SlotId slotSetBy(const model::Statement& statement) {
  return std::visit(
      [](const auto& each) {
        if constexpr (requires { each.slot; }) return each.slot;
        return model::kNone;
      },
      statement);
}

bool hasFixedColumn(const Draft& draft, const Step& step, model::Column::Time time) {
  return step.root != nullptr && llvm::any_of(draft.groups, [&](const ColumnGroup& group) {
           return group.root == step.root && llvm::any_of(group.columns, [&](const auto& column) {
                    return column.time == time && column.meaning == step.cell;
                  });
         });
}

/// What holds on every path to some statement.
struct Knowledge {
  struct Held {
    Expr place;
    AliasClass alias;
    /// The slot that an earlier load put it in, if that is the same on all paths.
    Expr value;
  };

  Effects written;
  std::vector<Held> held;

  void meet(const Knowledge& other) {
    written.add(other.written);
    std::vector<Held> common;
    for (Held& mine : held) {
      const auto theirs = std::ranges::find(other.held, mine.place, &Held::place);
      if (theirs == other.held.end()) continue;
      if (theirs->value != mine.value) mine.value = {};
      common.push_back(std::move(mine));
    }
    held = std::move(common);
  }
};

class LoadFilter {
public:
  explicit LoadFilter(const Draft& draft) : draft_(draft) {}

  void visit(Step& step, Knowledge& known);

private:
  Expr canonical(const Expr& expr) const;

  const Draft& draft_;
  /// The slots of repeated loads, with those of the first.
  llvm::DenseMap<model::SlotId, Expr> repeats_;
};

Expr LoadFilter::canonical(const Expr& expr) const {
  if (!expr.contains(Op::Slot)) return expr;
  if (!expr.is(Op::Slot))
    return model::mapOperands(expr, [&](const Expr& part) { return canonical(part); });
  const auto first = repeats_.find(expr.value());
  return first == repeats_.end() ? expr : first->second;
}

void LoadFilter::visit(Step& step, Knowledge& known) {
  for (const AliasClass& written : writesOf(step.statement)) {
    known.written.add(written);
    std::erase_if(known.held, [&](const auto& held) { return held.alias.mayOverlap(written); });
  }
  if (const auto* load = std::get_if<model::Load>(&step.statement)) {
    const Expr place = canonical(load->place);
    const auto earlier = std::ranges::find(known.held, place, &Knowledge::Held::place);
    const bool isAsOnEntry = !known.written.mayWrite(load->alias) &&
                             hasFixedColumn(draft_, step, model::Column::Time::Entry);
    if (earlier != known.held.end() || isAsOnEntry) step.column.reset();
    if (earlier == known.held.end())
      known.held.push_back({place, load->alias, model::slot(load->slot)});
    else if (earlier->value.is(Op::Slot))
      repeats_[load->slot] = earlier->value;
  } else if (const auto* store = std::get_if<model::Store>(&step.statement)) {
    if (!store->value.is(Op::Unknown))
      known.held.push_back({canonical(store->place), store->alias, {}});
  } else if (const model::SlotId slot = slotSetBy(step.statement); slot != model::kNone) {
    const Expr changed = model::slot(slot);
    std::erase_if(known.held, [&](const auto& held) { return held.place.contains(changed); });
  }
  if (known.held.size() > kMostRemembered) known.held.erase(known.held.begin());
}

void filterLoads(Draft& draft) {
  LoadFilter filter(draft);
  std::vector<std::optional<Knowledge>> before(draft.nodes.size());
  for (const auto& [id, node] : llvm::enumerate(draft.nodes)) {
    Knowledge known = std::exchange(before[id], std::nullopt).value_or(Knowledge{});
    for (Step& step : node.steps) filter.visit(step, known);
    for (const model::BlockId next : node.block.successors) {
      if (std::optional<Knowledge>& merged = before[next])
        merged->meet(known);
      else
        merged = known;
    }
  }
}

/// What may be written from some statement on.
struct Future {
  Effects byStores;
  Effects byCalls;
};

void filterStore(const Draft& draft, Step& step, const Future& later) {
  const auto* store = std::get_if<model::Store>(&step.statement);
  if (store == nullptr || !step.column) return;
  if (later.byStores.mayWrite(store->alias)) step.capture.reread = Reread::Directly;
  if (later.byCalls.mayWrite(store->alias)) step.capture.reread = Reread::Guarded;
  const bool isReadable = step.capture.reread == Reread::Never ||
                          (step.capture.shift % 8) + step.column->type.bits <= 64;
  if (!isReadable || hasFixedColumn(draft, step, model::Column::Time::Exit)) step.column.reset();
}

void filterStores(Draft& draft) {
  std::vector<Future> from(draft.nodes.size());
  std::size_t direct = 0;
  for (std::size_t id = draft.nodes.size(); id-- > 0;) {
    Node& node = draft.nodes[id];
    Future& later = from[id];
    for (const model::BlockId next : node.block.successors) {
      later.byStores.add(from[next].byStores);
      later.byCalls.add(from[next].byCalls);
    }
    for (Step& step : llvm::reverse(node.steps)) {
      filterStore(draft, step, later);
      if (step.column && step.capture.reread == Reread::Directly && ++direct > kMostDirectRereads)
        step.capture.reread = Reread::Guarded;
      const bool isStore = std::holds_alternative<model::Store>(step.statement);
      for (const AliasClass& written : writesOf(step.statement))
        (isStore ? later.byStores : later.byCalls).add(written);
    }
  }
}

} // namespace

void dropNeedlessColumns(Draft& draft) {
  filterLoads(draft);
  filterStores(draft);
}

} // namespace tacit::instrument
