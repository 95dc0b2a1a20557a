#include "infer/delegation.h"

#include <algorithm>
#include <map>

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

/// Whether `root` is the only variable in `expr`, which does not look back to the entry.
bool isOnlyAbout(const Expr& root, const Expr& expr) {
  if (expr.is(Op::Name) || expr.is(Op::Internal)) return expr == root;
  return !expr.isCall("old") &&
         std::ranges::all_of(expr.operands(), [&](const Expr& e) { return isOnlyAbout(root, e); });
}

/// Whether the point itself writes something that `claim` mentions.
bool writesPartOf(const model::Point& point, const Expr& claim) {
  return std::ranges::any_of(point.blocks, [&](const model::Block& block) {
    return std::ranges::any_of(block.statements, [&](const model::Statement& statement) {
      const auto* store = std::get_if<model::Store>(&statement);
      if (store == nullptr) return false;
      // A body does not call its result `return`, so there the field's name must do.
      const bool isOfResult = claim.is(Op::Eq) && claim[0].is(Op::Member) &&
                              claim[0].contains(model::returned()) && store->place.is(Op::Member) &&
                              store->place.text() == claim[0].text();
      return isOfResult || claim.contains(store->place);
    });
  });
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

/// What the functions do, by the name that a call gives.
struct Callees {
  /// That name is unqualified, so every function that has it must make the promise.
  std::map<std::string, std::set<Expr>> promises;
  std::set<std::string> branching;
};

Callees calleesAmong(std::span<const Contract> contracts) {
  Callees callees;
  for (const Contract& contract : contracts) {
    if (contract.kind != Contract::Kind::Function) continue;
    const std::string name = calledName(contract.name);
    if (contract.pathsPossible > 1) callees.branching.insert(name);
    std::set<Expr> own;
    for (const Invariant& line : contract.invariants)
      if (line.role == model::Role::Ensures && !line.when &&
          line.suppression == model::Suppression::None)
        own.insert(line.holds);
    std::set<Expr>& shared = callees.promises.try_emplace(name, own).first->second;
    std::erase_if(shared, [&](const Expr& claim) { return !own.contains(claim); });
  }
  return callees;
}

void suppressIfDelegated(Invariant& line, const Contract& contract, Callees& callees) {
  const Expr self = model::name("this");
  if (writesPartOf(*contract.point, line.holds)) return;
  const bool isAboutResult = isOnlyAbout(model::returned(), line.holds);
  std::vector<std::string> sources;
  if (isAboutResult) sources.push_back(delegateOf(contract, line.when));
  if (isOnlyAbout(self, line.holds))
    for (const model::Opaque* call : callsOf(*contract.point))
      if (!call->inputs.empty() && call->inputs[0] == self) sources.push_back(call->callee);
  const auto source = std::ranges::find_if(sources, [&](const std::string& callee) {
    return callee != calledName(contract.name) && callees.promises[callee].contains(line.holds);
  });
  const bool isOneOutcome =
      isAboutResult && line.holds.is(Op::Eq) && line.holds[1].operands().empty();
  if (source != sources.end()) {
    line.suppression = model::Suppression::Implied;
    line.reason = "implied by the postcondition of `" + *source + "`";
  } else if (isOneOutcome && callees.branching.contains(sources.front())) {
    line.suppression = model::Suppression::TooFewSamples;
    line.reason = "`" + sources.front() + "` has other outcomes that the tests did not give here";
  }
}

} // namespace

std::string calledName(const std::string& qualified) {
  const std::size_t scope = qualified.rfind("::");
  return scope == std::string::npos ? qualified : qualified.substr(scope + 2);
}

std::set<std::string> calleesOf(const model::Point& point) {
  std::set<std::string> names;
  for (const model::Opaque* call : callsOf(point)) names.insert(call->callee);
  return names;
}

void suppressDelegated(std::span<Contract> contracts) {
  // Taken before any is suppressed, so that the order of the functions does not matter.
  Callees callees = calleesAmong(contracts);
  for (Contract& contract : contracts)
    for (Invariant& line : contract.invariants)
      if (line.role == model::Role::Ensures && line.suppression == model::Suppression::None)
        suppressIfDelegated(line, contract, callees);
}

} // namespace tacit::infer
