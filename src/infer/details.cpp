#include "infer/details.h"

#include "infer/guards.h"
#include "logic/simplify.h"

namespace tacit::infer {
namespace {

using model::Expr;
using model::Op;
using model::Suppression;

constexpr std::size_t kMostConditionsOfADetail = 16;
constexpr std::size_t kMostGuardsOfADetail = 3;
constexpr std::size_t kMostFormsOfACall = 4;
constexpr std::uint32_t kLargestArgument = 24;
constexpr std::uint32_t kLargestDetail = 160;

/// The guards that hold most often, of those that exclude every route of `against`.
std::vector<Claim> guardedDetails(ObservedPoint& point, GuardFinder& finder, model::Role role,
                                  const Expr& holds, const IndexSet& wanted, IndexSet against) {
  for (const std::size_t index : (against & point.unseen()).list())
    if (point[index].cube.isContradictory()) against.erase(index);
  std::vector<Claim> claims;
  for (const Guard& guard :
       finder.find({.wanted = wanted, .against = against, .mayUseReturned = !point.isLoop()})) {
    if (guard.conditions > kMostConditionsOfADetail) continue;
    Claim& claim = claims.emplace_back();
    claim.role = role;
    claim.when = guard.when;
    claim.holds = holds;
    claim.routes = guard.routes;
    claim.samples = point.count(guard.routes);
    claim.suppression = Suppression::Detail;
    // An argument must keep its `old`s, to be told from the same place read after a write.
    claim.isCompound = true;
  }
  std::ranges::stable_sort(claims, std::greater{}, &Claim::samples);
  if (claims.size() > kMostGuardsOfADetail) claims.resize(kMostGuardsOfADetail);
  return claims;
}

/// A `sizeof` is a bare number by now, and changes whenever a struct does.
bool mayHoldASize(const Expr& value) {
  const auto isSize = [](const Expr& e, Int least) {
    return e.is(Op::Integer) && e.text().empty() && e.value() >= least && e.value() % 4 == 0;
  };
  if (value.is(Op::Mul)) return isSize(value[0], 4) || isSize(value[1], 4);
  if (!value.is(Op::Add) && !value.is(Op::Sub)) return isSize(value, 8);
  return std::ranges::any_of(value.operands(), mayHoldASize);
}

class CallClaims {
public:
  CallClaims(ObservedPoint& point, logic::Solver& solver) : point_(point), finder_(point, solver) {
    for (const Variant& variant : point.variants())
      for (model::BlockId id = 0; id < variant.summary->point->blocks.size(); ++id)
        for (const model::Statement& statement : variant.summary->point->blocks[id].statements)
          if (const auto* step = std::get_if<model::Opaque>(&statement)) blocks_[step] = id;
  }

  std::vector<Claim> find() {
    const model::Role role = point_.isLoop() ? model::Role::Step : model::Role::Ensures;
    std::vector<Claim> claims;
    for (const Expr& call : distinctCalls()) {
      IndexSet making;
      for (const std::size_t index : (point_.finished() | point_.unseen()).list())
        if (siteOf(point_[index], call) != nullptr) making.insert(index);
      const IndexSet wanted = making & point_.finished();
      for (const std::size_t index : point_.unseen().list())
        if (departsAfter(point_[index], call, wanted)) making.insert(index);
      std::ranges::move(guardedDetails(point_, finder_, role, call, wanted,
                                       (point_.finished() | point_.unseen()) - making),
                        std::back_inserter(claims));
    }
    return claims;
  }

private:
  Expr argumentOf(const Expr& input) const {
    Expr value = logic::withoutWrapping(input, point_.types());
    while (value.is(Op::Cast) && value.text().ends_with('*')) value = Expr(value[0]);
    return value;
  }

  /// Whether the value will read the same in another version of the code.
  bool isWorthStating(const Expr& value) const {
    const std::function<bool(const Expr&)> isRecorded = [&](const Expr& part) {
      if (point_.types()(part)) return part != model::name("this");
      return !part.is(Op::Name) && !part.is(Op::AddressOf) && !part.is(Op::Unknown) &&
             std::ranges::all_of(part.operands(), isRecorded);
    };
    if (value.is(Op::String))
      return !point_.point().file.ends_with(value.text()) &&
             value.text().find(point_.point().name) == std::string::npos;
    return value.size() <= kLargestArgument && isRecorded(value) && !mayHoldASize(value) &&
           !(value.is(Op::Integer) && value.text() == "__LINE__");
  }

  Expr callOf(const logic::Step& step) const {
    std::vector<Expr> operands{model::stringLiteral(step.statement->callee)};
    for (const Expr& input : step.inputs)
      if (const Expr value = argumentOf(input);
          isWorthStating(value) && std::ranges::count(operands, value) == 0)
        operands.push_back(value);
    return model::call("called", std::move(operands));
  }

  /// A call whose arguments take many forms keeps only those that never vary.
  std::set<Expr> distinctCalls() const {
    std::map<const model::Opaque*, std::set<Expr>> forms;
    for (const std::size_t index : point_.finished().list())
      for (const logic::Step& step : point_[index].trace.steps)
        if (!step.statement->callee.empty()) forms[step.statement].insert(callOf(step));
    std::set<Expr> calls;
    for (auto& [site, own] : forms) {
      if (own.size() <= kMostFormsOfACall) {
        calls.merge(own);
        continue;
      }
      std::vector<Expr> common;
      std::ranges::copy_if(own.begin()->operands(), std::back_inserter(common), [&](const Expr& e) {
        return std::ranges::all_of(
            own, [&](const Expr& form) { return std::ranges::count(form.operands(), e) != 0; });
      });
      calls.insert(model::call("called", std::move(common)));
    }
    return calls;
  }

