#include "infer/unseen_risks.h"

#include "logic/simplify.h"
#include "model/evaluate.h"

namespace tacit::infer {
namespace {

using model::Expr;
using model::Op;

/// What a route last puts in `output`, without wrapping. May be `Unknown`.
Expr lastValueOf(const ObservedPoint& point, const Route& route, const Expr& output) {
  if (const logic::Output* own = route.trace.output(output))
    return logic::withoutWrapping(own->value, point.types());
  const Expr place = logic::withoutOld(output);
  return route.trace.untouched.contains(place) ? model::old(place) : Expr();
}

bool isCertainOn(const Route& route, const Expr& output) {
  const logic::Output* own = route.trace.output(output);
  return own == nullptr || own->certain;
}

} // namespace

UnseenRisks::UnseenRisks(const ObservedPoint& point, Expr output)
    : point_(point), output_(std::move(output)) {
  std::map<const Variant*, ControlFlow::Influence> influences;
  for (const std::size_t index : point.finished().list()) {
    const logic::Output* own = point[index].trace.output(output_);
    if (own != nullptr && !point.unseen().empty() && !influences.contains(point[index].variant))
      influences.emplace(point[index].variant, point[index].variant->flow.influenceOn(*own));
  }
  for (const std::size_t index : point.unseen().list()) {
    const Route& route = point[index];
    const auto influence = influences.find(route.variant);
    if (route.cube.isContradictory() || influence == influences.end()) continue;
    if (route.trace.path.complete) {
      replayed_.insert(index);
      continue;
    }
    const logic::Decision& last = route.trace.decisions.back();
    if (last.select != nullptr ? influence->second.slots.contains(last.select->slot)
                               : influence->second.branches.contains(last.block))
      departures_.insert(index);
  }
}

bool UnseenRisks::holdsWith(const Expr& claim, const Expr& value) const {
  if (value.is(Op::Unknown)) return false;
  if (claim.is(Op::Or)) return holdsWith(claim[0], value) || holdsWith(claim[1], value);
  if (!isComparison(claim.op())) return false;
  const auto side = [&](const Expr& e) { return e == output_ ? value : e; };
  const logic::Linear gap = logic::differenceOf(side(claim[0]), side(claim[1]), point_.types());
  const Expr test = binary(claim.op(), model::integer(gap.constant), model::integer(0));
  return gap.terms.empty() &&
         model::evaluateTruth(test, [](const Expr&) { return std::nullopt; }).value_or(false);
}

IndexSet UnseenRisks::of(const Expr& claim, const IndexSet& routes) const {
  std::unordered_set<Expr> origins;
  bool allCertain = true;
  for (const std::size_t index : routes.list()) {
    origins.insert(lastValueOf(point_, point_[index], output_));
    allCertain = allCertain && isCertainOn(point_[index], output_);
  }
  // A constant can be tried in the claim itself.
  std::erase_if(origins, [](const Expr& e) {
    return e.is(Op::Unknown) || e.is(Op::Null) || e.is(Op::Integer);
  });
  IndexSet risks = departures_;
  for (const std::size_t index : replayed_.list()) {
    const Expr value = lastValueOf(point_, point_[index], output_);
    const bool untrusted = allCertain && !isCertainOn(point_[index], output_);
    if (untrusted || (!origins.contains(value) && !holdsWith(claim, value))) risks.insert(index);
  }
  return risks;
}

} // namespace tacit::infer
