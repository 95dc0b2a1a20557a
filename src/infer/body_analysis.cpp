#include "infer/body_analysis.h"

#include <ranges>

namespace tacit::infer {
namespace {

using model::Block;
using model::BlockId;
using model::Expr;
using model::Op;

std::uint64_t saturatingSum(std::uint64_t a, std::uint64_t b) {
  return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

void addSlots(const Expr& expr, IndexSet& slots) {
  if (expr.is(Op::Slot)) slots.insert(static_cast<std::size_t>(expr.value()));
  for (const Expr& part : expr.operands()) addSlots(part, slots);
}

/// Walks statements backwards, gathering what an output is made from.
struct Slicer {
  IndexSet slots;
  std::set<model::AliasClass> memory;

  bool reads(const model::AliasClass& written) const {
    return std::ranges::any_of(memory, [&](const auto& read) { return read.mayOverlap(written); });
  }
  bool needs(bool needed, std::initializer_list<Expr> sources) {
    if (needed)
      for (const Expr& source : sources) addSlots(source, slots);
    return needed;
  }

  bool operator()(const model::Assign& s) { return needs(slots.contains(s.slot), {s.value}); }
  bool operator()(const model::Select& s) {
    return needs(slots.contains(s.slot), {s.condition, s.ifTrue, s.ifFalse});
  }
  bool operator()(const model::Load& s) {
    if (slots.contains(s.slot)) memory.insert(s.alias);
    return needs(slots.contains(s.slot), {s.place});
  }
  bool operator()(const model::Store& s) { return needs(reads(s.alias), {s.place, s.value}); }
  bool operator()(const model::Opaque& s) {
    const bool needed = slots.contains(s.slot) ||
                        std::ranges::any_of(s.writes, [this](const auto& w) { return reads(w); });
    for (const Expr& input : s.inputs) needs(needed, {input});
    return needed;
  }
};

/// The name by which the source knows a variable or field, wherever it is reached from.
std::string lastName(const Expr& place) {
  if (place.is(Op::Integer) || place.is(Op::Null)) return toString(place.value());
  if (place.is(Op::Name) || place.is(Op::Member)) return place.text();
  if (place.operands().empty()) return {};
  std::string inner = lastName(place[0]);
  if (place.isCall("old") || place.is(Op::Cast)) return inner;
  return inner + (place.is(Op::Call) ? "#" : "*");
}

} // namespace

ControlFlow::ControlFlow(const model::Point& point)
    : point_(point), ways_(point.blocks.size()), controlled_(point.blocks.size()) {
  const auto end = static_cast<BlockId>(point.blocks.size());
  std::vector<BlockId> rejoin(end, end);
  for (BlockId id = end; id-- > 0;) {
    const Block& block = point.blocks[id];
    ways_[id] = block.end == Block::End::Return || block.end == Block::End::Repeat ? 1 : 0;
    std::vector<BlockId> onward;
    for (const BlockId next : block.successors) {
      ways_[id] = saturatingSum(ways_[id], ways_[next]);
      if (canFinish(next)) onward.push_back(next);
    }
    for (const auto& statement : block.statements)
      if (std::holds_alternative<model::Select>(statement))
        ways_[id] = saturatingSum(ways_[id], ways_[id]);
    if (onward.empty()) continue;

    // Ids rise along every path, so the lowest way can always be advanced to where they all meet.
    std::set<BlockId> fronts(onward.begin(), onward.end());
    while (fronts.size() > 1) {
      const BlockId lowest = fronts.extract(fronts.begin()).value();
      controlled_[id].insert(lowest);
      controlled_[id] |= controlled_[lowest];
      fronts.insert(rejoin[lowest]);
    }
    rejoin[id] = *fronts.begin();
  }
}

ControlFlow::Influence ControlFlow::influenceOn(const logic::Output& output) const {
  Slicer slicer;
  const bool isReturned = output.place.contains(model::returned());
  if (output.slot != model::kNone)
    slicer.slots.insert(output.slot);
  else if (output.place != model::returned())
    slicer.memory.insert(output.alias);

  IndexSet branches;
  IndexSet contributing;
  for (auto id = static_cast<BlockId>(point_.blocks.size()); id-- > 0;) {
    if (!canFinish(id)) continue;
    const Block& block = point_.blocks[id];
    const bool decides = !(controlled_[id] & contributing).empty();
    if (decides) branches.insert(id);
    bool contributes =
        slicer.needs(decides || (isReturned && block.end == Block::End::Return), {block.value});
    for (const auto& statement : std::views::reverse(block.statements))
      contributes = std::visit(slicer, statement) || contributes;
    if (contributes) contributing.insert(id);
  }
  return {branches, slicer.slots};
}

void CodeHints::link(const Names& left, const Names& right, bool ordered) {
  for (const std::string& a : left)
    for (const std::string& b : right) links_[std::minmax(a, b)] |= ordered;
}

CodeHints::Names CodeHints::scan(const Expr& expr, const std::vector<Names>& slots) {
  if (expr.is(Op::Integer) || expr.is(Op::Null)) {
    constants_.insert(expr.value());
    return {lastName(expr)};
  }
  if (expr.is(Op::Slot)) return slots[static_cast<std::size_t>(expr.value())];
  const bool joins = expr.is(Op::Add) || expr.is(Op::Sub) || expr.is(Op::Rem) ||
                     expr.is(Op::BitAnd) || model::isComparison(expr.op());
  Names all;
  for (const Expr& part : expr.operands()) {
    Names names = scan(part, slots);
    if (joins) link(all, names, !expr.is(Op::Eq) && !expr.is(Op::Ne));
    all.merge(names);
  }
  return joins || expr.is(Op::Cast) ? all : Names{};
}

void CodeHints::add(const model::Point& point) {
  constexpr std::size_t kMostNames = 6;
  std::vector<Names> slots(point.slots);
  const auto assign = [&](model::SlotId slot, Names names) {
    if (slot != model::kNone && slots[slot].size() < kMostNames) slots[slot].merge(names);
  };
  for (const model::Column& column : std::span(point.columns).first(point.fixedColumns))
    assign(column.slot, {lastName(column.meaning)});
  const std::vector<Names> variables = slots;
  for (const Block& block : point.blocks) {
    for (const auto& statement : block.statements) {
      if (const auto* copy = std::get_if<model::Assign>(&statement)) {
        const Names names = scan(copy->value, slots);
        link(variables[copy->slot], names, false);
        assign(copy->slot, names);
      } else if (const auto* load = std::get_if<model::Load>(&statement)) {
        scan(load->place, slots);
        assign(load->slot, {lastName(load->place)});
      } else if (const auto* store = std::get_if<model::Store>(&statement)) {
        link({lastName(store->place)}, scan(store->value, slots), false);
      } else if (const auto* select = std::get_if<model::Select>(&statement)) {
        scan(select->condition, slots);
        assign(select->slot, scan(select->ifTrue, slots));
        assign(select->slot, scan(select->ifFalse, slots));
      } else {
        for (const Expr& input : std::get<model::Opaque>(statement).inputs) scan(input, slots);
      }
    }
    const Names subject = scan(block.value, slots);
    if (block.end == Block::End::Return) link({"return"}, subject, false);
    for (const auto& labels : block.cases)
      for (const Expr& label : labels) link(subject, scan(label, slots), false);
  }
}

bool CodeHints::relates(const Expr& a, const Expr& b) const {
  const std::string first = lastName(a);
  const std::string second = lastName(b);
  return links_.contains(std::minmax(first, second));
}

std::vector<Int> CodeHints::constantsOf(const Expr& leaf) const {
  std::vector<Int> met;
  std::ranges::copy_if(constants_, std::back_inserter(met),
                       [&](Int constant) { return relates(leaf, model::integer(constant)); });
  return met;
}

bool CodeHints::orders(const Expr& a, const Expr& b) const {
  const std::string first = lastName(a);
  const std::string second = lastName(b);
  const auto link = links_.find(std::minmax(first, second));
  return link != links_.end() && link->second;
}

} // namespace tacit::infer
