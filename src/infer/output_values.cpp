#include "infer/output_values.h"

#include "infer/confidence.h"
#include "infer/fit.h"
#include "logic/simplify.h"
#include "model/syntax.h"

namespace tacit::infer {
namespace {

using model::Expr;
using model::Op;
using Basis = OutputValue::Basis;

constexpr std::size_t kMostInputs = 32;

Expr entryValueOf(const Expr& output) { return model::old(logic::withoutOld(output)); }

bool hasNarrowCast(const Expr& expr, const logic::TypeOf& types) {
  if (!expr.contains(Op::Cast)) return false;
  const auto target = logic::wrappingType(expr, types);
  return (target && target->bits < 32) || std::ranges::any_of(expr.operands(), [&](const Expr& e) {
           return hasNarrowCast(e, types);
         });
}

Expr equality(const ObservedPoint& point, const Expr& output, const Expr& value) {
  const auto type = point.types()(output);
  const bool respell = type && value.is(Op::Integer) && value.text().empty();
  return binary(Op::Eq, output, respell ? model::literalOf(value.value(), *type) : value);
}

/// Whether two places were apart on every row. A global is taken to be apart from what a pointer
/// leads to.
bool wereApart(const Observation& seen, const Expr& a, const Expr& b) {
  if (a.is(Op::Name) || b.is(Op::Name)) return !a.is(Op::Unknown) && !b.is(Op::Unknown);
  if (a.op() != b.op() || a.operands().empty() || a.text() != b.text()) return false;
  if (a.is(Op::Member)) return wereApart(seen, a[0], b[0]);
  if (a.is(Op::Index) && a[0] != b[0]) return false;
  const auto first = seen.find(a.operands().back());
  const auto second = seen.find(b.operands().back());
  if (!first || !second) return false;
  const auto gap = seen.facts().pair(*first, *second);
  return gap ? !gap->equalSeen : !seen.valuesAt(*first).meets(seen.valuesAt(*second));
}

bool isIntact(const Route& route, const logic::Output& output) {
  const auto missed = [&](const Expr& rival) {
    return wereApart(route.seen(), output.place, rival);
  };
  return output.certain ||
         (output.written && !output.rivals.empty() && std::ranges::all_of(output.rivals, missed));
}

/// What was read back from a place that then stays as it is, is that place's value on exit.
Expr withExitNames(const Route& route, const Expr& place, Expr value) {
  for (const logic::Output& other : route.trace.outputs) {
    const bool wasRead =
        other.value.is(Op::Internal) && route.trace.stepGiving(other.value) == nullptr;
    if (wasRead && other.certain && !other.written && other.place != place)
      value = replace(value, other.value, other.place);
  }
  return value;
}

/// The value that the path gives the output, if the rows bear it out.
std::optional<OutputValue> fromCode(const ObservedPoint& point, const Route& route,
                                    const Expr& place) {
  const logic::Output* output = route.trace.output(place);
  if (output == nullptr) {
    if (!route.trace.untouched.contains(logic::withoutOld(place))) return std::nullopt;
    return OutputValue{binary(Op::Eq, place, entryValueOf(place))};
  }
  const Observation& seen = route.seen();
  const Expr value = withExitNames(route, place, output->value);
  if (!isIntact(route, *output) || value.is(Op::Unknown)) return std::nullopt;
  if (seen.facts().columns[output->position].nanSeen) {
    const Expr holds = binary(Op::Eq, place, value);
    if (seen.counterexample(orNan(holds))) return std::nullopt;
    return OutputValue{.holds = holds, .mayBeNan = true};
  }
  const Expr exactly = equality(point, place, value);
  if (seen.counterexample(exactly) || !seen.wereEqual(place, value).value_or(true))
    return std::nullopt;

  // A cast to a narrow type is likely to wrap for inputs that a few tests did not try.
  if (hasNarrowCast(value, point.types()) && seen.variety() < kSpareSamples)
    return OutputValue{exactly};
  Expr plain = logic::withoutWrapping(value, point.types());
  if (!seen.wereEqual(place, plain).value_or(false)) plain = point.withoutIdleCasts(value, route);
  return OutputValue{equality(point, place, plain), Basis::Code, exactly};
}

/// The entry values that an output can depend on along a route, the likeliest first.
class Dependencies {
public:
  Dependencies(const ObservedPoint& point, const Route& route, const logic::Output& output)
      : point_(point), route_(route) {
    add(entryValueOf(output.place));
    add(output.value);
    if (!output.certain || output.value.is(Op::Unknown)) {
      for (const logic::Step& step : route.trace.steps)
        if (output.certain || !step.statement->writes.empty()) addInputs(step);
    }
    const bool blind = route.trace.end == model::Block::End::Jump || point.point().blocks.empty() ||
                       point.point().imported || (output.certain && output.value.is(Op::Unknown));
    // A step may read any global, and whatever the pointers that it is given lead to.
    const std::vector<Expr> direct = inputs_;
    for (const Expr& leaf : route.seen().meanings()) {
      const auto leadsThere = [&](const Expr& input) {
        return leaf.contains(logic::withoutOld(input));
      };
      const bool isGlobal = leaf.isCall("old") && leaf[0].is(Op::Name) && !point.isLoop();
      if (blind || isGlobal || std::ranges::any_of(roots_, leadsThere) ||
          std::ranges::any_of(direct, leadsThere))
        add(leaf);
    }
  }

