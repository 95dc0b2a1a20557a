// Postconditions and steps that do not give an output's exact value.
#include "infer/point_survey.h"

#include "infer/compound_claims.h"
#include "infer/confidence.h"
#include "infer/output_cases.h"
#include "infer/unseen_risks.h"
#include "model/syntax.h"

#include <array>
#include <map>

namespace tacit::infer {
namespace {

using model::Expr;
using model::Op;
using model::Role;
using model::Suppression;

constexpr std::size_t kMostReturnedValues = 4;
constexpr std::size_t kMostClusters = 6;
constexpr std::size_t kMostConditionsOfACase = 3;

struct Case {
  std::optional<Expr> when;
  IndexSet routes;
  bool byReturned = false;
};

/// The finished routes by the class of the subject's values, or by its one value if there are no
/// classes. Empty if some route fits none.
std::map<logic::ValueSet, IndexSet> routesByClass(ObservedPoint& point, logic::SubjectId subject,
                                                  std::span<const logic::ValueSet> classes) {
  std::map<logic::ValueSet, IndexSet> routes;
  for (const std::size_t index : point.finished().list()) {
    const logic::ValueSet* values = point[index].cube.find(subject);
    if (values == nullptr || values->empty()) return {};
    const auto own =
        std::ranges::find_if(classes, [&](const auto& c) { return values->within(c); });
    const bool isOne = values->intervals().size() == 1 && values->intervals()[0].isPoint();
    if (classes.empty() ? !isOne : own == classes.end()) return {};
    routes[classes.empty() ? *values : *own].insert(index);
  }
  return routes;
}

/// The finished routes split by what they return, if no route returns a mixture.
std::vector<Case> casesByReturned(ObservedPoint& point) {
  const auto type = point.types()(model::returned());
  if (!type || type->isFloat()) return {};
  const logic::Literal nonZero = point.subjects().literal(model::returned(), true);
  const std::array splits{
      std::vector<logic::ValueSet>{}, std::vector{~nonZero.values, nonZero.values},
      std::vector{logic::ValueSet({kIntMin, -1}), logic::ValueSet({0, kIntMax})}};
  for (const auto& classes :
       std::span(splits).subspan(type->isPointer() ? 1 : 0, type->isPointer() ? 1 : 3)) {
    const auto routes = routesByClass(point, nonZero.subject, classes);
    if (routes.size() < 2 || routes.size() > kMostReturnedValues) continue;
    const logic::ValueSet domain = nonZero.values | logic::ValueSet::only(0);
    std::vector<Case> cases;
    cases.reserve(routes.size());
    for (const auto& [values, members] : routes)
      cases.push_back({point.subjects().render(logic::Literal{nonZero.subject, values & domain}),
                       members, true});
    return cases;
  }
  return {};
}

/// A trace from another tool has no conditions, but may tell its return statements apart.
std::vector<Case> casesByExit(const ObservedPoint& point) {
  std::map<logic::Literal, IndexSet> routes;
  for (const std::size_t index : point.finished().list())
    if (point[index].literals.size() == 1) routes[point[index].literals[0]].insert(index);
  std::vector<Case> cases;
  for (const auto& [literal, members] : routes)
    if (members != point.finished())
      cases.push_back({point.subjects().render(literal), members, true});
  return cases;
}

bool isOneShortCase(std::span<const Guard> guards, const IndexSet& routes) {
  if (guards.size() != 1) return false;
  const Guard& guard = guards.front();
  return guard.routes == routes && !guard.missesAnExit &&
         guard.vocabulary != Vocabulary::Internal && guard.conditions <= kMostConditionsOfACase &&
         (guard.conditions <= 1 || !guard.when.value().contains(Op::Or));
}

class ExitClaims {
public:
  ExitClaims(ObservedPoint& point, GuardFinder& guards, std::span<const Claim> earlier)
      : point_(point), guards_(guards), earlier_(earlier) {
    for (const Claim& claim : earlier) {
      if (!claim.isAboutExit() && !claim.when)
        always_.insert(claim.isCompound ? model::old(claim.holds) : point.timed(claim.holds));
      if (claim.isAboutExit() && !claim.when) always_.insert(claim.holds);
      const bool isSound = claim.isShown() || claim.suppression == Suppression::Idle;
      if (claim.determines && isSound && !claim.holds.contains(Op::Internal))
        determined_[claim.determines.value()] |= claim.routes;
    }
    const std::vector<std::size_t> routes = point.finished().list();
    for (const std::size_t index : routes)
      for (const logic::Output& output : point[index].trace.outputs)
        if (output.written) overwritten_.insert(model::old(output.place));
    for (const std::size_t index : routes)
      for (const Expr& value : point[index].trace.used) overwritten_.erase(value);
  }

