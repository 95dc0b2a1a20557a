#include "infer/details.h"

#include "infer/output_cases.h"
#include "model/conduct.h"

namespace tacit::infer {
namespace {

using model::Block;
using model::Expr;
using model::Op;
using model::Suppression;

constexpr std::size_t kMostConditionsOfADetail = 16;
constexpr std::size_t kMostGuardsOfARepeat = 64;
constexpr std::uint32_t kLargestDetail = 160;

/// No row holds the address of a variable, so only an equality of it can be checked.
bool computesWithAnAddress(const Expr& expr) {
  const bool isEquality = expr.is(Op::Eq) || expr.is(Op::Ne) || expr.is(Op::Cast);
  return std::ranges::any_of(expr.operands(), [&](const Expr& part) {
    return part.is(Op::AddressOf) ? !isEquality : computesWithAnAddress(part);
  });
}

bool canBeADetail(const model::Invariant& claim) {
  const Expr guard = claim.when.value_or(Expr());
  return claim.holds.size() + guard.size() <= kLargestDetail &&
         !computesWithAnAddress(claim.holds) && !computesWithAnAddress(guard);
}

summary::PointSummary describedAs(summary::PointSummary summary, model::Point point) {
  summary.point = std::make_shared<const model::Point>(std::move(point));
  return summary;
}

/// The cases of outputs that only the way out of an inner loop tells apart.
std::vector<Claim> casesByWayOut(ObservedPoint& point, GuardFinder& finder,
                                 const std::map<model::BlockId, Expr>& ways) {
  std::vector<Claim> claims;
  if (ways.empty()) return claims;
  for (const Expr& output : outputsOf(point)) {
    for (Claim& claim : casesOf(point, finder, output, /*mayUseReturned=*/false)) {
      const auto isTested = [&](const auto& way) { return claim.when->contains(way.second); };
      // `stored` says the same of a constant, and is not excused when the place is never reached.
      if (output.contains(Op::Internal) && claim.holds[1].is(Op::Integer)) continue;
      if (!claim.when || std::ranges::none_of(ways, isTested)) continue;
      claim.suppress(Suppression::Idle, "");
      claims.push_back(std::move(claim));
    }
  }
  keepAsDetails(claims);
  std::erase_if(claims,
                [](const Claim& claim) { return claim.suppression != Suppression::Detail; });
  return claims;
}

std::vector<Claim> repeatClaims(const summary::PointSummary& stated, logic::Solver& solver) {
  // As if every way out went round again, so that those which were never taken become routes too.
  const model::Point& loop = *stated.point;
  model::Point endless = loop;
  for (Block& block : endless.blocks)
    if (block.end == Block::End::Leave) block.end = Block::End::Repeat;
  const summary::PointSummary summary = describedAs(stated, std::move(endless));
  ObservedPoint point(std::array{&summary});
  solver.setTypes(point.types());
  GuardFinder finder(point, solver);
  finder.keepImplied();

  std::vector<Claim> claims;
  const Expr repeats = model::call("repeats", {});
  for (const Block::End other : {Block::End::Leave, Block::End::Repeat}) {
    const IndexSet blocks = blocksLeadingTo(loop, [&](const Block& b) { return b.end == other; });
    IndexSet against;
    for (const std::size_t index : (point.finished() | point.unseen()).list())
      if (blocks.contains(lastKnownBlock(loop, point[index].trace))) against.insert(index);
    const model::Invariant detail{.role = model::Role::Invariant,
                                  .holds = other == Block::End::Leave ? repeats
                                                                      : unary(Op::Not, repeats)};
    std::ranges::move(guardedDetails(point, finder, detail, point.finished() - against, against,
                                     kMostGuardsOfARepeat),
                      std::back_inserter(claims));
    if (other == Block::End::Repeat)
      std::ranges::move(lastActClaims(point, finder, point.finished() - against),
                        std::back_inserter(claims));
  }
  return claims;
}

} // namespace

model::BlockId lastKnownBlock(const model::Point& point, const logic::Trace& trace) {
  if (trace.decisions.empty()) return 0;
  const logic::Decision& last = trace.decisions.back();
  return last.select != nullptr ? last.block : point.blocks[last.block].successors[last.taken];
}

IndexSet blocksLeadingTo(const model::Point& point, const std::function<bool(const Block&)>& test) {
  IndexSet blocks;
  const auto leads = [&](model::BlockId next) { return blocks.contains(next); };
  for (std::size_t id = point.blocks.size(); id-- > 0;)
    if (test(point.blocks[id]) || std::ranges::any_of(point.blocks[id].successors, leads))
      blocks.insert(id);
  return blocks;
}

std::vector<Claim> guardedDetails(ObservedPoint& point, GuardFinder& finder,
                                  const model::Invariant& detail, const IndexSet& wanted,
                                  IndexSet against, std::size_t most) {
  for (const std::size_t index : (against & point.unseen()).list())
    if (point[index].cube.isContradictory()) against.erase(index);
  std::vector<Claim> claims;
  // A guard on the result would excuse a change that returns early with another one.
  for (const Guard& guard :
       finder.find({.wanted = wanted, .against = against, .mayUseReturned = false})) {
    Claim claim;
    claim.role = detail.role;
    claim.holds = detail.holds;
    claim.routes = guard.routes;
    claim.when = guard.when;
    claim.samples = point.count(guard.routes);
    claim.suppression = Suppression::Detail;
    if (guard.conditions <= kMostConditionsOfADetail && canBeADetail(claim))
      claims.push_back(std::move(claim));
  }
  std::ranges::stable_sort(claims, std::greater{}, &Claim::samples);
  if (claims.size() > most) claims.resize(most);
  return claims;
}

void keepAsDetails(std::span<Claim> claims) {
  for (Claim& claim : claims) {
    const bool isMerelyHardToRead =
        claim.suppression == Suppression::Unwieldy || claim.suppression == Suppression::Idle;
    if (claim.isReadOffCode && isMerelyHardToRead && canBeADetail(claim))
      claim.suppression = Suppression::Detail;
  }
}

std::vector<model::Invariant> conductClaims(const Builds& builds, logic::Solver& solver) {
  const summary::PointSummary& recorded = *builds.front();
  if (builds.size() != 1 || recorded.point->blocks.empty() || recorded.keptBits != model::kWholeKey)
    return {};
  const summary::PointSummary stated =
      describedAs(recorded, model::withConductStated(*recorded.point));
  ObservedPoint point(std::array{&stated});
  solver.setTypes(point.types());
  GuardFinder finder(point, solver);
  finder.keepImplied();
  std::vector<Claim> claims = actClaims(point, finder);
  std::ranges::move(casesByWayOut(point, finder, model::waysOut(*recorded.point)),
                    std::back_inserter(claims));
  if (point.isLoop()) std::ranges::move(repeatClaims(stated, solver), std::back_inserter(claims));
  for (Claim& claim : claims)
    if (claim.when) claim.when = logic::withoutOld(*claim.when);
  return {claims.begin(), claims.end()};
}

} // namespace tacit::infer