  const std::vector<Expr>& inputs() const { return inputs_; }

private:
  void addInputs(const logic::Step& step) {
    if (std::ranges::find(visited_, &step) != visited_.end()) return;
    visited_.push_back(&step);
    for (const Expr& input : step.inputs) {
      add(input);
      if (input.is(Op::AddressOf)) roots_.push_back(input[0]);
    }
  }

  void add(const Expr& expr) {
    for (const Expr& leaf : leavesOf(expr, point_.types())) {
      if (leaf.is(Op::Internal)) {
        if (const logic::Step* step = route_.trace.stepGiving(leaf)) {
          addInputs(*step);
          continue;
        }
        // It was read from memory that any of the writing steps may have changed.
        for (const logic::Step& writer : route_.trace.steps)
          if (!writer.statement->writes.empty()) addInputs(writer);
      } else if (route_.seen().has(leaf) && point_.isEntryState(leaf) &&
                 !(leaf.isCall("old") && leaf[0].isCall("old")) &&
                 std::ranges::find(inputs_, leaf) == inputs_.end()) {
        inputs_.push_back(leaf);
      }
    }
  }

  const ObservedPoint& point_;
  const Route& route_;
  std::vector<Expr> inputs_;
  std::vector<Expr> roots_;
  std::vector<const logic::Step*> visited_;
};

std::vector<Expr> commonInputs(const ObservedPoint& point, const IndexSet& routes,
                               const Expr& place) {
  const std::vector<std::size_t> indices = routes.list();
  const Route& first = point[indices.front()];
  std::vector<Expr> inputs = Dependencies(point, first, *first.trace.output(place)).inputs();
  std::erase_if(inputs, [&](const Expr& input) {
    return !std::ranges::all_of(indices,
                                [&](std::size_t at) { return point[at].seen().has(input); });
  });
  if (inputs.size() > kMostInputs && !point.point().imported) inputs.resize(kMostInputs);
  return inputs;
}

/// Whether the rows cannot tell `= 1` from `+= 1`, or a size that is set from one that is kept once
/// it has been set.
bool mayBeLeftOver(const Observation& seen, const Expr& place, Int constant) {
  const auto before = seen.find(entryValueOf(place));
  if (!before) return false;
  const std::size_t values = seen.variety({&*before, 1});
  const bool isFlag = magnitude(constant) <= 1 || seen.facts().types[*before].enumerators;
  return values == 1 ||
         (values == 2 && !isFlag && seen.valuesAt(*before).meets(logic::ValueSet::only(constant)));
}

bool isConvincing(const ObservedPoint& point, const Observation& seen, const Fit& fit) {
  const Expr& value = fit.holds[1];
  if (!fit.inputs.empty()) {
    if (fit.inputs.size() == 1 && seen.has(value) && seen.variety() >= kSpareSamples &&
        seen.variety(fit.inputs) > 1)
      return true;
    // A line through the two or three values of a flag or an enumeration explains nothing.
    const bool overFewValues = std::ranges::any_of(
        fit.inputs, [&](const Position& input) { return seen.variety({&input, 1}) < 3; });
    const std::size_t spare =
        fit.holds.contains(Op::Mul) ? kSpareSamplesForFit : kSpareSamplesForSum;
    return !overFewValues && seen.count() >= kSpareSamples &&
           seen.variety(fit.inputs) >= fit.inputs.size() + 1 + spare;
  }
  if (mayBeLeftOver(seen, fit.holds[0], value.value())) return false;
  // A fresh object is cleared the same way whatever the inputs.
  const bool isFresh =
      fit.holds[0] != model::returned() && fit.holds[0].contains(model::returned());
  if (isFresh && value.value() == 0 && seen.variety() < kSpareSamples)
    return seen.count() >= 2 * kSamplesForHabit;
  const bool isPlain = magnitude(value.value()) <= 1 || point.hints().mentions(value.value());
  return seen.variety() >= (isPlain ? kSpareSamples : kSamplesForHabit) &&
         seen.count() >= kSamplesForHabit;
}

/// What a route replaces unread may be rubbish, which an earlier call can leave equal to the
/// result.
bool replacesUnread(const Route& route, const Expr& place) {
  const logic::Output& own = *route.trace.output(place);
  return own.written && !route.trace.used.contains(entryValueOf(place));
}

/// The same goes for an out-parameter that is only handed on, unless its values vary.
bool mayBeSetAlike(const Route& route, const Expr& place) {
  const auto before = route.seen().find(entryValueOf(place));
  return place.is(Op::Deref) && !route.trace.output(place)->certain && before &&
         !route.trace.used.contains(entryValueOf(place)) &&
         route.seen().variety({&*before, 1}) == 1;
}

std::optional<OutputValue> fitOn(const ObservedPoint& point, const IndexSet& routes,
                                 const Expr& place) {
  const Expr before = entryValueOf(place);
  const auto all = [&](const auto& test) {
    return std::ranges::all_of(routes.list(), [&](std::size_t at) { return test(point[at]); });
  };
  if (all([&](const Route& r) { return r.seen().wereEqual(place, before).value_or(false); })) {
    const bool isSure = point.count(routes) >= kSpareSamples &&
                        (point.point().imported ||
                         (all([&](const Route& r) { return !replacesUnread(r, place); }) &&
                          !all([&](const Route& r) { return mayBeSetAlike(r, place); })));
    return OutputValue{binary(Op::Eq, place, before), isSure ? Basis::Fit : Basis::WeakFit};
  }
  std::vector<Expr> leaves = commonInputs(point, routes, place);
  leaves.push_back(place);
  const Observation seen = point.join(routes, leaves);
  for (const auto& [output, fit] : fitsOf(seen))
    if (output + 1 == leaves.size() && !restsOnLayout(seen, fit, point.hints()))
      return OutputValue{fit.holds, isConvincing(point, seen, fit) ? Basis::Fit : Basis::WeakFit};
  return std::nullopt;
}

/// How many conditions two routes decide differently.
std::size_t distance(const Route& a, const Route& b) {
  const auto unshared = [](const Route& from, const Route& to) {
    return std::ranges::count_if(from.literals, [&](const logic::Literal& literal) {
      return std::ranges::find(to.literals, literal) == to.literals.end();
    });
  };
  return static_cast<std::size_t>(unshared(a, b) + unshared(b, a));
}

/// Fits routes on which the output has one origin: all together, or else each large one alone,
/// with each small one joining the nearest fit that it satisfies.
std::map<std::size_t, OutputValue> fitRoutes(const ObservedPoint& point, const IndexSet& routes,
                                             const Expr& place) {
  std::map<std::size_t, OutputValue> values;
  const auto together = fitOn(point, routes, place);
  const std::vector<std::size_t> indices = routes.list();
  std::vector<std::size_t> seeds;
  for (const std::size_t index : indices) {
    IndexSet alone;
    alone.insert(index);
    const bool settled = indices.size() == 1 || (together && together->basis == Basis::Fit);
    const auto value = settled ? together : fitOn(point, alone, place);
    if (!value) continue;
    values.emplace(index, value->basis == Basis::WeakFit && together ? *together : *value);
    if (value->basis == Basis::Fit) seeds.push_back(index);
  }
  for (const std::size_t index : indices) {
    if (const auto own = values.find(index); own != values.end() && own->second.basis == Basis::Fit)
      continue;
    std::vector<std::pair<std::size_t, std::size_t>> nearest;
    for (const std::size_t seed : seeds) {
      const Expr& holds = values.at(seed).holds;
      if (point[index].seen().wereEqual(holds[0], holds[1]).value_or(false))
        nearest.emplace_back(distance(point[index], point[seed]), seed);
    }
    if (!nearest.empty())
      values.insert_or_assign(index, values.at(std::ranges::min(nearest).second));
  }
  return values;
}

/// Equal on routes where the same step has the last word on the output.
Expr originOf(const Route& route, const logic::Output& output) {
  if (output.certain) return output.value;
  std::string writers;
  for (const logic::Step& step : route.trace.steps)
    if (std::ranges::any_of(step.statement->writes,
                            [&](const auto& w) { return w.mayOverlap(output.alias); }))
      writers = step.statement->callee;
  return model::call(writers, {output.value});
}

/// A value that the path stored stands if later steps were seen to leave it alone.
void addStoredValues(const ObservedPoint& point, const IndexSet& routes, const Expr& output,
                     std::map<std::size_t, OutputValue>& values) {
  for (const std::size_t index : routes.list()) {
    const logic::Output& own = *point[index].trace.output(output);
    const Expr stored = logic::withoutWrapping(own.value, point.types());
    if (own.certain || !own.written ||
        !point[index].seen().wereEqual(output, stored).value_or(false))
      continue;
    if (!stored.contains(Op::Internal) || !values.contains(index))
      values.insert_or_assign(index, OutputValue{equality(point, output, stored)});
  }
}

} // namespace

Expr orNan(const Expr& equality) {
  return binary(Op::Or, equality, binary(Op::Ne, equality[0], equality[0]));
}

std::map<std::size_t, OutputValue> valuesOf(const ObservedPoint& point, const Expr& output) {
  std::map<std::size_t, OutputValue> values;
  std::map<Expr, IndexSet> unexplained;
  for (const std::size_t index : point.finished().list()) {
    const Route& route = point[index];
    const auto value = fromCode(point, route, output);
    if (value) values.emplace(index, *value);
    const logic::Output* own = route.trace.output(output);
    if (own != nullptr && !(value && route.trace.isAllocation(own->value)) &&
        (!value || value->holds[1].contains(Op::Internal)))
      unexplained[originOf(route, *own)].insert(index);
  }
  for (const auto& [origin, routes] : unexplained) {
    for (auto& [index, fitted] : fitRoutes(point, routes, output)) {
      const logic::Output& own = *point[index].trace.output(output);
      // That a callee always gave one result says more about the tests than about this function.
      const bool hidesACall =
          values.contains(index) && own.certain && leavesOf(fitted.holds[1], point.types()).empty();
      if ((fitted.basis == Basis::Fit && !hidesACall) || (!values.contains(index) && !own.written))
        values.insert_or_assign(index, std::move(fitted));
    }
    addStoredValues(point, routes, output, values);
  }
  return values;
}

} // namespace tacit::infer
