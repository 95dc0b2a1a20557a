#include "infer/unset_fields.h"

#include "infer/delegation.h"

namespace tacit::infer {
namespace {

using model::Column;
using model::Expr;
using model::Op;

/// Those that are still unset at the end of `constructor`, or at its first call of an operation.
std::vector<const Column*> leftUnsetBy(const model::Point& constructor, const Expr& object,
                                       const std::set<std::string>& operations) {
  std::vector<const Column*> unset;
  for (const Column& column : std::span(constructor.columns).first(constructor.fixedColumns))
    if (column.meaning.is(Op::Member) && column.meaning[0] == object) unset.push_back(&column);
  const auto noteWrite = [&](const model::AliasClass& written) {
    std::erase_if(unset, [&](const Column* field) { return field->alias.mayOverlap(written); });
  };
  for (const model::Block& block : constructor.blocks) {
    for (const model::Statement& statement : block.statements) {
      if (const auto* store = std::get_if<model::Store>(&statement)) noteWrite(store->alias);
      const auto* step = std::get_if<model::Opaque>(&statement);
      if (step == nullptr) continue;
      if (operations.contains(step->callee) && std::ranges::count(step->inputs, object[0]) != 0)
        return unset;
      std::ranges::for_each(step->writes, noteWrite);
    }
  }
  return unset;
}

} // namespace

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
