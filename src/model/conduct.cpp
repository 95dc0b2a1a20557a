#include "model/conduct.h"

#include "model/validate.h"

#include <algorithm>

namespace tacit::model {
namespace {

/// In nodes of an expression.
constexpr std::uint32_t kHopelessSize = 256;
constexpr std::uint32_t kLargestTerm = 16;

/// Such a place dies with the call, so no column says what it came to hold.
bool isStoreToLocal(const Point& point, const Store& store) {
  const Expr* root = &store.place;
  while (root->is(Op::Member) || root->is(Op::Index)) root = &(*root)[0];
  return store.column == kNone && root->is(Op::Name) && !store.value.is(Op::Unknown) &&
         std::ranges::none_of(point.columns, [&](const Column& column) {
           return column.time == Column::Time::Exit && column.meaning == store.place;
         });
}

/// For each statement, the size of the value that it assigns, written out from the block's start.
std::vector<std::uint32_t> writtenOutSizes(const Block& block) {
  std::map<Int, std::uint32_t> slots;
  const std::function<std::uint32_t(const Expr&)> sizeOf = [&](const Expr& value) {
    if (value.is(Op::Slot) && slots.contains(value.value())) return slots.at(value.value());
    std::uint32_t size = 1;
    for (const Expr& operand : value.operands()) size += sizeOf(operand);
    return std::min(size, kHopelessSize);
  };
  std::vector<std::uint32_t> sizes;
  for (const Statement& statement : block.statements) {
    const auto* assign = std::get_if<Assign>(&statement);
    sizes.push_back(assign == nullptr ? 0 : sizeOf(assign->value));
    if (assign != nullptr) slots[assign->slot] = sizes.back();
  }
  return sizes;
}

/// No line can state the result of a hash or a cipher, but it can state what goes into the mixing.
bool mixesBits(const Block& block) {
  return std::ranges::count(writtenOutSizes(block), kHopelessSize) != 0;
}

std::vector<Statement> withStepsNamed(const Point& point, const Block& block, bool withTerms) {
  const std::vector<std::uint32_t> sizes = writtenOutSizes(block);
  std::vector<Statement> statements;
  for (std::size_t at = 0; at < sizes.size(); ++at) {
    Statement statement = block.statements[at];
    if (withTerms && sizes[at] > 2 && sizes[at] <= kLargestTerm)
      statements.emplace_back(
          Opaque{.inputs = {std::get<Assign>(statement).value}, .callee = std::string(kStoreStep)});
    if (auto* step = std::get_if<Opaque>(&statement); step != nullptr && codeOfLoop(*step)) {
      step->callee = kLoopStep;
      step->inputs.pop_back();
    }
    if (const auto* store = std::get_if<Store>(&statement)) {
      Opaque step{.inputs = {store->value}, .callee = std::string(kStoreStep)};
      const bool isLocal = isStoreToLocal(point, *store);
      if (!isLocal) step.inputs.push_back(unary(Op::AddressOf, store->place));
      if (isLocal && store->place.is(Op::Index)) step.inputs.push_back(store->place[1]);
      if (isLocal || store->value.is(Op::Integer)) statements.emplace_back(std::move(step));
    }
    statements.push_back(std::move(statement));
  }
  return statements;
}

} // namespace

Expr claimOf(const Act& act) {
  if (act.step == kLoopStep) return call("entered", act.values);
  if (act.step == kStoreStep) return call("stored", act.values);
  std::vector operands{stringLiteral(act.step)};
  operands.insert(operands.end(), act.values.begin(), act.values.end());
  return call("called", std::move(operands));
}

std::optional<Act> actOf(const Expr& claim) {
  if (!claim.is(Op::Call) || !hasRightArguments(claim)) return std::nullopt;
  const std::span<const Expr> all = claim.operands();
  if (claim.isCall("entered")) return Act{std::string(kLoopStep), {all.begin(), all.end()}};
  if (claim.isCall("stored")) return Act{std::string(kStoreStep), {all.begin(), all.end()}};
  if (claim.isCall("called")) return Act{all[0].text(), {all.begin() + 1, all.end()}};
  return std::nullopt;
}

const Expr* codeOfLoop(const Opaque& step) {
  const bool isLoop = step.callee.empty() && !step.inputs.empty() &&
                      step.inputs.back().is(Op::String) &&
                      step.inputs.back().text().starts_with(kLoopStep);
  return isLoop ? &step.inputs.back() : nullptr;
}

std::map<BlockId, Expr> waysOut(const Point& point) {
  std::map<BlockId, Expr> names;
  std::size_t number = 0;
  const auto nextName = [&] {
    return internal(++number == 1 ? "way_out" : "way_out_" + std::to_string(number));
  };
  for (BlockId id = 0; id < point.blocks.size(); ++id) {
    if (point.blocks[id].end != Block::End::Choice) continue;
    Expr name = nextName();
    while (std::ranges::count(point.columns, name, &Column::meaning) != 0) name = nextName();
    names.emplace(id, name);
  }
  return names;
}

Point withConductStated(Point point) {
  if (point.imported) return point;
  for (const auto& [id, name] : waysOut(point)) {
    Block& block = point.blocks[id];
    block.end = Block::End::Switch;
    block.value = name;
    for (std::size_t taken = 1; taken < block.successors.size(); ++taken)
      block.cases.push_back({integer(static_cast<Int>(taken))});
  }
  const bool withTerms = std::ranges::any_of(point.blocks, mixesBits);
  for (Block& block : point.blocks) block.statements = withStepsNamed(point, block, withTerms);
  return point;
}

} // namespace tacit::model