  std::vector<Claim> find() && {
    if (point_.finished().empty()) return {};
    survey({std::nullopt, point_.finished()});
    if (point_.isLoop()) return std::move(claims_);
    for (const Case& byReturned : casesByReturned(point_)) survey(byReturned);
    for (const Case& cluster : clusters()) survey(cluster);
    if (point_.point().imported)
      for (const Case& byExit : casesByExit(point_)) survey(byExit);
    return std::move(claims_);
  }

private:
  /// The entry-state guards of the exact claims, and the rest of the routes of each output.
  std::vector<Case> clusters() {
    std::vector<IndexSet> wanted;
    for (const Claim& claim : earlier_)
      if (claim.determines && claim.isShown() && claim.when && point_.isEntryState(*claim.when))
        wanted.push_back(claim.routes);
    for (const auto& [output, routes] : determined_) wanted.push_back(point_.finished() - routes);
    std::vector<Case> cases;
    for (const IndexSet& routes : wanted) {
      if (routes.empty() || cases.size() == kMostClusters ||
          std::ranges::count(surveyed_, routes) > 0)
        continue;
      surveyed_.push_back(routes);
      const auto found = guards_.find({.wanted = routes,
                                       .against = point_.finished() - routes,
                                       .mayUseReturned = false,
                                       .mayUseInternals = false});
      if (isOneShortCase(found, routes)) cases.push_back({found[0].when, routes});
    }
    return cases;
  }

  void survey(const Case& within) {
    surveyed_.push_back(within.routes);
    const auto all = [this](const Route&, const Expr& leaf) {
      return !leaf.isCall("old") || (!leaf[0].isCall("old") && !overwritten_.contains(leaf));
    };
    for (const Surveyed& surveyed : surveyRoutes(point_, within.routes, all)) add(surveyed, within);
    // Split by path, the rows are too few for the many claims that elements allow.
    if (!within.byReturned) return;
    for (Claim& claim : sequenceClaims(point_, within.routes, /*asEnsured=*/true)) {
      claim.role = Role::Ensures;
      claim.when = within.when;
      keep(std::move(claim));
    }
  }

  void add(const Surveyed& surveyed, const Case& within) {
    std::vector<Expr> outputs = surveyed.leaves;
    std::erase_if(outputs, [this](const Expr& leaf) { return point_.isEntryState(leaf); });
    // What the entry state must have been is news only once the result is known.
    if (outputs.empty() && !within.byReturned) return;
    if (within.when && within.when->contains(model::returned()) &&
        surveyed.leaves == std::vector{model::returned()} &&
        surveyed.finding.family != Family::Bound && surveyed.finding.family != Family::Congruence)
      return;
    if (!routesWithout(point_, within.routes, surveyed).empty()) return;

    Claim claim = claimOf(surveyed.finding, point_.isLoop() ? Role::Step : Role::Ensures,
                          point_.count(surveyed.routes));
    claim.when = within.when;
    claim.routes = surveyed.routes;
    claim.rank -= within.when ? 3 : 0;
    judge(claim, surveyed, outputs);
    if (claim.isShown() && !outputs.empty()) avoidUnseen(claim, outputs);
    keep(std::move(claim));
  }

