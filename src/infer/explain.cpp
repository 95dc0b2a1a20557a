// Answers `tacit why`.
#include "infer/infer.h"

#include "base/text.h"
#include "infer/families.h"
#include "infer/observed_point.h"
#include "infer/output_cases.h"
#include "infer/point_contract.h"
#include "infer/redundancy.h"
#include "logic/simplify.h"
#include "model/syntax.h"

namespace tacit::infer {
namespace {

using model::Contract;
using model::Expr;
using model::Invariant;
using model::Op;
using model::Role;
using model::Suppression;
using Verdict = Explanation::Verdict;

std::string quoted(const Expr& expr) { return "`" + model::print(expr) + "`"; }

/// The rows that a claim must hold on, and what is known of each set of them besides its facts.
struct Evidence {
  std::vector<Observation> observations;
  std::vector<std::vector<Expr>> known;
  /// By observation: the values that are missing only because a pointer was null.
  std::vector<std::function<bool(const Expr&)>> isUnreadable;
  std::unordered_map<Expr, model::Type> types;
  /// What the invariants of types say here, in timed form.
  std::vector<Premise> premises;

  logic::TypeOf typeOf() const {
    return [this](const Expr& leaf) -> std::optional<model::Type> {
      const auto found = types.find(leaf);
      if (found == types.end()) return std::nullopt;
      return found->second;
    };
  }

