// Preconditions and loop invariants.
#include "infer/fixed_facts.h"
#include "infer/point_survey.h"

#include "infer/confidence.h"
#include "model/conduct.h"

namespace tacit::infer {
namespace {

using model::Expr;
using model::Op;
using model::Role;
using model::Suppression;

constexpr std::size_t kMostConditionsOnEntry = 3;

bool lists(std::span<const Expr> values, const Expr& wanted) {
  return std::ranges::find(values, wanted) != values.end();
}

class EntryClaims {
public:
  EntryClaims(ObservedPoint& point, GuardFinder& guards)
      : point_(point), guards_(guards), role_(point.isLoop() ? Role::Invariant : Role::Requires) {
    for (const model::Column& column : point.point().columns)
      if (column.time == model::Column::Time::Exit) changed_.insert(model::old(column.meaning));
    for (const model::ColumnId id : rereadLengths(point.point()))
      changed_.insert(model::old(point.point().columns[id].meaning));
  }

  std::vector<Claim> find() && {
    const auto isPresent = [this](const Route& route, const Expr& leaf) {
      return point_.isEntryState(leaf) && (point_.isLoop() || isRead(route, leaf));
    };
    for (const Surveyed& surveyed : surveyRoutes(point_, point_.observed(), isPresent))
      add(surveyed);
    if (!point_.isLoop() && !point_.point().imported) {
      addNeeds(&logic::Trace::dereferenced);
      addNeeds(&logic::Trace::divisors);
    }
    return std::move(claims_);
  }

private:
  /// What a call does not read may be uninitialised. An unfinished call may have read anything.
  bool isRead(const Route& route, const Expr& leaf) const {
    if (!leaf.isCall("old") || point_.point().imported || route.trace.used.contains(leaf))
      return true;
    return !route.trace.path.complete && isUsed(leaf);
  }

  bool isUsed(const Expr& leaf) const {
    return std::ranges::any_of(point_.finished().list(), [&](std::size_t at) {
      return point_[at].trace.used.contains(leaf);
    });
  }

  /// The unseen routes that are known not to use all the values of a claim.
  IndexSet unseenWithout(const Claim& claim) const {
    const std::vector<Expr> leaves = leavesOf(point_.timed(claim.holds), point_.types());
    IndexSet routes;
    for (const std::size_t index : point_.unseen().list()) {
      const logic::Trace& trace = point_[index].trace;
      if (trace.path.complete &&
          !std::ranges::all_of(leaves, [&](const Expr& e) { return trace.used.contains(e); }))
        routes.insert(index);
    }
    return routes;
  }

  void add(const Surveyed& surveyed) {
    Claim claim = claimOf(surveyed.finding, role_, point_.count(surveyed.routes));
    claim.holds = logic::withoutOld(claim.holds);
    claim.routes = surveyed.routes;
    if (!point_.point().imported) judge(claim, surveyed);
    const IndexSet lacking = routesWithout(point_, point_.observed(), surveyed);
    if (lacking.empty())
      claims_.push_back(std::move(claim));
    else if (!point_.isLoop())
      addGuarded(claim, lacking);
  }

  /// Says whether the routes could be told apart.
  bool addGuarded(const Claim& claim, const IndexSet& against) {
    const auto found =
        guards_.find({.wanted = claim.routes - point_.unfinished(),
                      .against = against,
                      .avoided = (point_.finished() - claim.routes) | unseenWithout(claim),
                      .mayUseReturned = false,
                      .mayUseInternals = false});
    for (const Guard& guard : found) {
      Claim& guarded = claims_.emplace_back(claim);
      if (guard.when) guarded.when = logic::withoutOld(*guard.when);
      guarded.samples = point_.count(guard.routes);
      guarded.rank -= 1 + (0.3 * static_cast<double>(guard.conditions));
      if (guard.conditions > kMostConditionsOnEntry || found.size() > 1)
        guarded.suppress(Suppression::Unwieldy, "too long to read");
    }
    return !found.empty();
  }

