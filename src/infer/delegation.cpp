#include "infer/delegation.h"

#include <algorithm>

namespace tacit::infer {
namespace {

using model::Contract;
using model::Expr;
using model::Invariant;
using model::Op;

std::vector<const model::Opaque*> callsOf(const model::Point& point) {
  std::vector<const model::Opaque*> calls;
  for (const model::Block& block : point.blocks)
    for (const auto& statement : block.statements)
      if (const auto* step = std::get_if<model::Opaque>(&statement);
          step != nullptr && !step->callee.empty())
        calls.push_back(step);
  return calls;
}

bool speaksOnlyOfResult(const Expr& expr) {
  if (expr.is(Op::Name) || expr.is(Op::Internal)) return expr == model::returned();
  return std::ranges::all_of(expr.operands(), speaksOnlyOfResult);
}

/// The function whose result `contract` is shown to return whenever `when` holds.
std::string delegateOf(const Contract& contract, const std::optional<Expr>& when) {
  for (const model::Opaque* call : callsOf(*contract.point)) {
    if (call->column == model::kNone) continue;
    const Expr passes =
        binary(Op::Eq, model::returned(), contract.point->columns[call->column].meaning);
    if (std::ranges::any_of(contract.invariants, [&](const Invariant& line) {
          return line.suppression == model::Suppression::None && line.holds == passes &&
                 (!line.when || line.when == when);
        }))
      return call->callee;
  }
  return {};
}

} // namespace

std::set<std::string> calleesOf(const model::Point& point) {
  std::set<std::string> names;
  for (const model::Opaque* call : callsOf(point)) names.insert(call->callee);
  return names;
}

void suppressDelegated(std::span<Contract> contracts) {
  // Taken before any is suppressed, so that the order of the functions does not matter.
  std::set<std::pair<std::string, Expr>> promises;
  for (const Contract& contract : contracts)
    for (const Invariant& line : contract.invariants)
      if (line.role == model::Role::Ensures && !line.when &&
          line.suppression == model::Suppression::None && speaksOnlyOfResult(line.holds))
        promises.emplace(contract.name, line.holds);

  for (Contract& contract : contracts) {
    for (Invariant& line : contract.invariants) {
      if (line.role != model::Role::Ensures || line.suppression != model::Suppression::None ||
          !speaksOnlyOfResult(line.holds))
        continue;
      const std::string callee = delegateOf(contract, line.when);
      if (callee == contract.name || !promises.contains({callee, line.holds})) continue;
      line.suppression = model::Suppression::Implied;
      line.reason = "implied by the postcondition of `" + callee + "`";
    }
  }
}

} // namespace tacit::infer