  void add(Observation seen, std::vector<Expr> facts, std::function<bool(const Expr&)> unreadable) {
    for (Position at = 0; at < seen.meanings().size(); ++at)
      if (!seen.meanings()[at].is(Op::Unknown))
        types.try_emplace(seen.meanings()[at], seen.facts().types[at]);
    observations.push_back(std::move(seen));
    known.push_back(std::move(facts));
    isUnreadable.push_back(std::move(unreadable));
  }
};

Evidence evidenceAt(const ObservedPoint& point, Role role) {
  const bool onExit = role == Role::Ensures || role == Role::Step;
  Evidence evidence;
  for (const std::size_t index : (onExit ? point.finished() : point.observed()).list()) {
    const Route& route = point[index];
    std::vector<Expr> facts{point.subjects().render(route.cube)};
    for (const logic::Output& output : route.trace.outputs)
      if (output.certain && !output.value.is(Op::Unknown) &&
          route.seen().types()(output.place).value().isIntegral())
        facts.push_back(binary(Op::Eq, output.place, output.value));
    for (const Expr& place : route.trace.untouched)
      facts.push_back(binary(Op::Eq, place, model::old(place)));
    evidence.add(route.seen(), std::move(facts),
                 [&route](const Expr& leaf) { return isBehindNull(route, leaf); });
  }
  return evidence;
}

Evidence evidenceOfType(const TypeUses& uses) {
  Evidence evidence;
  for (Observation& seen : sightingsOf(uses))
    evidence.add(std::move(seen), {}, [](const Expr&) { return true; });
  return evidence;
}

/// Gives enumerators their values, and `old` only to what is recorded, as the columns have it.
Expr normalised(const Expr& expr, const Evidence& evidence,
                const std::function<Expr(const Expr&)>& timed) {
  if (evidence.types.contains(expr)) return expr;
  if (expr.isCall("old")) {
    const Expr inner = timed(expr[0]);
    return inner == expr ? expr : normalised(inner, evidence, timed);
  }
  for (const auto& [leaf, type] : evidence.types) {
    if (!expr.is(Op::Name) || !type.enumerators) continue;
    const auto named = std::ranges::find(*type.enumerators, expr.text(), &model::Enumerator::name);
    if (named != type.enumerators->end()) return model::integer(named->value, named->name);
  }
  return mapOperands(expr, [&](const Expr& part) { return normalised(part, evidence, timed); });
}

/// A name or place in `expr` that no row has.
std::optional<Expr> unrecordedPart(const Expr& expr, const Evidence& evidence) {
  if (evidence.types.contains(expr) || evidence.types.contains(model::old(expr)))
    return std::nullopt;
  const bool isValue = expr.is(Op::Name) || expr.is(Op::Internal) || expr.is(Op::Member) ||
                       expr.is(Op::Deref) || expr.is(Op::Index) ||
                       (expr.is(Op::Call) && !expr.isCall("min") && !expr.isCall("max"));
  if (isValue) return expr;
  for (const Expr& part : expr.operands())
    if (auto missing = unrecordedPart(part, evidence)) return missing;
  return std::nullopt;
}

/// All that the summary vouches for about `leaves`.
std::vector<Expr> factsAbout(const Observation& whole, std::vector<Expr> leaves) {
  std::erase_if(leaves, [&](const Expr& leaf) { return !whole.has(leaf); });
  const Observation* only = &whole;
  const Observation seen = Observation::join({&only, 1}, leaves);
  const CodeHints noHints;
  std::vector<Expr> facts;
  for (const Finding& finding :
       runFamilies({seen, noHints, [](const Expr&, const Expr&) { return true; }}))
    facts.push_back(finding.holds);
  for (const summary::PairFacts& pair : seen.facts().pairs) {
    if (!seen.facts().types[pair.left].isIntegral()) continue;
    const Expr gap = binary(Op::Sub, leaves[pair.left], leaves[pair.right]);
    facts.push_back(binary(Op::And, binary(Op::Ge, gap, model::integer(pair.min)),
                           binary(Op::Le, gap, model::integer(pair.max))));
  }
  return facts;
}

/// What in the summary, short of a whole row, shows that `claim` was once false.
std::optional<std::string> refutation(const Observation& seen, const Expr& claim) {
  if (!isComparison(claim.op())) return std::nullopt;
  if (claim.is(Op::Eq) && !seen.wereEqual(claim[0], claim[1]).value_or(true))
    return "the two sides differed";
  const logic::Linear gap = logic::differenceOf(claim[0], claim[1], seen.types());
  const auto at = gap.terms.empty() ? std::nullopt : seen.find(gap.terms[0].factor);
  const auto other = gap.terms.size() == 2 ? seen.find(gap.terms[1].factor) : std::nullopt;
  const bool isExact =
      at && (gap.terms.size() == 1 || (other && seen.facts().pair(*at, *other) &&
                                       gap.terms[0].coefficient == -gap.terms[1].coefficient));
  if (isExact && gap.terms.size() == 1 && gap.constant == 0 && claim.is(Op::Ne) &&
      seen.facts().columns[*at].zeroSeen)
    return quoted(gap.terms[0].factor) + " was once zero";
  const auto range = isExact ? seen.rangeOf(binary(Op::Sub, claim[0], claim[1])) : std::nullopt;
  if (!range) return std::nullopt;
  for (const Int extreme : {range->low, range->high}) {
    const Expr test = logic::simplify(
        binary(claim.op(), model::integer(extreme), model::integer(0)), seen.types());
    if (test.value() != 0) continue;
    const Expr subject = logic::toExpr({.terms = gap.terms}, seen.types());
    return quoted(subject) + " reached " + toString(extreme - gap.constant);
  }
  return std::nullopt;
}

std::optional<std::string> falsification(const Observation& seen, const Invariant& claim,
                                         bool guardHolds) {
  if (const auto row = seen.counterexample(asFormula(claim))) {
    std::vector<std::string> values;
    for (const Expr& leaf : leavesOf(asFormula(claim), seen.types()))
      values.push_back(model::print(leaf) + " = " +
                       model::print(seen.sampleValue(*row, seen.find(leaf).value())));
    return values.empty() ? "it is never true" : "false with " + joined(values, ", ");
  }
  return guardHolds ? refutation(seen, claim.holds) : std::nullopt;
}

/// Falsified, undecided, or nothing if the claim held on every row.
std::optional<Explanation> testAgainst(const Evidence& evidence, const Invariant& claim,
                                       logic::Solver& solver) {
  std::optional<Explanation> outcome;
  const std::vector<Expr> leaves = leavesOf(asFormula(claim), evidence.typeOf());
  for (std::size_t at = 0; at < evidence.observations.size(); ++at) {
    const Observation& seen = evidence.observations[at];
    if (std::ranges::any_of(
            leaves, [&](const Expr& e) { return !seen.has(e) && evidence.isUnreadable[at](e); }))
      continue;
    std::vector<Expr> facts = evidence.known[at];
    std::ranges::copy(factsAbout(seen, leaves), std::back_inserter(facts));
    const bool guardHolds = !claim.when || solver.implies(facts, *claim.when) == logic::Answer::Yes;
    if (const auto how = falsification(seen, claim, guardHolds))
      return Explanation{Verdict::Falsified, claim.role, *how};
    const bool equal =
        claim.holds.is(Op::Eq) && seen.wereEqual(claim.holds[0], claim.holds[1]).value_or(false);
    if (!equal && solver.implies(facts, asFormula(claim)) != logic::Answer::Yes)
      outcome = {Verdict::Undecided, claim.role,
                 "no kept sample breaks it, but the summary cannot vouch for the rest"};
  }
  return outcome;
}

Explanation explanationOf(const Invariant& line) {
  const Verdict verdict = line.suppression == Suppression::None            ? Verdict::Shown
                          : line.suppression == Suppression::Implied       ? Verdict::Implied
                          : line.suppression == Suppression::TooFewSamples ? Verdict::TooFewSamples
                                                                           : Verdict::Suppressed;
  return {verdict, line.role,
          verdict == Verdict::Shown ? "on " + counted(line.samples, "sample") : line.reason};
}

class Inquiry {
public:
  Inquiry(const Contract& contract, const Evidence& evidence,
          std::function<Expr(const Expr&)> timed)
      : contract_(contract), evidence_(evidence), timed_(std::move(timed)) {
    solver_.setTypes(evidence.typeOf());
  }

