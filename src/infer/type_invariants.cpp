#include "infer/type_invariants.h"

#include "infer/compound_claims.h"
#include "infer/redundancy.h"
#include "infer/state_claims.h"
#include "infer/unset_fields.h"
#include "model/path.h"

namespace tacit::infer {
namespace {

using model::Column;
using model::Expr;
using model::Op;
using model::Suppression;

constexpr std::size_t kMostTypeScopes = 24;

Expr self() { return unary(Op::Deref, model::name("this")); }

/// Whether an expression speaks of fields under `object` and of nothing else.
bool speaksOnlyOf(const Expr& expr, const Expr& object, std::vector<Expr> bound = {}) {
  if (expr.is(Op::Member) && expr[0] == object) return true;
  if (expr.is(Op::Name)) return std::ranges::count(bound, expr) > 0;
  if (model::isQuantifier(expr)) bound.push_back(expr[0]);
  return std::ranges::all_of(expr.operands(),
                             [&](const Expr& e) { return speaksOnlyOf(e, object, bound); });
}

/// The fields of the type as one group saw them at one moment.
class Sightings {
public:
  explicit Sightings(const TypeUses& uses) {
    for (const auto& [summary, view] : uses.views) {
      const model::Point& point = *summary->point;
      hints_.add(point);
      imported_ = imported_ || point.imported;
      for (const summary::Group& group : summary->groups) {
        if (view->onEntry) add(point, *view, group, Column::Time::Entry);
        if (view->onExit && !group.unfinished) add(point, *view, group, Column::Time::Exit);
      }
    }
  }

  const std::vector<Observation>& all() const { return sightings_; }

  std::vector<Claim> claims() const {
    const auto related = [this](const Expr& a, const Expr& b) {
      return imported_ ? model::comparable(classes_.at(a), classes_.at(b)) : hints_.relates(a, b);
    };
    std::vector<Claim> claims;
    for (const Scope& scope : scopesOf(presence_, kMostTypeScopes)) {
      std::vector<const Observation*> parts;
      for (const std::size_t index : scope.members.list()) parts.push_back(&sightings_[index]);
      const Observation seen = Observation::join(parts, scope.leaves);
      for (const Finding& finding : runFamilies({seen, hints_, related, true, imported_})) {
        if (!scope.owns(finding)) continue;
        Claim& claim = claims.emplace_back(claimOf(finding, model::Role::Invariant, seen.count()));
        if (!imported_ && scope.members.size() < sightings_.size())
          claim.suppress(Suppression::TooFewSamples, "some operations did not record these fields");
      }
    }
    return claims;
  }

  std::uint64_t count() const {
    std::uint64_t total = 0;
    for (const Observation& seen : sightings_) total += seen.count();
    return total;
  }

  logic::TypeOf types() const {
    return [this](const Expr& leaf) -> std::optional<model::Type> {
      const auto found = types_.find(leaf);
      if (found == types_.end()) return std::nullopt;
      return found->second;
    };
  }

private:
  void add(const model::Point& point, const model::TypeView& view, const summary::Group& group,
           Column::Time time) {
    std::vector<Expr> fields(point.fixedColumns);
    bool any = false;
    for (model::ColumnId id = 0; id < point.fixedColumns; ++id) {
      const Column& column = point.columns[id];
      if (column.time != time || model::isAbsent(column, group.key) ||
          !speaksOnlyOf(column.meaning, view.object))
        continue;
      fields[id] = replace(column.meaning, view.object, self());
      if (types_.try_emplace(fields[id], column.type).second)
        presence_.emplace_back(fields[id], IndexSet());
      // A class means something only within one point, so take them all from one.
      if (classesFrom_ == nullptr) classesFrom_ = &point;
      classes_.try_emplace(fields[id], classesFrom_ == &point ? column.comparability
                                                              : model::kComparableWithNone);
      std::ranges::find(presence_, fields[id], &std::pair<Expr, IndexSet>::first)
          ->second.insert(sightings_.size());
      any = true;
    }
    if (any) sightings_.emplace_back(std::move(fields), group.facts);
  }