  /// Narrows a claim to the paths that ran, or gives it up if that takes too many words.
  void avoidUnseen(Claim& claim, std::span<const Expr> outputs) {
    IndexSet risky;
    for (const Expr& output : outputs) {
      const UnseenRisks& risks = risks_.try_emplace(output, point_, output).first->second;
      risky |= risks.of(claim.holds, claim.routes) & risks.replayed();
    }
    if (claim.when) {
      const logic::Literal known = point_.subjects().literal(*claim.when, true);
      for (const std::size_t index : risky.list())
        if (point_[index].cube.excludes(known)) risky.erase(index);
    }
    if (risky.empty()) return;
    const auto found = guards_.find({.wanted = claim.routes,
                                     .against = point_.finished() - claim.routes,
                                     .avoided = risky,
                                     .mayUseReturned = !claim.holds.contains(model::returned())});
    if (isOneShortCase(found, claim.routes)) {
      claim.when = found[0].when;
    } else {
      claim.suppress(Suppression::TooFewSamples, "a path that never ran may break it");
    }
  }

  void keep(Claim claim) {
    if (always_.contains(claim.holds)) return;
    if (claim.routes == point_.finished()) always_.insert(claim.holds);
    if (claim.when && claim.when->contains(Op::Internal))
      claim.suppress(Suppression::Idle, "it holds at only one of the return statements");
    claims_.push_back(std::move(claim));
  }

  bool isDetermined(const Expr& output, const IndexSet& routes) const {
    const auto known = determined_.find(output);
    return known != determined_.end() && routes.within(known->second);
  }

  void judgeEntryState(Claim& claim, Family family) const {
    if (isDetermined(model::returned(), point_.finished()) && !point_.point().imported)
      claim.suppress(Suppression::Implied, "the cases of `return` say when it is returned");
    else if (!point_.point().imported || family == Family::ValueSet || family == Family::Inequality)
      claim.suppress(Suppression::Idle, "it speaks only of the entry state");
  }

  /// For a claim that relates `output` to its own entry value.
  void judgeChange(Claim& claim, Family family, const Expr& output) const {
    const bool isSlight = claim.holds[1].is(Op::Integer) && magnitude(claim.holds[1].value()) <= 1;
    if (family == Family::Difference && !isSlight &&
        !point_.hints().relates(output, claim.holds[1]))
      claim.suppress(Suppression::TooFewSamples, "merely the largest change in the tests");
    if (family == Family::Inequality)
      claim.suppress(Suppression::Idle, "it says only that it changes");
    if (family == Family::Equality)
      claim.suppress(Suppression::Idle, "nothing here ever changed it");
  }

  void judge(Claim& claim, const Surveyed& surveyed, std::span<const Expr> outputs) const {
    const Family family = surveyed.finding.family;
    const auto given = [&](const Expr& output) { return isDetermined(output, claim.routes); };
    if (outputs.empty()) return judgeEntryState(claim, family);
    if (std::ranges::all_of(outputs, given))
      claim.suppress(Suppression::Implied,
                     "the exact value of `" + model::print(outputs[0]) + "` is given");
    const bool tracksItself = surveyed.leaves.size() == 2 && outputs.size() == 1 &&
                              std::ranges::count(surveyed.leaves, model::old(outputs[0])) == 1;
    if (point_.isLoop() && !tracksItself)
      claim.suppress(Suppression::Idle, "it belongs to the loop's invariant, not to a step");
    if (claim.when && (family == Family::Difference || family == Family::Inequality ||
                       family == Family::ValueSet || claim.samples < 2 * kSamplesForHabit))
      claim.suppress(Suppression::TooFewSamples, "one case of many needs more evidence than this");
    if (claim.when && tracksItself && (claim.holds.is(Op::Le) || claim.holds.is(Op::Ge)))
      claim.suppress(Suppression::Idle,
                     "it says little more than that this case may leave it alone");
    if (claim.when && family == Family::Bound && outputs[0] != model::returned())
      claim.suppress(Suppression::TooFewSamples, "merely the most extreme value in this case");
    if (!claim.when && family == Family::NonZero && isLeftToCallees(outputs[0], claim.routes))
      claim.suppress(Suppression::Idle, "it rests on a callee's success");
    if (family != Family::Equality && family != Family::Linear &&
        std::ranges::any_of(surveyed.leaves, [this](const Expr& e) { return mayBeUnset(e); }))
      claim.suppress(Suppression::Idle,
                     "it speaks of an entry value that this function never reads");
    const auto mayMove = [&](const Expr& output) { return mayHaveMoved(output, claim.routes); };
    if (!claim.holds.is(Op::Eq) && !claim.holds.is(Op::Ne) &&
        outputs.size() < surveyed.leaves.size() && std::ranges::any_of(outputs, mayMove))
      claim.suppress(Suppression::Idle, "the pointers may be into a block and its reallocation");
    if (std::ranges::any_of(outputs, isRemote))
      claim.suppress(Suppression::Idle, "it is about the insides of a member");
    if (tracksItself) judgeChange(claim, family, outputs[0]);
    if (surveyed.leaves.size() == 1 &&
        (isPassedThrough(outputs[0], claim.routes) || mayBeLeftUnset(outputs[0], claim.routes)))
      claim.suppress(Suppression::Idle, "it mostly holds what it held on entry");
  }

