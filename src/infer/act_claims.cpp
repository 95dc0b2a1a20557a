// Which calls a point makes and which inner loops it enters, when, and with what.
#include "infer/details.h"

#include "logic/conversions.h"
#include "model/conduct.h"

namespace tacit::infer {
namespace {

using model::Act;
using model::Expr;
using model::Op;

constexpr std::size_t kMostGuardsOfAnAct = 12;
constexpr std::size_t kMostFormsOfAnAct = 6;
constexpr Int kLargestSize = 16384;
constexpr std::uint32_t kLargestArgument = 48;

/// A `sizeof` is a bare number by now, and changes whenever a struct does.
bool mayHoldASize(const Expr& value) {
  const auto isSize = [](const Expr& e, Int least) {
    return e.is(Op::Integer) && e.text().empty() && e.value() >= least &&
           e.value() <= kLargestSize && e.value() % 4 == 0;
  };
  if (value.is(Op::Mul)) return isSize(value[0], 4) || isSize(value[1], 4);
  if (!value.is(Op::Add) && !value.is(Op::Sub)) return isSize(value, 8);
  return std::ranges::any_of(value.operands(), mayHoldASize);
}

bool isRecorded(const Expr& value, const logic::TypeOf& types) {
  if (types(value)) return value != model::name("this");
  return !value.is(Op::Name) && !value.is(Op::AddressOf) && !value.is(Op::Unknown) &&
         std::ranges::all_of(value.operands(), [&](const Expr& e) { return isRecorded(e, types); });
}

/// As against the index of a local array's element.
bool hasAddress(const logic::Step& store) {
  return store.inputs.size() == 2 && store.statement->inputs[1].is(Op::AddressOf);
}

/// An ordinary line says more of such a store.
bool storesToANamedPlace(const logic::Step& step) {
  return step.statement->callee == model::kStoreStep && hasAddress(step) &&
         !step.inputs[1].contains(Op::Internal);
}

class ActClaims {
public:
  /// The claims are about the observed routes of `scope`.
  ActClaims(ObservedPoint& point, GuardFinder& finder, IndexSet scope, model::Role role)
      : point_(point), finder_(finder), routes_(point.finished() | point.unseen()),
        scope_(std::move(scope)), role_(role) {
    for (model::BlockId id = 0; id < point.point().blocks.size(); ++id) {
      for (const model::Statement& statement : point.point().blocks[id].statements) {
        const auto* step = std::get_if<model::Opaque>(&statement);
        if (step == nullptr || step->callee.empty()) continue;
        blocks_[step] = id;
        if (model::hasEffect(*step)) effects_.insert(step->callee);
      }
    }
    for (const std::size_t index : routes_.list())
      for (const logic::Step& step : point[index].trace.steps)
        if (!step.statement->callee.empty()) done_[index].emplace_back(step.statement, actOf(step));
  }

  std::vector<Claim> find() && {
    for (const Expr& claim : distinctActs()) addAct(claim);
    dropRedundant();
    if (role_ == model::Role::Invariant) return std::move(claims_);
    for (const std::string& callee : effects_)
      if (callee != model::kLoopStep && callee != model::kStoreStep) addAbstention(callee);
    return std::move(claims_);
  }

private:
  /// Whether the value will read the same in another version of the code.
  bool isWorthStating(const Expr& value, bool isOfCall) const {
    if (value.is(Op::String))
      return !point_.point().file.ends_with(value.text()) &&
             value.text().find(point_.point().name + '(') == std::string::npos &&
             value.text() != point_.point().name;
    return value.size() <= kLargestArgument && isRecorded(value, point_.types()) &&
           !(isOfCall && mayHoldASize(value)) &&
           !(value.is(Op::Integer) && value.text() == "__LINE__");
  }

  Act actOf(const logic::Step& step) const {
    Act act{.step = step.statement->callee};
    const bool isOfCall = act.step != model::kStoreStep;
    for (const Expr& input :
         std::span(step.inputs).first(!isOfCall && hasAddress(step) ? 1 : step.inputs.size()))
      if (const Expr value = logic::withoutConversions(input, point_.types());
          isWorthStating(value, isOfCall) && std::ranges::count(act.values, value) == 0)
        act.values.push_back(value);
    return act;
  }

  /// A step whose values take many forms keeps only those that never vary.
  std::set<Expr> distinctActs() {
    std::map<const model::Opaque*, std::vector<Act>> forms;
    for (const std::size_t index : scope_.list())
      for (const logic::Step& step : point_[index].trace.steps) {
        if (step.statement->callee.empty() || storesToANamedPlace(step)) continue;
        std::vector<Act>& own = forms[step.statement];
        if (const Act act = actOf(step); std::ranges::count(own, act) == 0) own.push_back(act);
      }
    std::set<Expr> claims;
    for (auto& [site, own] : forms) {
      if (own.size() > kMostFormsOfAnAct) {
        Act common = own.front();
        std::erase_if(common.values, [&](const Expr& value) {
          return std::ranges::any_of(
              own, [&](const Act& form) { return std::ranges::count(form.values, value) == 0; });
        });
        own = {common};
      }
      for (const Act& act : own)
        if (act.step != model::kStoreStep || !act.values.empty()) claims.insert(claimOf(act));
    }
    return claims;
  }

