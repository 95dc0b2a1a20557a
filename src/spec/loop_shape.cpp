#include "spec/loop_shape.h"

#include "model/spelling.h"

#include <algorithm>
#include <array>
#include <set>

namespace tacit::spec {
namespace {

using model::Expr;
using model::Op;

/// Hashes code with its variables numbered in the order that they come.
class Digest {
public:
  Digest(const model::Point& point, std::span<const model::Block> blocks,
         std::vector<std::string>& variables)
      : point_(point), variables_(variables) {
    for (const model::Block& block : blocks) {
      for (const model::Statement& statement : block.statements) {
        text_ += std::to_string(statement.index()) + ':';
        std::visit([this](const auto& kind) { addStatement(kind); }, statement);
      }
      if (block.end != model::Block::End::Jump)
        text_ += std::to_string(static_cast<int>(block.end));
      add(block.value);
      for (const std::vector<Expr>& labels : block.cases) addAll(labels);
    }
  }

  std::string hex() const { return shortChecksum(text_); }

private:
  void addStatement(const model::Assign& each) { addAll({model::slot(each.slot), each.value}); }
  void addStatement(const model::Load& each) { addAll({model::slot(each.slot), each.place}); }
  void addStatement(const model::Store& each) { addAll({each.place, each.value}); }
  void addStatement(const model::Opaque& each) {
    add(model::slot(each.slot));
    // Saved shapes leave out a call's constant arguments.
    for (const Expr& input : each.inputs)
      if (input.contains(Op::Slot) || input.contains(Op::Name)) add(input);
  }
  void addStatement(const model::Select& each) {
    addAll({model::slot(each.slot), each.condition, each.ifTrue, each.ifFalse});
  }

  void addAll(const std::vector<Expr>& parts) {
    for (const Expr& part : parts) add(part);
  }

  void add(const Expr& expr) {
    if (expr.is(Op::Unknown)) return;
    if (expr.is(Op::Slot) || expr.is(Op::Name)) {
      const auto [number, isNew] = numbers_.try_emplace(expr, numbers_.size());
      if (isNew) addVariable(expr);
      text_ += '#' + std::to_string(number->second);
      return;
    }
    text_ += '(' + std::to_string(static_cast<int>(expr.op())) + ' ' +
             (expr.is(Op::Integer) ? "" : expr.text()) + toString(expr.value());
    for (const Expr& operand : expr.operands()) add(operand);
    text_ += ')';
  }

  void addVariable(Expr variable) {
    if (variable.is(Op::Slot) && variable.value() != model::kNone) {
      const auto column = std::ranges::find(
          point_.columns, static_cast<model::SlotId>(variable.value()), &model::Column::slot);
      if (column != point_.columns.end()) variable = column->meaning;
    }
    const std::string& name = variable.text();
    if (variable.is(Op::Name) && model::identifierLength(name) == name.size() &&
        std::ranges::count(variables_, name) == 0)
      variables_.push_back(name);
  }

  const model::Point& point_;
  std::vector<std::string>& variables_;
  std::map<Expr, std::size_t> numbers_;
  std::string text_;
};

using LoopTest = bool (*)(const Subject& saved, const Subject& present);

bool hasSameNumber(const Subject& a, const Subject& b) { return a.ordinal == b.ordinal; }
bool isUnchanged(const Subject& a, const Subject& b) { return a.shape == b.shape; }
bool isRenamed(const Subject& a, const Subject& b) { return haveSameCode(a.shape, b.shape); }
bool isEdited(const Subject& a, const Subject& b) { return !isRewritten(a.shape, b.shape); }

template <LoopTest Alike>
bool inPlace(const Subject& a, const Subject& b) {
  return hasSameNumber(a, b) && Alike(a, b);
}

/// The best first.
constexpr std::array<LoopTest, 7> kLoopTests = {
    inPlace<isUnchanged>, isUnchanged, inPlace<isRenamed>, isRenamed,
    inPlace<isEdited>,    isEdited,    hasSameNumber};

} // namespace

LoopShape shapeOf(const model::Point& point) {
  if (point.kind != model::Point::Kind::Loop || point.blocks.empty()) return {};
  const std::span<const model::Block> blocks = point.blocks;
  const auto firstTest = std::ranges::find_if(
      blocks, [](const model::Block& block) { return block.successors.size() != 1; });
  const auto head = std::min<std::size_t>(firstTest - blocks.begin() + 1, blocks.size());
  LoopShape shape;
  shape.test = Digest(point, blocks.first(head), shape.variables).hex();
  shape.rest = Digest(point, blocks.subspan(head), shape.variables).hex();
  return shape;
}

bool haveSameCode(const LoopShape& a, const LoopShape& b) {
  return !a.empty() && a.test == b.test && a.rest == b.rest &&
         a.variables.size() == b.variables.size();
}

bool isRewritten(const LoopShape& saved, const LoopShape& present) {
  if (saved.empty() || present.empty() || haveSameCode(saved, present)) return false;
  const std::set before(saved.variables.begin(), saved.variables.end());
  const std::set after(present.variables.begin(), present.variables.end());
  return (saved.test != present.test && saved.rest != present.rest) ||
         (!std::ranges::includes(before, after) && !std::ranges::includes(after, before));
}

std::vector<std::pair<std::size_t, std::size_t>>
pairWithinFunction(std::span<const Subject* const> saved, std::span<const Subject* const> present) {
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  std::vector<std::pair<std::size_t, std::size_t>> open;
  for (std::size_t i = 0; i < saved.size(); ++i) {
    for (std::size_t j = 0; j < present.size(); ++j) {
      if (!saved[i]->shape.empty() && !present[j]->shape.empty())
        open.emplace_back(i, j);
      else if (hasSameNumber(*saved[i], *present[j]))
        pairs.emplace_back(i, j);
    }
  }
  // Two pairs are rivals if they agree on the number of one loop but not of the other.
  const auto areRivals = [&](const auto& a, const auto& b) {
    return hasSameNumber(*saved[a.first], *saved[b.first]) !=
           hasSameNumber(*present[a.second], *present[b.second]);
  };
  for (const LoopTest alike : kLoopTests) {
    auto fitting = open;
    std::erase_if(fitting,
                  [&](const auto& p) { return !alike(*saved[p.first], *present[p.second]); });
    for (const auto& pair : fitting) {
      const auto isRival = [&](const auto& other) { return areRivals(pair, other); };
      if (std::ranges::any_of(fitting, isRival)) continue;
      pairs.push_back(pair);
      std::erase(open, pair);
      std::erase_if(open, isRival);
    }
  }
  return pairs;
}

} // namespace tacit::spec