  /// Memory that the function only hands on may be an out-parameter, and hold rubbish on entry.
  bool mayBeUnset(const Expr& leaf) const {
    return leaf.isCall("old") && !leaf[0].is(Op::Name) && !point_.isLoop() &&
           !point_.point().imported && !leaf.contains(model::name("this")) &&
           std::ranges::none_of(point_.finished().list(), [&](std::size_t at) {
             return point_[at].trace.used.contains(leaf);
           });
  }

  /// Whether a step that can reallocate gave a pointer a new value. Its order with one from before
  /// is then the allocator's choice.
  bool mayHaveMoved(const Expr& output, const IndexSet& routes) const {
    const auto mayFree = [](const logic::Step& step) {
      return std::ranges::count(step.statement->writes, model::AliasClass{}) != 0;
    };
    return point_.types()(output).value().isPointer() &&
           std::ranges::any_of(routes.list(), [&](std::size_t index) {
             const Route& route = point_[index];
             const logic::Output* own = route.trace.output(output);
             const bool isComputed =
                 own != nullptr && own->certain && point_.isEntryState(own->value);
             return !isComputed && std::ranges::any_of(route.trace.steps, mayFree) &&
                    !route.seen().wereEqual(output, model::old(output)).value_or(false);
           });
  }

  bool isLeftToCallees(const Expr& output, const IndexSet& routes) const {
    return !point_.point().imported && std::ranges::any_of(routes.list(), [&](std::size_t index) {
      const logic::Output& own = *point_[index].trace.output(output);
      const Expr& value = own.value.is(Op::Cast) ? own.value[0] : own.value;
      return (!own.certain && !output.contains(model::returned())) || value.is(Op::Internal);
    });
  }

  /// A callee sometimes left it as it was, and it began with no value that it did not end with.
  bool mayBeLeftUnset(const Expr& output, const IndexSet& routes) const {
    return mayBeUnset(model::old(output)) &&
           std::ranges::any_of(routes.list(), [&](std::size_t index) {
             const Observation& seen = point_[index].seen();
             const logic::Output* own = point_[index].trace.output(output);
             const auto before = seen.find(model::old(output));
             if (own == nullptr || own->written || !before) return false;
             const auto change = seen.facts().pair(own->position, *before);
             return change && change->equalSeen &&
                    seen.valuesAt(*before).within(seen.valuesAt(own->position));
           });
  }

  /// An output that some routes leave alone has whatever range the callers gave it.
  bool isPassedThrough(const Expr& output, const IndexSet& routes) const {
    return std::ranges::any_of(routes.list(), [&](std::size_t index) {
      const auto gap = point_[index].seen().wereEqual(output, model::old(output));
      const logic::Output* own = point_[index].trace.output(output);
      return gap.value_or(false) && own != nullptr && !own->written;
    });
  }

  ObservedPoint& point_;
  GuardFinder& guards_;
  std::span<const Claim> earlier_;
  std::map<Expr, IndexSet> determined_;
  std::map<Expr, UnseenRisks> risks_;
  std::vector<IndexSet> surveyed_;
  /// What holds with no guard, and so is no news under one.
  std::unordered_set<Expr> always_;
  /// Entry values that the code replaces without reading, and which so explain nothing.
  std::unordered_set<Expr> overwritten_;
  std::vector<Claim> claims_;
};

} // namespace

std::vector<Claim> exitClaims(ObservedPoint& point, GuardFinder& guards,
                              std::span<const Claim> earlier) {
  return ExitClaims(point, guards, earlier).find();
}

} // namespace tacit::infer