  const model::Opaque* siteOf(const Route& route, const Expr& call) const {
    for (const logic::Step& step : route.trace.steps) {
      const auto isPassed = [&](const Expr& value) {
        return std::ranges::any_of(step.inputs,
                                   [&](const Expr& input) { return argumentOf(input) == value; });
      };
      if (step.statement->callee == call[0].text() &&
          std::ranges::all_of(call.operands().subspan(1), isPassed))
        return step.statement;
    }
    return nullptr;
  }

  /// Whether a route that is known only up to where it leaves the others has made the call by then.
  bool departsAfter(const Route& unseen, const Expr& call, const IndexSet& making) const {
    if (unseen.trace.path.complete) return false;
    const std::span<const logic::Decision> own = unseen.trace.decisions;
    const model::BlockId passed = own.back().block + (own.back().select == nullptr ? 1 : 0);
    return std::ranges::any_of(making.list(), [&](std::size_t index) {
      const Route& seen = point_[index];
      const auto [mine, theirs] = std::ranges::mismatch(
          own, seen.trace.decisions, {}, &logic::Decision::taken, &logic::Decision::taken);
      return seen.variant == unseen.variant && mine + 1 == own.end() &&
             blocks_.at(siteOf(seen, call)) < passed;
    });
  }

  ObservedPoint& point_;
  GuardFinder finder_;
  std::map<const model::Opaque*, model::BlockId> blocks_;
};

/// As if every way out went round again, so that those which were never taken become routes too.
summary::PointSummary withExitsAsEnds(summary::PointSummary summary) {
  model::Point point = *summary.point;
  for (model::Block& block : point.blocks)
    if (block.end == model::Block::End::Leave) block.end = model::Block::End::Repeat;
  summary.point = std::make_shared<const model::Point>(std::move(point));
  return summary;
}

struct Prospects {
  bool mayRepeat = false;
  bool mayLeave = false;
};

/// How an iteration can end from each block.
std::vector<Prospects> prospectsIn(const model::Point& loop) {
  std::vector<Prospects> prospects(loop.blocks.size());
  for (std::size_t id = loop.blocks.size(); id-- > 0;) {
    const model::Block& block = loop.blocks[id];
    prospects[id] = {block.end == model::Block::End::Repeat, block.end == model::Block::End::Leave};
    for (const model::BlockId next : block.successors) {
      prospects[id].mayRepeat |= prospects[next].mayRepeat;
      prospects[id].mayLeave |= prospects[next].mayLeave;
    }
  }
  return prospects;
}

model::BlockId lastKnownBlock(const model::Point& loop, const logic::Trace& trace) {
  if (trace.decisions.empty()) return 0;
  const logic::Decision& last = trace.decisions.back();
  return last.select != nullptr ? last.block : loop.blocks[last.block].successors[last.taken];
}

} // namespace

void keepAsDetails(std::span<Claim> claims) {
  for (Claim& claim : claims) {
    const bool isMerelyHardToRead =
        claim.suppression == Suppression::Unwieldy || claim.suppression == Suppression::Idle;
    if (claim.isReadOffCode && isMerelyHardToRead &&
        claim.holds.size() + (claim.when ? claim.when->size() : 0) <= kLargestDetail)
      claim.suppression = Suppression::Detail;
  }
}

std::vector<Claim> callClaims(ObservedPoint& point, logic::Solver& solver) {
  const auto isCutShort = [&](std::size_t index) { return !point[index].trace.path.complete; };
  if (point.variants().size() != 1 || std::ranges::any_of(point.finished().list(), isCutShort))
    return {};
  return CallClaims(point, solver).find();
}

std::vector<Claim> repeatClaims(const Builds& builds, logic::Solver& solver) {
  const model::Point& loop = *builds.front()->point;
  if (builds.size() != 1 || loop.kind != model::Point::Kind::Loop || loop.blocks.empty() ||
      loop.imported || builds.front()->keptBits != model::kWholeKey)
    return {};
  const summary::PointSummary summary = withExitsAsEnds(*builds.front());
  const std::array summaries{&summary};
  ObservedPoint point(summaries);
  solver.setTypes(point.types());
  GuardFinder finder(point, solver);

  const std::vector<Prospects> prospects = prospectsIn(loop);
  IndexSet mayRepeat;
  IndexSet mayLeave;
  for (const std::size_t index : (point.finished() | point.unseen()).list()) {
    const Prospects own = prospects[lastKnownBlock(loop, point[index].trace)];
    if (own.mayRepeat) mayRepeat.insert(index);
    if (own.mayLeave) mayLeave.insert(index);
  }
  const Expr repeats = model::call("repeats", {});
  std::vector<Claim> claims = guardedDetails(point, finder, model::Role::Invariant, repeats,
                                             point.finished() - mayLeave, mayLeave);
  std::ranges::move(guardedDetails(point, finder, model::Role::Invariant, unary(Op::Not, repeats),
                                   point.finished() - mayRepeat, mayRepeat),
                    std::back_inserter(claims));
  for (Claim& claim : claims) {
    if (claim.when) claim.when = logic::withoutOld(*claim.when);
    claim.routes = {};
  }
  solver.setTypes({});
  return claims;
}

} // namespace tacit::infer