  const model::Opaque* siteOf(std::size_t route, const Act& wanted) {
    for (const auto& [site, act] : done_[route]) {
      const auto isGiven = [&](const Expr& e) { return std::ranges::count(act.values, e) != 0; };
      if (act.step == wanted.step && std::ranges::all_of(wanted.values, isGiven)) return site;
    }
    return nullptr;
  }

  /// Whether a route that is known only up to where it leaves those of `doing` has acted by then.
  bool departsAfter(const Route& unseen, const Act& act, const IndexSet& doing) {
    if (unseen.trace.path.complete) return false;
    const std::span<const logic::Decision> own = unseen.trace.decisions;
    const model::BlockId passed = own.back().block + (own.back().select == nullptr ? 1 : 0);
    return std::ranges::any_of(doing.list(), [&](std::size_t index) {
      const auto [mine, theirs] = std::ranges::mismatch(
          own, point_[index].trace.decisions, {}, &logic::Decision::taken, &logic::Decision::taken);
      return mine + 1 == own.end() && blocks_.at(siteOf(index, act)) < passed;
    });
  }

  void addAct(const Expr& claim) {
    const Act act = model::actOf(claim).value();
    IndexSet doing;
    for (const std::size_t index : routes_.list())
      if (siteOf(index, act) != nullptr) doing.insert(index);
    const IndexSet wanted = doing & point_.finished();
    for (const std::size_t index : point_.unseen().list())
      if (departsAfter(point_[index], act, wanted)) doing.insert(index);
    add(claim, wanted & scope_, routes_ - doing, kMostGuardsOfAnAct);
  }

  /// That a function with effects is not called, where that is commonest.
  void addAbstention(const std::string& callee) {
    const Act act{.step = callee};
    const IndexSet leading = blocksLeadingTo(point_.point(), [&](const model::Block& block) {
      return std::ranges::any_of(block.statements, [&](const model::Statement& statement) {
        const auto* step = std::get_if<model::Opaque>(&statement);
        return step != nullptr && step->callee == callee;
      });
    });
    IndexSet doing;
    for (const std::size_t index : routes_.list())
      if (siteOf(index, act) != nullptr) doing.insert(index);
    const IndexSet seenDoing = doing & point_.finished();
    for (const std::size_t index : point_.unseen().list())
      if (const Route& route = point_[index];
          !route.trace.path.complete &&
          (leading.contains(lastKnownBlock(point_.point(), route.trace)) ||
           departsAfter(route, act, seenDoing)))
        doing.insert(index);
    add(unary(Op::Not, claimOf(act)), point_.finished() - doing, doing, 1);
  }

  void add(const Expr& holds, const IndexSet& wanted, const IndexSet& against, std::size_t most) {
    std::ranges::move(
        guardedDetails(point_, finder_, {.role = role_, .holds = holds}, wanted, against, most),
        std::back_inserter(claims_));
  }

  /// A query that is only handed a value says no more than that its guard was met, so one will do.
  void dropRedundant() {
    const auto isBare = [&](const Claim& claim) {
      const Act act = model::actOf(claim.holds).value();
      return !effects_.contains(act.step) && act.values.size() <= 1 &&
             std::ranges::all_of(act.values,
                                 [&](const Expr& e) { return point_.types()(e).has_value(); });
    };
    std::set<std::optional<Expr>> guards;
    for (const Claim& claim : claims_)
      if (!isBare(claim)) guards.insert(claim.when);
    std::erase_if(claims_, [&](const Claim& claim) {
      return isBare(claim) && (!claim.when || !guards.insert(claim.when).second);
    });
  }

  ObservedPoint& point_;
  GuardFinder& finder_;
  IndexSet routes_;
  IndexSet scope_;
  model::Role role_;
  std::map<const model::Opaque*, model::BlockId> blocks_;
  std::set<std::string> effects_;
  /// By route, in order.
  std::map<std::size_t, std::vector<std::pair<const model::Opaque*, Act>>> done_;
  std::vector<Claim> claims_;
};

} // namespace

std::vector<Claim> actClaims(ObservedPoint& point, GuardFinder& finder) {
  const model::Role role = point.isLoop() ? model::Role::Step : model::Role::Ensures;
  return ActClaims(point, finder, point.finished(), role).find();
}

std::vector<Claim> lastActClaims(ObservedPoint& endless, GuardFinder& finder,
                                 const IndexSet& leaving) {
  std::vector<Claim> claims = ActClaims(endless, finder, leaving, model::Role::Invariant).find();
  for (Claim& claim : claims) claim.holds = logic::withoutOld(claim.holds);
  return claims;
}

} // namespace tacit::infer