  Explanation answer(const Invariant& asked) {
    for (const Invariant& line : contract_.invariants)
      if (line.role == asked.role && line.when == asked.when &&
          model::print(line.holds) == model::print(asked.holds))
        return explanationOf(line);
    const Invariant claim = inTimedForm(asked);
    if (const auto missing = unrecordedPart(asFormula(claim), evidence_)) {
      if (auto implied = impliedByLines(claim)) return *implied;
      return {Verdict::NotRecorded, asked.role, quoted(*missing) + " was not recorded here"};
    }
    const auto outcome = testAgainst(evidence_, claim, solver_);
    if (outcome && outcome->verdict == Verdict::Falsified) return *outcome;
    if (auto implied = impliedByLines(claim)) return *implied;
    return outcome.value_or(
        Explanation{Verdict::TooFewSamples, asked.role,
                    "it held on every sample, but nothing shows that it is more than chance"});
  }

private:
  Invariant inTimedForm(Invariant line) const {
    const bool onExit = line.role == Role::Ensures || line.role == Role::Step;
    if (line.when) line.when = normalised(timed_(*line.when), evidence_, timed_);
    line.holds = normalised(onExit ? line.holds : timed_(line.holds), evidence_, timed_);
    if (onExit) line.holds = withEntryValues(line.holds);
    return line;
  }

  /// What is recorded only on entry is what nothing here changes.
  Expr withEntryValues(const Expr& expr) const {
    if (evidence_.types.contains(expr)) return expr;
    if (evidence_.types.contains(model::old(expr)) && isUntouched(expr)) return model::old(expr);
    return mapOperands(expr, [this](const Expr& part) { return withEntryValues(part); });
  }

  bool isUntouched(const Expr& place) const {
    const Expr stays = binary(Op::Eq, place, model::old(place));
    return contract_.kind == Contract::Kind::Loop ||
           std::ranges::any_of(evidence_.known, [&](const auto& facts) {
             return std::ranges::count(facts, stays) > 0;
           });
  }

