#include "infer/observed_point.h"

#include "infer/confidence.h"
#include "infer/unseen_paths.h"
#include "logic/simplify.h"

namespace tacit::infer {
namespace {

using model::Block;
using model::Expr;
using model::Op;

/// Whether an exit value is there only for the sake of a type's invariant or of another path.
bool isBystander(const logic::Trace& trace, const logic::Output& output) {
  if (output.place.contains(unary(Op::Deref, model::returned()))) {
    // Where a function returns a pointer that it was given, `return->x` only repeats `p->x`.
    const logic::Output* result = trace.output(model::returned());
    return result != nullptr && !result->value.is(Op::Unknown) &&
           !result->value.contains(Op::Internal);
  }
  const auto mayWrite = [&](const logic::Step& step) {
    return std::ranges::any_of(step.statement->writes,
                               [&](const auto& alias) { return alias.mayOverlap(output.alias); });
  };
  return !output.written && output.value.is(Op::Unknown) && trace.end == Block::End::Return &&
         !output.place.contains(model::returned()) && !trace.path.steps.empty() &&
         std::ranges::none_of(trace.steps, mayWrite);
}

logic::Trace withoutBystanders(const model::Point& point, logic::Trace trace) {
  if (point.imported) return trace;
  std::vector<logic::Output> kept;
  for (const logic::Output& output : trace.outputs) {
    if (isBystander(trace, output))
      trace.meanings[output.position] = {};
    else
      kept.push_back(output);
  }
  trace.outputs = std::move(kept);
  return trace;
}

logic::Trace replayGroup(const summary::PointSummary& summary, const summary::Group& group,
                         const logic::StillHolds& stillHolds) {
  const model::Point& point = *summary.point;
  // No bit of an unfinished row's path counts.
  model::Path path = model::followKey(point, group.key, group.unfinished ? 0 : summary.keptBits)
                         .value_or(model::Path{});
  if (!group.unfinished)
    return withoutBystanders(point, logic::replay(point, group.key, std::move(path), stillHolds));
  path.steps.clear();
  path.complete = false;
  logic::Trace trace = logic::replay(point, group.key, std::move(path));
  for (const logic::Output& output : std::exchange(trace.outputs, {}))
    trace.meanings[output.position] = {};
  return trace;
}

} // namespace

ObservedPoint::ObservedPoint(std::span<const summary::PointSummary* const> summaries)
    : typeOf_([this](const Expr& leaf) -> std::optional<model::Type> {
        const auto found = types_.find(leaf);
        if (found == types_.end()) return std::nullopt;
        return found->second;
      }),
      subjects_(typeOf_, [this](const Expr& expr) { return mayBeNan(expr); }) {
  for (const summary::PointSummary* summary : summaries) {
    hints_.add(*summary->point);
    replayGroups(variants_.emplace_back(summary, ControlFlow(*summary->point)));
  }
  for (const Variant& variant : variants_) addUnseenRoutes(variant);
  for (const Route& route : routes_)
    types_.insert(route.trace.types.begin(), route.trace.types.end());
  for (const std::size_t index : observed_.list())
    for (const logic::Decision& decision : routes_[index].trace.decisions)
      findWrappingCasts(decision.value, routes_[index]);
  for (Route& route : routes_) stateDecisions(route);
}

void ObservedPoint::replayGroups(const Variant& variant) {
  const summary::PointSummary& summary = *variant.summary;
  std::uint64_t rows = 0;
  for (const summary::Group& group : summary.groups) rows += group.facts.count;

  // A read counts as steady only if it is so on every path, or the paths' guards would not match.
  std::set<model::ColumnId> unsteady;
  std::vector<logic::Trace> traces;
  for (std::size_t known = SIZE_MAX; std::exchange(known, unsteady.size()) != unsteady.size();) {
    traces.clear();
    for (const summary::Group& group : summary.groups) {
      const auto stillHolds = [&](const logic::Trace& soFar, Position at, const Expr& earlier) {
        const model::ColumnId column = soFar.path.columns[at];
        if (rows < kSpareSamples || unsteady.contains(column)) return false;
        std::vector<Expr> meanings = soFar.meanings;
        meanings.push_back(model::internal(""));
        const Observation seen(meanings, group.facts);
        const Expr plain = logic::withoutWrapping(earlier, seen.types());
        const bool steady = seen.wereEqual(meanings.back(), plain).value_or(false);
        if (steady) steadyReads_.emplace(&variant, column);
        if (!steady) unsteady.insert(column);
        return steady;
      };
      traces.push_back(replayGroup(summary, group, stillHolds));
    }
  }
  for (const model::ColumnId column : unsteady) steadyReads_.erase({&variant, column});

  for (std::size_t at = 0; at < traces.size(); ++at) {
    const summary::Group& group = summary.groups[at];
    const Block::End end = traces[at].end;
    observed_.insert(routes_.size());
    if (group.unfinished)
      unfinished_.insert(routes_.size());
    else if (end != Block::End::Leave && end != Block::End::Abort)
      finished_.insert(routes_.size());
    Route& route = routes_.emplace_back(&variant, std::move(traces[at]));
    route.group = &group;
    route.observation.emplace(route.trace.meanings, group.facts);
    for (Position at = 0; at < route.trace.meanings.size(); ++at)
      classes_.try_emplace(route.trace.meanings[at],
                           summary.point->columns[route.trace.path.columns[at]].comparability);
  }
}

void ObservedPoint::addUnseenRoutes(const Variant& variant) {
  std::vector<const logic::Trace*> taken;
  for (const std::size_t index : (observed_ - unfinished_).list())
    if (routes_[index].variant == &variant) taken.push_back(&routes_[index].trace);
  const auto stillHolds = [&](const logic::Trace& soFar, Position at, const Expr&) {
    return steadyReads_.contains({&variant, soFar.path.columns[at]});
  };
  for (logic::Trace& trace :
       unseenPaths(*variant.summary->point, variant.flow, taken, stillHolds)) {
    unseen_.insert(routes_.size());
    routes_.emplace_back(&variant, std::move(trace));
  }
}

Expr ObservedPoint::withoutIdleCasts(const Expr& expr, const Route& route) const {
  if (!expr.contains(Op::Cast) || typeOf_(expr)) return expr;
  Expr inner = logic::simplifyTop(
      mapOperands(expr, [&](const Expr& part) { return withoutIdleCasts(part, route); }), typeOf_);
  const auto target = expr.is(Op::Cast) ? logic::wrappingType(inner, typeOf_) : std::nullopt;
  if (!target) return inner;
  auto range = route.seen().rangeOf(inner[0]);
  if (!range) return inner;

  // `length - offset` is no less than zero after a test of `length >= offset`.
  if (range->low < target->lowest()) {
    logic::Subjects scratch(typeOf_, [](const Expr&) { return true; });
    logic::Cube tested;
    for (const logic::Decision& decision : route.trace.decisions)
      if (isComparison(decision.value.op()) && !decision.value.contains(Op::Cast) &&
          (decision.select != nullptr ||
           route.variant->summary->point->blocks[decision.block].end == Block::End::Branch))
        tested.require(scratch.literal(decision.value, decision.taken != 0));
    const Expr below = binary(Op::Lt, inner[0], model::integer(target->lowest()));
    if (tested.excludes(scratch.literal(below, true))) range->low = target->lowest();
  }
  return range->within({target->lowest(), target->highest()}) ? inner[0] : inner;
}

void ObservedPoint::findWrappingCasts(const Expr& expr, const Route& route) {
  if (!expr.contains(Op::Cast) || typeOf_(expr)) return;
  for (const Expr& part : expr.operands()) findWrappingCasts(part, route);
  if (!logic::wrappingType(expr, typeOf_) || wrappingCasts_.contains(expr)) return;
  if (withoutIdleCasts(expr, route) != withoutIdleCasts(expr[0], route))
    wrappingCasts_.insert(expr);
}

Expr ObservedPoint::withoutCastsThatNeverWrap(const Expr& expr) const {
  if (!expr.contains(Op::Cast) || typeOf_(expr)) return expr;
  const auto strip = [this](const Expr& part) { return withoutCastsThatNeverWrap(part); };
  if (logic::wrappingType(expr, typeOf_) && !wrappingCasts_.contains(expr)) return strip(expr[0]);
  return logic::simplifyTop(mapOperands(expr, strip), typeOf_);
}

void ObservedPoint::stateDecisions(Route& route) {
  for (const logic::Decision& decision : route.trace.decisions) {
    if (decision.value.is(Op::Unknown)) continue;
    const Block& block = route.variant->summary->point->blocks[decision.block];
    const Expr value = withoutCastsThatNeverWrap(decision.value);
    std::vector<logic::Literal> literals;
    if (decision.select != nullptr || block.end == Block::End::Branch) {
      literals.push_back(subjects_.literal(value, decision.taken != 0));
    } else if (decision.taken > 0) {
      literals.push_back(subjects_.among(value, block.cases[decision.taken - 1]));
    } else {
      for (const auto& labels : block.cases)
        literals.push_back(subjects_.opposite(subjects_.among(value, labels)));
    }
    // The default of an imported predicate means "not reached", which no guard can say.
    const bool statable =
        !point().imported || decision.taken > 0 || block.end != Block::End::Switch;
    for (const logic::Literal& literal : literals) {
      route.cube.require(literal);
      if (statable && !subjects_.isAlwaysTrue(literal)) route.literals.push_back(literal);
      tested_.insert(subjects_.expression(literal.subject));
    }
  }

  const logic::Output* result = route.trace.output(model::returned());
  if (result == nullptr || typeOf_(result->place).value().isFloat()) return;
  logic::Literal known = subjects_.literal(result->place, true);
  if (route.observation)
    known.values = route.seen().valuesAt(result->position);
  else if (result->value.is(Op::Integer) || result->value.is(Op::Null))
    known.values = logic::ValueSet::only(result->value.value());
  else
    return;
  route.cube.require(known);
}

bool ObservedPoint::mayBeNan(const Expr& expr) const {
  if (expr.is(Op::Float)) return expr.real() != expr.real();
  if (logic::sortOf(expr, typeOf_) != logic::Sort::Float) return false;
  if (!typeOf_(expr)) {
    // Arithmetic gives NaN only from NaN, from infinities or by dividing by zero.
    return (expr.is(Op::Div) && !expr[1].is(Op::Float)) ||
           std::ranges::any_of(expr.operands(), [this](const Expr& e) { return mayBeNan(e); });
  }
  const Int huge = summary::orderedFloat(1e30);
  return std::ranges::any_of(observed_.list(), [&](std::size_t index) {
    const Observation& seen = routes_[index].seen();
    const auto position = seen.find(expr);
    if (!position) return false;
    const summary::ColumnFacts& column = seen.facts().columns[*position];
    return column.nanSeen || column.max > huge || column.min < -huge;
  });
}

std::uint64_t ObservedPoint::count(const IndexSet& routes) const {
  std::uint64_t total = 0;
  for (const std::size_t index : (routes & observed_).list())
    total += routes_[index].seen().count();
  return total;
}

Observation ObservedPoint::join(const IndexSet& routes, std::vector<Expr> leaves) const {
  std::vector<const Observation*> parts;
  for (const std::size_t index : routes.list()) parts.push_back(&routes_[index].seen());
  return Observation::join(parts, std::move(leaves));
}

bool ObservedPoint::isEntryState(const Expr& timed) const {
  if (timed.contains(Op::Internal)) return false;
  return std::ranges::all_of(leavesOf(timed, typeOf_), [this](const Expr& leaf) {
    return leaf.isCall("old") || logic::onEntry(point(), leaf) == leaf;
  });
}

bool ObservedPoint::testsBitsOf(const Expr& timed) const {
  return std::ranges::any_of(
      tested_, [&](const Expr& subject) { return subject.is(Op::BitAnd) && subject[0] == timed; });
}

bool ObservedPoint::related(const Expr& a, const Expr& b) const {
  const Expr first = logic::withoutOld(a);
  const Expr second = logic::withoutOld(b);
  if (first == second) return true;
  // The fields of a type share a class so that its invariant can be found, whether or not they
  // meet.
  const bool areFields = first.is(Op::Member) && second.is(Op::Member) && !point().imported;
  const bool areLoaded =
      classes_.at(a) == model::kComparableWithNone || classes_.at(b) == model::kComparableWithNone;
  if (first.is(Op::Index) && second.is(Op::Index) && first[0] == second[0] &&
      first[1].is(Op::Integer) && second[1].is(Op::Integer) && !point().imported)
    return hints_.orders(first, second);
  if (areFields || areLoaded) return hints_.relates(first, second);
  return model::comparable(classes_.at(a), classes_.at(b));
}

Expr ObservedPoint::timed(const Expr& plain) const {
  if (plain.is(Op::Internal) || plain.contains(model::returned()))
    return mapOperands(plain, [this](const Expr& part) { return timed(part); });
  if (typeOf_(plain)) return logic::onEntry(point(), plain);
  return mapOperands(plain, [this](const Expr& part) { return timed(part); });
}

} // namespace tacit::infer
