#include "diff/meaning.h"

#include "logic/replay.h"

#include <algorithm>

namespace tacit::diff {
namespace {

using logic::withoutOld;
using model::Expr;
using model::Op;
using model::Role;

bool spansTime(Role role) { return role == Role::Ensures || role == Role::Step; }

bool isPlace(const Expr& expr) {
  return (expr.op() >= Op::Name && expr.op() <= Op::Index) || expr.isCall("len") ||
         expr.isCall("strlen") || expr.isCall("strcmp");
}

/// The variable from which a place is reached: `p` of `p->a[i]`.
const Expr& rootOf(const Expr& place) {
  return place.operands().empty() ? place : rootOf(place[0]);
}

/// An element counts as its array.
void collectPlaces(const Expr& expr, std::set<Expr>& places) {
  const Expr value = withoutOld(expr);
  if (isPlace(value)) places.insert(value.is(Op::Index) ? value[0] : value);
  if (isPlace(value) && !value.is(Op::Index)) return;
  for (const Expr& operand : value.operands()) collectPlaces(operand, places);
}

std::set<Expr> placesIn(const Expr& expr) {
  std::set<Expr> places;
  collectPlaces(expr, places);
  return places;
}

Expr withConstants(Expr expr, const spec::Entry& entry) {
  for (const auto& [name, value] : entry.constants)
    expr = model::instantiate(expr, model::name(name), model::integer(value, name));
  return expr;
}

bool counts(const spec::Line& line) { return line.origin != spec::Line::Origin::Rejected; }

} // namespace

Meaning::Meaning(const spec::Entry& before, const spec::Entry& after, logic::Solver& solver)
    : before_(before), after_(after), solver_(solver) {
  for (const spec::Entry* entry : {&before, &after})
    for (const spec::Line& line : entry->lines)
      spec::forEachPart(line, [&](const Expr& part) { guessTypes(part); });
  solver_.setTypes([this](const Expr& value) { return typeOf(value); });
}

void Meaning::guessTypes(const Expr& expr) {
  if (!model::isComparison(expr.op()) && (expr.op() < Op::Add || expr.op() > Op::Div)) return;
  for (const std::size_t side : {0, 1}) {
    const Expr value = spec::firstElementFor(withoutOld(expr[side]));
    const Expr other = withoutOld(expr[1 - side]);
    const std::optional<model::Type> type = typeOf(other);
    if (other.is(Op::Float) || (type && type->isFloat())) floats_.insert(value);
    if (other.is(Op::Null)) pointers_.insert(value);
  }
}

std::optional<model::Type> Meaning::typeOf(const Expr& value) const {
  const Expr key = spec::firstElementFor(value);
  for (const spec::Entry* entry : {&after_, &before_})
    if (const auto stated = entry->types.find(key); stated != entry->types.end())
      return stated->second;
  if (floats_.contains(key)) return model::Type{.kind = model::Type::Kind::Float};
  // Counting a pointer in elements, not bytes, needs no knowledge of their size.
  if (pointers_.contains(key)) return model::Type{.isSigned = false};
  return std::nullopt;
}

/// A pointer as `NULL` or an address.
Expr Meaning::spelled(const Expr& variable, const Expr& value) const {
  if (!pointers_.contains(spec::firstElementFor(withoutOld(variable)))) return value;
  if (value.value() == 0) return model::null();
  return model::cast("void *", value);
}

bool Meaning::isTimeless(const Expr& place, Role role) const {
  const Expr& root = rootOf(place);
  if (root.is(Op::Internal) || root == model::returned()) return true;
  if (place.is(Op::Member)) return !place[0].is(Op::Deref) && isTimeless(place[0], role);
  const auto& parameters = after_.subject.parameters;
  return role == Role::Ensures && place.is(Op::Name) &&
         (place.text() == "this" ||
          std::ranges::find(parameters, spec::Parameter{place.text(), true}) != parameters.end());
}

bool Meaning::isInput(const Expr& variable, Role role) const {
  if (!spansTime(role) || variable.isCall("old")) return true;
  return isTimeless(variable, role) && rootOf(variable) != model::returned();
}

/// A guard speaks of the entry, and the claim beside it of the exit.
Expr Meaning::onEntry(const Expr& expr, Role role) const {
  if (model::isQuantifier(expr)) return model::old(expr);
  if (expr.isCall("old")) return role == Role::Step ? model::old(expr) : expr;
  if (isPlace(expr)) return isTimeless(expr, role) ? expr : model::old(expr);
  return model::mapOperands(expr, [&](const Expr& part) { return onEntry(part, role); });
}

Expr Meaning::formulaOf(const spec::Line& line, const spec::Entry& entry) const {
  Expr holds = withConstants(line.holds, entry);
  if (!line.when) return holds;
  const Expr guard = withConstants(*line.when, entry);
  return model::binary(
      Op::Or, model::unary(Op::Not, spansTime(line.role) ? onEntry(guard, line.role) : guard),
      holds);
}

std::vector<Expr> Meaning::formulasOf(const spec::Entry& entry, Role role) const {
  std::vector<Expr> formulas;
  for (const spec::Line& line : entry.lines)
    if (line.role == role && counts(line)) formulas.push_back(formulaOf(line, entry));
  return formulas;
}

/// What both versions take for granted on entry, so that lines need agree only there.
std::vector<Expr> Meaning::commonGround(Role role) {
  std::vector<Expr> ground;
  if (!spansTime(role)) return ground;
  const Role earlier = role == Role::Ensures ? Role::Requires : Role::Invariant;
  const std::vector<Expr> newer = formulasOf(after_, earlier);
  for (const Expr& formula : formulasOf(before_, earlier))
    if (solver_.implies(newer, formula) == logic::Answer::Yes)
      ground.push_back(onEntry(formula, role));
  // `old(a[i])` reads `old(i)`.
  for (const spec::Parameter& parameter : after_.subject.parameters) {
    const Expr value = model::name(parameter.name);
    const std::optional<model::Type> type = typeOf(value);
    if (isTimeless(value, role) && (!type || !type->isFloat()))
      ground.push_back(model::binary(Op::Eq, model::old(value), value));
  }
  return ground;
}

std::vector<Difference> Meaning::notImplied(const spec::Entry& claimant, const spec::Entry& other) {
  std::vector<Difference> differences;
  for (const Role role : {Role::Requires, Role::Ensures, Role::Invariant, Role::Step}) {
    std::vector<Expr> premises = commonGround(role);
    std::ranges::move(formulasOf(other, role), std::back_inserter(premises));
    for (const spec::Line& line : claimant.lines) {
      if (line.role != role || !counts(line)) continue;
      const Expr formula = formulaOf(line, claimant);
      const logic::Answer answer = solver_.implies(premises, formula);
      if (answer == logic::Answer::Yes) continue;
      std::optional<Example> example = exampleAgainst(formula, premises, role);
      differences.push_back({line, answer == logic::Answer::No || example, std::move(example)});
    }
  }
  return differences;
}

std::optional<Example> Meaning::exampleAgainst(const Expr& formula, std::vector<Expr> premises,
                                               Role role) {
  premises.push_back(model::unary(Op::Not, formula));
  const std::optional<Values> found = solver_.witness(premises);
  if (!found) return std::nullopt;

  // The line's own values matter, and the inputs from which the other version derives its outputs.
  const std::set<Expr> own = placesIn(formula);
  std::set<Expr> related = own;
  for (const auto& each : *found)
    for (const Expr& premise : premises)
      if (!isInput(each.first, role) && own.contains(each.first) &&
          placesIn(premise).contains(each.first))
        related.merge(placesIn(premise));

  std::map<Expr, Expr> inputs;
  Example example;
  for (const auto& [variable, number] : *found) {
    const Expr value = spelled(variable, number);
    const Expr plain = withoutOld(variable);
    const Expr& place = plain.is(Op::Index) ? plain[0] : plain;
    if (!isInput(variable, role)) {
      if (own.contains(place)) example.outputs.emplace_back(variable, value);
    } else if (related.contains(place)) {
      inputs.emplace(spansTime(role) && variable.isCall("old") ? variable[0] : variable, value);
    }
  }
  example.inputs.assign(inputs.begin(), inputs.end());
  return example;
}

} // namespace tacit::diff