  void judge(Claim& claim, const Surveyed& surveyed) {
    const Family family = surveyed.finding.family;
    if (point_.isLoop()) {
      if (std::ranges::none_of(surveyed.leaves,
                               [this](const Expr& e) { return changed_.contains(e); }))
        claim.suppress(Suppression::Idle, "the loop changes none of its variables");
      const bool staysPut = family == Family::Equality &&
                            logic::withoutOld(claim.holds[0]) == logic::withoutOld(claim.holds[1]);
      if (family == Family::Constant || staysPut)
        claim.suppress(Suppression::TooFewSamples, "the loop can change it, though it never did");
      const model::Type type = point_.types()(surveyed.leaves[0]).value();
      if (family == Family::NonZero && type.isPointer() && type.pointeeSize <= sizeof(model::Word))
        claim.suppress(Suppression::Idle, "a cursor in an array is never null");
      return;
    }
    if (family == Family::NonZero && point_.types()(surveyed.leaves[0]).value().isPointer())
      claim.suppress(Suppression::Idle, "only a loop or a callee, if anything, follows it");
    if (family == Family::Bound &&
        point_.types()(surveyed.leaves[0]).value().kind == model::Type::Kind::Char)
      claim.suppress(Suppression::Idle, "it describes the text that the tests used");
    if (surveyed.leaves.size() == 1 && !isUsed(surveyed.leaves[0]))
      claim.suppress(Suppression::Idle, "this function only hands the value on");
    if ((family == Family::Constant || family == Family::ValueSet) &&
        isGivenToALoop(surveyed.leaves[0]))
      claim.suppress(Suppression::Idle, "a loop may provide for other values");
    if (claim.isShown() && rulesOutABranch(surveyed))
      claim.suppress(Suppression::Idle, "the code has a branch for the opposite case");
  }

  bool isGivenToALoop(const Expr& value) const {
    return std::ranges::any_of(point_.finished().list(), [&](std::size_t index) {
      return std::ranges::any_of(point_[index].trace.steps, [&](const logic::Step& step) {
        return model::codeOfLoop(*step.statement) != nullptr && lists(step.inputs, value);
      });
    });
  }

  /// A precondition that makes one of the code's own branches dead is an accident of the tests.
  bool rulesOutABranch(const Surveyed& surveyed) {
    if (surveyed.finding.family == Family::ValueSet) return point_.tests(surveyed.leaves[0]);
    if (surveyed.leaves.size() == 1 && point_.testsBitsOf(surveyed.leaves[0])) return true;
    const logic::Literal literal = point_.subjects().literal(surveyed.finding.holds, true);
    return std::ranges::any_of(point_.unseen().list(), [&](std::size_t index) {
      return point_[index].cube.excludes(literal) && !point_[index].cube.isContradictory();
    });
  }

  /// A pointer that the code follows, or a number that it divides by, must not be zero.
  void addNeeds(std::vector<Expr> logic::Trace::* uses) {
    std::vector<Expr> needed;
    for (const std::size_t index : point_.finished().list())
      for (const Expr& value : point_[index].trace.*uses)
        if (point_.types()(value) && point_.isEntryState(value) && !lists(needed, value))
          needed.push_back(value);
    for (const Expr& value : needed) {
      Claim claim;
      IndexSet unproven;
      for (const std::size_t index : point_.observed().list()) {
        const auto at = point_[index].seen().find(value);
        if (!at || point_[index].seen().facts().columns[*at].zeroSeen)
          unproven.insert(index);
        else if (lists(point_[index].trace.*uses, value))
          claim.routes.insert(index);
      }
      if (!claim.routes.empty()) addNeed(std::move(claim), value, unproven);
    }
  }

  void addNeed(Claim claim, const Expr& value, const IndexSet& unproven) {
    const model::Type type = point_.types()(value).value();
    const Expr zero = type.isPointer() ? model::null() : model::integer(0);
    claim.role = role_;
    claim.holds = binary(Op::Ne, logic::withoutOld(value), zero);
    claim.samples = point_.count(claim.routes);
    claim.rank = value.isCall("old") ? 8.5 : 9;
    if (type.isFloat() || isVettedByCall(value, claim.routes)) return;
    if (point_.tests(value) && !isNeededUntested(value, claim.routes)) return;

    std::erase_if(claims_, [&](const Claim& other) { return other.holds == claim.holds; });
    const IndexSet others = point_.finished() - claim.routes;
    const IndexSet against = others | unproven;
    if (!against.empty() && addGuarded(claim, against)) return;
    if (unproven.empty()) claims_.push_back(std::move(claim));
  }

  /// Whether the code branches on a call that was given the value, and that may have tested it.
  bool isVettedByCall(const Expr& value, const IndexSet& routes) const {
    const Route& route = point_[routes.list().front()];
    return std::ranges::any_of(route.trace.steps, [&](const logic::Step& step) {
      return !step.statement->callee.empty() && lists(step.inputs, value) &&
             point_.tests(step.result);
    });
  }

  bool isNeededUntested(const Expr& value, const IndexSet& routes) {
    const logic::Literal zero = point_.subjects().literal(value, false);
    return std::ranges::none_of(routes.list(),
                                [&](std::size_t at) { return point_[at].cube.excludes(zero); });
  }

  ObservedPoint& point_;
  GuardFinder& guards_;
  Role role_;
  std::unordered_set<Expr> changed_;
  std::vector<Claim> claims_;
};

} // namespace

std::vector<Claim> entryClaims(ObservedPoint& point, GuardFinder& guards) {
  return EntryClaims(point, guards).find();
}

} // namespace tacit::infer
