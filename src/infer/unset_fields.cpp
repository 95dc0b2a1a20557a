#include "infer/unset_fields.h"

#include "infer/delegation.h"

namespace tacit::infer {
namespace {

using model::Column;
using model::Expr;
using model::Op;

/// Also within a member or an array of it.
bool isFieldOf(const Expr& object, const Expr& place) {
  return (place.is(Op::Member) || place.is(Op::Index)) &&
         (place[0] == object || isFieldOf(object, place[0]));
}

/// Whether a call that is given `input` has a way to `field`. One member leads to no other.
bool leadsTo(const Expr& input, const Expr& object, const Expr& field) {
  if (input.is(Op::Member) && input[0] == object) return field.contains(input);
  return input == object[0] || std::ranges::any_of(input.operands(), [&](const Expr& part) {
           return leadsTo(part, object, field);
         });
}

bool mayWrite(const model::Statement& statement, const Expr& object, const Column& field) {
  const auto overlaps = [&](const model::AliasClass& each) { return field.alias.mayOverlap(each); };
  if (const auto* store = std::get_if<model::Store>(&statement)) return overlaps(store->alias);
  const auto* step = std::get_if<model::Opaque>(&statement);
  const auto leads = [&](const Expr& input) { return leadsTo(input, object, field.meaning); };
  return step != nullptr && std::ranges::any_of(step->writes, overlaps) &&
         (step->callee.empty() || std::ranges::any_of(step->inputs, leads));
}

/// Those that are still unset at the end of `constructor`, or at its first call of an operation.
std::vector<const Column*> leftUnsetBy(const model::Point& constructor, const Expr& object,
                                       const std::set<std::string>& operations) {
  std::vector<const Column*> unset;
  for (const Column& column : std::span(constructor.columns).first(constructor.fixedColumns))
    if (isFieldOf(object, column.meaning)) unset.push_back(&column);
  for (const model::Block& block : constructor.blocks) {
    for (const model::Statement& statement : block.statements) {
      const auto* step = std::get_if<model::Opaque>(&statement);
      if (step != nullptr && operations.contains(step->callee) &&
          std::ranges::count(step->inputs, object[0]) != 0)
        return unset;
      std::erase_if(unset,
                    [&](const Column* field) { return mayWrite(statement, object, *field); });
    }
  }
  return unset;
}

bool isConstructor(const model::Point& point) {
  const std::string own = calledName(point.name);
  const std::string whole = own + "::" + own;
  return point.kind == model::Point::Kind::Function && !point.imported &&
         (point.name == whole || point.name.ends_with("::" + whole));
}

bool readsEarlierField(const Expr& expr) {
  if (expr.isCall("old")) return expr.contains(model::name("this"));
  return std::ranges::any_of(expr.operands(), readsEarlierField);
}

} // namespace

void suppressUnconstructed(const model::Point& point, std::span<Claim> claims) {
  if (!isConstructor(point)) return;
  for (Claim& claim : claims) {
    const Expr guard = claim.when.value_or(Expr());
    const bool requiresAField = !claim.isAboutExit() && claim.holds.contains(model::name("this"));
    if (requiresAField || readsEarlierField(claim.holds) || readsEarlierField(guard))
      claim.suppress(model::Suppression::TooFewSamples, "the object is not yet constructed");
  }
}

std::vector<Expr> unsetFields(const TypeUses& uses) {
  const Expr object = model::unary(Op::Deref, model::name("this"));
  std::set<std::string> operations;
  for (const auto& [summary, view] : uses.views)
    if (view->onEntry) operations.insert(calledName(summary->point->name));
  std::vector<Expr> fields;
  for (const auto& [summary, view] : uses.views) {
    if (view->onEntry || view->object != object || summary->point->imported) continue;
    for (const Column* field : leftUnsetBy(*summary->point, object, operations))
      fields.push_back(field->meaning);
  }
  return fields;
}

} // namespace tacit::infer