  std::optional<Explanation> impliedByLines(const Invariant& claim) {
    const Expr formula = asFormula(claim);
    const auto follows = [&](std::span<const Expr> from, const Expr& to) {
      return solver_.implies(from, to) == logic::Answer::Yes;
    };
    if (follows({}, formula))
      return Explanation{Verdict::Implied, claim.role, "implied by its types and its condition"};
    for (const Premise& premise : evidence_.premises)
      if (follows({&premise.holds, 1}, formula))
        return Explanation{Verdict::Implied, claim.role, "implied by " + premise.source};
    std::vector<Expr> shown;
    shown.reserve(evidence_.premises.size());
    for (const Premise& premise : evidence_.premises) shown.push_back(premise.holds);
    std::optional<Explanation> weaker;
    for (const Invariant& line : contract_.invariants) {
      const bool isEntryLine = line.role == Role::Requires || line.role == Role::Invariant;
      if (line.role != claim.role && !isEntryLine) continue;
      const Expr own = asFormula(inTimedForm(line));
      if (line.suppression == Suppression::None) shown.push_back(own);
      if (!follows({&own, 1}, formula)) continue;
      if (line.role == claim.role && follows({&formula, 1}, own)) return explanationOf(line);
      if (line.suppression == Suppression::None)
        weaker = {Verdict::Implied, claim.role, "implied by " + quoted(line.holds)};
    }
    if (!weaker && follows(shown, formula))
      weaker = {Verdict::Implied, claim.role,
                "implied by the lines that are shown, taken together"};
    return weaker;
  }

  const Contract& contract_;
  const Evidence& evidence_;
  std::function<Expr(const Expr&)> timed_;
  logic::Solver solver_;
};

bool mentionsOld(const Expr& expr) { return logic::withoutOld(expr) != expr; }

std::vector<Role> rolesFor(const Contract& contract, const ObservedPoint& point,
                           const Expr& formula) {
  if (contract.kind == Contract::Kind::Loop)
    return mentionsOld(formula) ? std::vector{Role::Step, Role::Invariant}
                                : std::vector{Role::Invariant};
  if (mentionsOld(formula) || formula.contains(model::returned()) || formula.contains(Op::Internal))
    return {Role::Ensures};
  // Over by-value parameters alone, the two roles say the same.
  if (point.timed(formula) == formula && point.isEntryState(formula)) return {Role::Requires};
  return {Role::Requires, Role::Ensures};
}

} // namespace

std::vector<Explanation> explain(const summary::Summaries& summaries, const Contract& contract,
                                 std::optional<Role> role, const std::optional<Expr>& when,
                                 const Expr& claim) {
  Invariant asked{.role = Role::Invariant, .when = when, .holds = claim};
  if (contract.kind == Contract::Kind::Type) {
    const Evidence evidence =
        evidenceOfType(typeUses(summaries).at({contract.name, contract.file}));
    return {Inquiry(contract, evidence, [](const Expr& plain) { return plain; }).answer(asked)};
  }
  const ObservedPoint point(buildsByPoint(summaries).at(contract.point->identity()));
  const auto types = inferTypes(summaries);
  std::vector<Explanation> answers;
  for (const Role candidate :
       role ? std::vector{*role} : rolesFor(contract, point, asFormula(asked))) {
    asked.role = candidate;
    Evidence evidence = evidenceAt(point, candidate);
    evidence.premises = typePremises(point.point(), types, &model::TypeView::onEntry);
    for (Premise& premise : evidence.premises) premise.holds = point.timed(premise.holds);
    if (candidate == Role::Ensures)
      std::ranges::copy(typePremises(point.point(), types, &model::TypeView::onExit),
                        std::back_inserter(evidence.premises));
    answers.push_back(Inquiry(contract, evidence, [&](const Expr& plain) {
                        return point.timed(plain);
                      }).answer(asked));
  }
  return answers;
}

} // namespace tacit::infer
