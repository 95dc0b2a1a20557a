#include "infer/point_contract.h"

#include "base/text.h"
#include "infer/compound_claims.h"
#include "infer/confidence.h"
#include "infer/details.h"
#include "infer/output_cases.h"
#include "infer/redundancy.h"
#include "infer/sequences.h"
#include "infer/state_claims.h"
#include "infer/unset_fields.h"
#include "model/syntax.h"

#include <ranges>

namespace tacit::infer {
namespace {

using model::Expr;
using model::Op;
using model::Role;
using model::Suppression;

constexpr std::size_t kMostExactLines = 48;
constexpr std::size_t kMostOtherLines = 12;

template <typename Item>
void append(std::vector<Item>& to, std::vector<Item> more) {
  to.insert(to.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

void suppressRedundant(const ObservedPoint& point, std::vector<Claim>& claims,
                       const std::map<TypeKey, model::Contract>& types, logic::Solver& solver) {
  const auto exits =
      std::ranges::stable_partition(claims, [](const Claim& c) { return !c.isAboutExit(); });
  const std::span<Claim> entries(claims.begin(), exits.begin());
  std::vector<Premise> premises = typePremises(point.point(), types, &model::TypeView::onEntry);
  suppressImplied(entries, premises, point.types(), solver);

  for (const Claim& claim : entries)
    if (claim.isShown() && !claim.isCompound)
      premises.push_back({asFormula(claim), "`" + model::print(claim.holds) + "`"});
  for (Premise& premise : premises) premise.holds = point.timed(premise.holds);
  append(premises, typePremises(point.point(), types, &model::TypeView::onExit));
  suppressImplied(exits, premises, point.types(), solver);
}

void capLines(std::vector<Claim>& claims) {
  std::vector<Claim*> shown;
  for (Claim& claim : claims)
    if (claim.isShown()) shown.push_back(&claim);
  std::ranges::stable_sort(shown, std::greater{}, &Claim::rank);
  std::size_t exact = 0;
  std::size_t other = 0;
  for (Claim* claim : shown)
    if (claim->determines ? ++exact > kMostExactLines : ++other > kMostOtherLines)
      claim->suppress(Suppression::Unwieldy, "ranked below the lines that fit");
}

/// Whether a loop has the variable in a register, and never assigns it.
bool isFixedInLoop(const model::Point& point, const Expr& variable) {
  const auto has = [&](const auto& test) {
    return std::ranges::any_of(point.columns, [&](const model::Column& column) {
      return column.meaning == variable && test(column);
    });
  };
  return point.kind == model::Point::Kind::Loop &&
         has([](const model::Column& c) { return c.slot != model::kNone; }) &&
         !has([](const model::Column& c) { return c.time == model::Column::Time::Exit; });
}

/// Whether `place`, and each value on the way to it, ends as it began. With `trustsRows`, that a
/// callee never changed it will do.
bool staysOn(const ObservedPoint& point, const Route& route, const Expr& place, bool trustsRows) {
  if (point.types()(model::old(place)) && !isFixedInLoop(point.point(), place) &&
      !route.trace.untouched.contains(place)) {
    const logic::Output* own = route.trace.output(place);
    if (!trustsRows || (own != nullptr && own->written) ||
        !route.seen().wereEqual(place, model::old(place)).value_or(false))
      return false;
  }
  return std::ranges::all_of(place.operands(), [&](const Expr& inner) {
    return staysOn(point, route, inner, trustsRows);
  });
}

/// Drops `old` from what does not change wherever the claim applies: `return == r->count`.
Expr withoutNeedlessOld(const ObservedPoint& point, const Claim& claim, const Expr& part) {
  if (!part.isCall("old"))
    return mapOperands(part, [&](const Expr& e) { return withoutNeedlessOld(point, claim, e); });
  const Expr& plain = part[0];
  const bool stays = std::ranges::all_of((claim.routes | claim.reach).list(), [&](std::size_t at) {
    return staysOn(point, point[at], plain, claim.samples >= kSpareSamples);
  });
  const auto isItsExitValue = [&](const Expr& leaf) {
    return !leaf.isCall("old") && logic::withoutOld(leaf) == plain;
  };
  return stays && std::ranges::none_of(leavesOf(claim.holds, point.types()), isItsExitValue) ? plain
                                                                                             : part;
}

void spell(const ObservedPoint& point, Claim& claim) {
  if (!claim.isAboutExit()) return;
  if (claim.when) claim.when = logic::withoutOld(*claim.when);
  if (!claim.isCompound) claim.holds = withoutNeedlessOld(point, claim, claim.holds);
}

/// Claims that differed only in `old` can come to read the same.
void suppressRepeats(std::vector<Claim>& claims) {
  for (Claim& claim : std::views::reverse(claims)) {
    const bool repeats = std::ranges::any_of(claims, [&](const Claim& other) {
      return &other != &claim && other.isShown() && other.role == claim.role &&
             other.holds == claim.holds &&
             (!other.when || (claim.when && claim.routes.within(other.routes)));
    });
    if (repeats) claim.suppress(Suppression::Implied, "the same is said more widely");
  }
}

/// Unguarded lines first, then each guard's lines together, in the order of the code's paths.
void sortForReading(std::vector<Claim>& claims) {
  std::unordered_map<Expr, std::pair<std::size_t, std::size_t>> guardOrder;
  for (const Claim& claim : claims) {
    if (!claim.when) continue;
    const auto routes = claim.routes.list();
    const std::size_t tier = claim.when->contains(Op::Internal)        ? 2
                             : claim.when->contains(model::returned()) ? 1
                                                                       : 0;
    guardOrder.try_emplace(
        *claim.when,
        std::pair(1 + (tier << 20U) + (routes.empty() ? 0 : routes.front()), guardOrder.size()));
  }
  std::ranges::stable_sort(claims, {}, [&](const Claim& claim) {
    return std::tuple(claim.isAboutExit(),
                      claim.when ? guardOrder.at(*claim.when)
                                 : std::pair<std::size_t, std::size_t>(),
                      !claim.isShown(), !claim.determines);
  });
}

std::size_t distinctPaths(const ObservedPoint& point, const IndexSet& routes) {
  std::set<std::vector<std::pair<model::BlockId, std::uint32_t>>> paths;
  for (const std::size_t index : routes.list()) {
    std::vector<std::pair<model::BlockId, std::uint32_t>> path;
    for (const logic::Decision& decision : point[index].trace.decisions)
      path.emplace_back(decision.block, decision.taken);
    paths.insert(std::move(path));
  }
  return paths.size();
}

/// Less those known to contradict themselves.
std::uint64_t possiblePaths(const ObservedPoint& point) {
  const Variant& variant = point.variants().front();
  const auto impossible = std::ranges::count_if(point.unseen().list(), [&](std::size_t at) {
    return point[at].variant == &variant && point[at].trace.path.complete &&
           point[at].cube.isContradictory();
  });
  return variant.flow.waysToFinish(0) - static_cast<std::uint64_t>(impossible);
}

std::vector<model::OutputCoverage> coverageOf(const ObservedPoint& point,
                                              std::span<const Claim> claims) {
  std::vector<model::OutputCoverage> coverage;
  for (const Expr& output : outputsOf(point)) {
    IndexSet present;
    IndexSet covered;
    bool changes = false;
    for (const std::size_t index : point.finished().list()) {
      if (point[index].trace.output(output) == nullptr) continue;
      present.insert(index);
      changes =
          changes || !point[index].seen().wereEqual(output, model::old(output)).value_or(false);
    }
    for (const Claim& claim : claims)
      if (claim.isShown() && claim.determines == output) covered |= claim.routes;
    // With no code to read, it is no news that an output has no exact value.
    const bool unexplainable = output.contains(Op::Internal) || point.point().imported ||
                               isRemote(output) ||
                               output.contains(unary(Op::Deref, model::returned()));
    if (!changes || (covered.empty() && unexplainable)) continue;
    const std::size_t paths = distinctPaths(point, present | covered);
    Claim everywhere;
    everywhere.routes = present;
    everywhere.samples = point.count(present);
    coverage.push_back({withoutNeedlessOld(point, everywhere, output),
                        static_cast<std::uint32_t>(paths - distinctPaths(point, present - covered)),
                        static_cast<std::uint32_t>(paths)});
  }
  return coverage;
}

void explainInternals(const model::Point& point, model::Contract& contract) {
  for (const model::Column& column : point.columns) {
    const auto uses = [&](const model::Invariant& invariant) {
      return invariant.holds.contains(column.meaning) ||
             (invariant.when && invariant.when->contains(column.meaning));
    };
    if (column.meaning.is(Op::Internal) && std::ranges::any_of(contract.invariants, uses))
      contract.internals.try_emplace(model::print(column.meaning), column.explanation);
  }
}

std::vector<std::string> notesOn(const Builds& builds) {
  std::vector<std::string> notes;
  for (const summary::PointSummary* summary : builds) {
    if (summary->keptBits != model::kWholeKey)
      notes.push_back("more than " + counted(summary::kMaxGroups, "path") +
                      " ran, so only their beginnings are told apart");
    if (summary->sampled) notes.emplace_back("sampled: not every call or iteration was seen");
    append(notes, sequenceNotes(*summary));
  }
  return notes;
}

} // namespace

std::map<std::string, Builds> buildsByPoint(const summary::Summaries& summaries) {
  std::map<std::string, Builds> points;
  for (const auto& [fingerprint, summary] : summaries)
    if (!summary.groups.empty()) points[summary.point->identity()].push_back(&summary);
  return points;
}

model::Contract headingOf(const Builds& builds) {
  const model::PointPtr& point = builds.front()->point;
  const bool isLoop = point->kind == model::Point::Kind::Loop;
  model::Contract contract{.kind = isLoop ? model::Contract::Kind::Loop
                                          : model::Contract::Kind::Function,
                           .name = point->name,
                           .signature = point->signature,
                           .file = point->file,
                           .line = point->line,
                           .ordinal = point->ordinal,
                           .point = point};
  for (const summary::PointSummary* summary : builds) {
    for (const summary::Group& group : summary->groups) {
      contract.samples += group.facts.count;
      contract.unfinished += group.unfinished ? group.facts.count : 0;
    }
  }
  return contract;
}

model::Contract inferPoint(const Builds& builds, const std::map<TypeKey, model::Contract>& types,
                           logic::Solver& solver, bool withDetails) {
  model::Contract contract = headingOf(builds);
  contract.notes = notesOn(builds);
  ObservedPoint point(builds);
  solver.setTypes(point.types());
  GuardFinder guards(point, solver);

  std::vector<Claim> claims;
  for (const Expr& output : outputsOf(point)) append(claims, casesOf(point, guards, output));

  append(claims, entryClaims(point, guards));
  append(claims, sequenceClaims(point, point.observed()));
  append(claims, exitClaims(point, guards, claims));
  append(claims, polynomialClaims(point, contract.notes));
  suppressIfPartlyRead(point, claims);
  suppressUnconstructed(point.point(), claims);
  if (contract.samples < kFewestSamples)
    for (Claim& claim : claims) claim.suppress(Suppression::TooFewSamples, "this point hardly ran");
  suppressRedundant(point, claims, types, solver);
  capLines(claims);
  sortForReading(claims);

  if (contract.samples >= kFewestSamples) contract.coverage = coverageOf(point, claims);
  contract.pathsSeen = distinctPaths(point, point.finished());

  if (!point.point().blocks.empty() && !point.point().imported)
    contract.pathsPossible = std::max(possiblePaths(point), contract.pathsSeen);
  withDetails = withDetails && contract.samples >= kFewestSamples && !point.point().imported;
  if (withDetails) keepAsDetails(claims);
  for (Claim& claim : claims) spell(point, claim);
  suppressRepeats(claims);
  contract.invariants.assign(claims.begin(), claims.end());
  if (withDetails) append(contract.invariants, conductClaims(builds, solver));
  for (const summary::PointSummary* summary : builds) explainInternals(*summary->point, contract);
  std::ranges::sort(contract.notes);
  contract.notes.erase(std::ranges::unique(contract.notes).begin(), contract.notes.end());
  return contract;
}

} // namespace tacit::infer