  std::vector<Observation> sightings_;
  std::vector<std::pair<Expr, IndexSet>> presence_;
  std::unordered_map<Expr, model::Type> types_;
  std::unordered_map<Expr, model::Comparability> classes_;
  const model::Point* classesFrom_ = nullptr;
  CodeHints hints_;
  bool imported_ = false;
};

/// An invariant of a type, which speaks of `*this`, said of `object`.
Expr invariantOf(const Expr& object, const Expr& invariant) {
  return replace(invariant, self(), object);
}

model::Contract inferType(const TypeUses& uses, std::span<const model::Contract* const> inherited,
                          logic::Solver& solver) {
  const Sightings sightings(uses);
  std::vector<Claim> claims = sightings.claims();
  for (Claim& claim : typeSequenceClaims(uses))
    if (speaksOnlyOf(claim.holds, self())) claims.push_back(std::move(claim));
  for (const Expr& field : unsetFields(uses))
    for (Claim& claim : claims)
      if (claim.holds.contains(field))
        claim.suppress(Suppression::TooFewSamples, "a constructor leaves a field of it unset");

  std::vector<Premise> premises;
  for (const model::Contract* base : inherited)
    for (const model::Invariant& invariant : base->invariants)
      if (invariant.suppression == Suppression::None)
        premises.push_back({invariant.holds, "the invariant of `" + base->name + "`"});
  suppressImplied(claims, premises, sightings.types(), solver);

  const model::TypeView& declaration = *uses.declaration;
  model::Contract contract{.kind = model::Contract::Kind::Type,
                           .name = declaration.type,
                           .file = declaration.file,
                           .line = declaration.line,
                           .samples = sightings.count()};
  contract.invariants.assign(claims.begin(), claims.end());
  return contract;
}

} // namespace

std::map<TypeKey, TypeUses> typeUses(const summary::Summaries& summaries) {
  std::vector<const summary::PointSummary*> ordered;
  for (const auto& [fingerprint, summary] : summaries)
    if (!summary.point->views.empty()) ordered.push_back(&summary);
  std::ranges::stable_sort(ordered, {},
                           [](const auto* s) { return std::tie(s->point->line, s->point->name); });
  std::map<TypeKey, TypeUses> uses;
  for (const summary::PointSummary* summary : ordered) {
    for (const model::TypeView& view : summary->point->views) {
      TypeUses& type = uses[{view.type, view.file}];
      type.declaration = &view;
      type.views.emplace_back(summary, &view);
    }
  }
  return uses;
}

std::vector<Observation> sightingsOf(const TypeUses& uses) { return Sightings(uses).all(); }

std::map<TypeKey, model::Contract> inferTypes(const summary::Summaries& summaries) {
  const std::map<TypeKey, TypeUses> uses = typeUses(summaries);
  std::vector<const std::pair<const TypeKey, TypeUses>*> order;
  order.reserve(uses.size());
  for (const auto& type : uses) order.push_back(&type);
  // Bases come first, so that a class need not repeat their invariants.
  std::ranges::stable_sort(order, {},
                           [](const auto* type) { return type->second.declaration->bases.size(); });

  logic::Solver solver;
  std::map<TypeKey, model::Contract> types;
  for (const auto* type : order) {
    std::vector<const model::Contract*> inherited;
    for (const auto& [key, base] : types)
      if (std::ranges::count(type->second.declaration->bases, key.first) > 0)
        inherited.push_back(&base);
    types.emplace(type->first, inferType(type->second, inherited, solver));
  }
  return types;
}

std::vector<Premise> typePremises(const model::Point& point,
                                  const std::map<TypeKey, model::Contract>& types,
                                  bool model::TypeView::* applies) {
  std::vector<Premise> premises;
  for (const model::TypeView& view : point.views) {
    const auto type = types.find({view.type, view.file});
    if (!(view.*applies) || type == types.end()) continue;
    for (const model::Invariant& invariant : type->second.invariants)
      if (invariant.suppression == Suppression::None ||
          invariant.suppression == Suppression::Implied)
        premises.push_back(
            {invariantOf(view.object, invariant.holds), "the invariant of `" + view.type + "`"});
  }
  return premises;
}

} // namespace tacit::infer
