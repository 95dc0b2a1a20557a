#include "infer/output_cases.h"

#include "infer/confidence.h"
#include "infer/output_values.h"
#include "infer/unseen_risks.h"

#include <cmath>

namespace tacit::infer {
namespace {

using model::Expr;
using model::Op;
using model::Suppression;
using Basis = OutputValue::Basis;

constexpr std::size_t kMostConditions = 10;
constexpr std::size_t kMostConditionsWithInternals = 4;
constexpr std::uint32_t kLargestClaim = 40;
constexpr std::ptrdiff_t kMostInternals = 3;
constexpr std::size_t kConditionsOfAShortGuard = 2;

struct Cluster {
  Expr holds;
  IndexSet routes;
  Basis basis = Basis::Code;
  bool mayBeNan = false;
};

bool areSame(const ObservedPoint& point, const Expr& a, const Expr& b) {
  return a == b || logic::differenceOf(a, b, point.types()).isZero();
}

/// Whether a route's own equalities, such as `n == 0`, make two values the same.
bool areSameOn(const ObservedPoint& point, const Route& route, const Expr& a, const Expr& b) {
  const logic::TypeOf& types = point.types();
  if (logic::sortOf(a, types) == logic::Sort::Float) return false;
  logic::Linear gap = logic::differenceOf(a, b, types);
  for (const logic::Literal& literal : route.cube.literals()) {
    const Expr& subject = point.subjects().expression(literal.subject);
    const auto values = literal.values.intervals();
    if (values.size() != 1 || !values[0].isPoint() || !point.isEntryState(subject)) continue;
    logic::Linear zero = subject.is(Op::Sub) ? logic::differenceOf(subject[0], subject[1], types)
                                             : logic::linearOf(subject, types);
    if (zero.terms.empty()) continue;
    zero.constant -= values[0].low;
    const logic::Term& pivot = zero.terms.front();
    const auto own = std::ranges::find(gap.terms, pivot.factor, &logic::Term::factor);
    if (own == gap.terms.end() || own->coefficient % pivot.coefficient != 0) continue;
    if (!gap.add(zero, -own->coefficient / pivot.coefficient)) return false;
  }
  return gap.isZero();
}

std::vector<Cluster> clusterByValue(const ObservedPoint& point,
                                    const std::map<std::size_t, OutputValue>& values) {
  std::unordered_set<Expr> wrapping;
  for (const auto& [route, value] : values)
    if (value.exactly && value.holds.contains(Op::Cast)) wrapping.insert(value.holds);
  std::vector<Cluster> clusters;
  for (const auto& [route, value] : values) {
    const Expr& holds =
        value.exactly && wrapping.contains(*value.exactly) ? *value.exactly : value.holds;
    auto cluster = std::ranges::find_if(clusters, [&](const Cluster& other) {
      return (other.basis == Basis::WeakFit) == (value.basis == Basis::WeakFit) &&
             other.holds[0] == holds[0] && areSame(point, other.holds[1], holds[1]);
    });
    if (cluster == clusters.end()) cluster = clusters.insert(cluster, {.holds = holds});
    cluster->routes.insert(route);
    cluster->mayBeNan = cluster->mayBeNan || value.mayBeNan;
    cluster->basis = std::max(cluster->basis, value.basis);
  }
  return clusters;
}

/// Folds `when n == 0: return == base` into `return == 2 * n + base`.
void absorbSpecialCases(const ObservedPoint& point, std::vector<Cluster>& clusters) {
  for (std::size_t at = clusters.size(); at-- > 0;) {
    const Cluster& special = clusters[at];
    const auto general = std::ranges::find_if(clusters, [&](const Cluster& other) {
      if (&other == &special || other.basis == Basis::WeakFit ||
          other.holds[0] != special.holds[0] || other.holds.size() < special.holds.size() ||
          leavesOf(other.holds[1], point.types()).empty())
        return false;
      return std::ranges::all_of(special.routes.list(), [&](std::size_t route) {
        return areSameOn(point, point[route], special.holds[1], other.holds[1]) &&
               point[route].seen().wereEqual(other.holds[0], other.holds[1]).value_or(false);
      });
    });
    if (general == clusters.end()) continue;
    general->routes |= special.routes;
    clusters.erase(clusters.begin() + static_cast<std::ptrdiff_t>(at));
  }
}

bool isUnchanged(const Expr& holds) { return holds[1] == model::old(logic::withoutOld(holds[0])); }

Claim claimFor(const ObservedPoint& point, const Expr& output, const Cluster& cluster,
               const Guard& guard) {
  Claim claim;
  claim.role = point.isLoop() ? model::Role::Step : model::Role::Ensures;
  claim.when = guard.when;
  claim.holds = cluster.holds;
  claim.routes = guard.routes;
  claim.reach = guard.reach;
  claim.samples = point.count(guard.routes);
  claim.determines = output;
  claim.isReadOffCode = cluster.basis == Basis::Code;
  const bool usesInternals =
      guard.vocabulary == Vocabulary::Internal || claim.holds.contains(Op::Internal);
  claim.rank = (usesInternals ? 6 : 10) + (output == model::returned() ? 1 : 0) -
               (isUnchanged(claim.holds) ? 3 : 0) - (0.3 * static_cast<double>(guard.conditions)) +
               (0.1 * std::log10(static_cast<double>(claim.samples)));

  if (cluster.basis == Basis::WeakFit)
    claim.suppress(Suppression::TooFewSamples, "too few distinct samples for this fit");
  if (usesInternals && point.count(point.finished()) < kSpareSamples)
    claim.suppress(Suppression::TooFewSamples, "too few samples to rule out a simpler account");
  // A value from inside the loop exists only where the loop ends as it was seen to.
  if (guard.missesAnExit && !claim.holds.contains(Op::Internal))
    claim.suppress(Suppression::TooFewSamples,
                   "a way out of a loop that was never taken may break it");
  if (guard.speculative && claim.samples < kSpareSamples)
    claim.suppress(Suppression::TooFewSamples, "too few samples to rule out a path that never ran");
  const auto internals =
      std::ranges::count(leavesOf(claim.holds, point.types()), Op::Internal, &Expr::op);
  if (claim.holds.size() > kLargestClaim || internals > kMostInternals ||
      guard.conditions > (usesInternals ? kMostConditionsWithInternals : kMostConditions))
    claim.suppress(Suppression::Unwieldy, "too long to read");
  return claim;
}

/// Whether the claim only says that a place holds what was last read from it or worked out for it.
bool merelyNames(const ObservedPoint& point, const Cluster& cluster) {
  const Expr& value = cluster.holds[1];
  if (!value.is(Op::Internal)) return false;
  const logic::Step* step = point[cluster.routes.list().front()].trace.stepGiving(value);
  return step == nullptr ||
         (step->statement->callee.empty() && cluster.holds[0] != model::returned());
}

/// Whether `expr` needs a value that was read after a call, which no reader could place.
bool readsMemoryAgain(const ObservedPoint& point, const Guard& guard, const Expr& expr) {
  return std::ranges::any_of(leavesOf(expr, point.types()), [&](const Expr& leaf) {
    return leaf.is(Op::Internal) && std::ranges::none_of(guard.routes.list(), [&](std::size_t at) {
             return point[at].trace.stepGiving(leaf) != nullptr;
           });
  });
}

/// Minor cases are worth their lines only as part of a full account of an output.
void pruneIfIncomplete(const IndexSet& routes, const IndexSet& minor, std::span<Claim> claims) {
  IndexSet explained;
  bool anyChange = false;
  for (const Claim& claim : claims) {
    if (!claim.isShown()) continue;
    anyChange = anyChange || !isUnchanged(claim.holds);
    if (!claim.holds.contains(Op::Internal) && !(claim.when && claim.when->contains(Op::Internal)))
      explained |= claim.routes;
  }
  if (routes.within(explained)) return;
  for (std::size_t at = 0; at < claims.size(); ++at) {
    const bool isAside = !anyChange && claims[at].samples < kSpareSamples;
    if (minor.contains(at) || isAside)
      claims[at].suppress(Suppression::Idle,
                          "a minor case of an output that is not fully explained");
  }
}

IndexSet routesBehindNull(ObservedPoint& point, const Expr& output) {
  IndexSet routes;
  for (const std::size_t index : point.finished().list())
    if (point[index].trace.output(output) == nullptr && isBehindNull(point[index], output))
      routes.insert(index);
  return routes;
}

bool wasEverChanged(ObservedPoint& point, const Expr& output) {
  return std::ranges::any_of(point.finished().list(), [&](std::size_t index) {
    const logic::Output* own = point[index].trace.output(output);
    return own != nullptr &&
           (own->written ||
            !point[index].seen().wereEqual(output, model::old(output)).value_or(false));
  });
}

void suppressIfInternal(ObservedPoint& point, const Expr& output, const Cluster& cluster,
                        const Guard& guard, Claim& claim) {
  if (isUnchanged(claim.holds) && guard.vocabulary == Vocabulary::Internal)
    claim.suppress(Suppression::Idle, "says only where nothing happens, by internal values");
  if (isRemote(output) && cluster.basis == Basis::Fit && cluster.holds[1].is(Op::Integer) &&
      cluster.holds[1].value() != 0)
    claim.suppress(Suppression::Idle, "it is about the insides of a member");
  if (merelyNames(point, cluster) || output.contains(Op::Internal) ||
      (guard.when && readsMemoryAgain(point, guard, *guard.when)))
    claim.suppress(Suppression::Idle, "it speaks only of values from inside");
}

} // namespace

std::vector<Expr> outputsOf(const ObservedPoint& point) {
  std::vector<Expr> outputs;
  std::unordered_set<Expr> known;
  for (const std::size_t index : point.finished().list())
    for (const logic::Output& output : point[index].trace.outputs)
      if (known.insert(output.place).second) outputs.push_back(output.place);
  std::ranges::stable_partition(outputs, [](const Expr& e) { return e == model::returned(); });
  return outputs;
}

bool isRemote(const Expr& place) { return place.is(Op::Member) && place[0].is(Op::Member); }

bool isBehindNull(const Route& route, const Expr& leaf) {
  if (route.variant->summary->point->imported) return true;
  const bool through = leaf.is(Op::Deref) || leaf.is(Op::Index) || leaf.isCall("strlen");
  if (const auto pointer = through ? route.seen().find(leaf[0]) : std::nullopt;
      pointer && route.seen().facts().columns[*pointer].max == 0)
    return true;
  if (through && leaf[0] != model::returned() && !leaf.contains(Op::Internal)) {
    // The pointer may be null on some of the rows only, but then its fields form a group apart.
    const model::Point& point = *route.variant->summary->point;
    const auto columns = std::span(point.columns).first(point.fixedColumns);
    if (std::ranges::any_of(columns, [&](const model::Column& column) {
          return column.time == model::Column::Time::Entry && column.meaning.contains(leaf) &&
                 model::isAbsent(column, route.group->key);
        }))
      return true;
  }
  return !leaf.operands().empty() && isBehindNull(route, leaf[0]);
}

std::vector<Claim> casesOf(ObservedPoint& point, GuardFinder& guards, const Expr& output,
                           bool mayUseReturned) {
  std::vector<Cluster> clusters = clusterByValue(point, valuesOf(point, output));
  absorbSpecialCases(point, clusters);
  const IndexSet unchecked = routesBehindNull(point, output);
  const bool everChanged = wasEverChanged(point, output);

  const UnseenRisks risks(point, output);
  std::vector<Claim> claims;
  IndexSet fragments;
  IndexSet withNan;
  for (const Cluster& cluster : clusters) {
    const IndexSet risky = risks.of(cluster.holds, cluster.routes);
    const GuardRequest request{.wanted = cluster.routes,
                               .against = point.finished() - cluster.routes - unchecked,
                               .avoided = isUnchanged(cluster.holds) ? risky : risky | unchecked,
                               .harmless = risks.replayed() - risky,
                               .mayUseReturned = mayUseReturned && output != model::returned() &&
                                                 !point.isLoop()};
    for (const Guard& guard : guards.find(request)) {
      Claim& claim = claims.emplace_back(claimFor(point, output, cluster, guard));
      if (cluster.mayBeNan) withNan.insert(claims.size() - 1);
      if (isUnchanged(claim.holds) && !everChanged) {
        claim.suppress(Suppression::Idle, "nothing here ever changed it");
        claim.isReadOffCode = false;
      }
      suppressIfInternal(point, output, cluster, guard, claim);
      if (guard.vocabulary == Vocabulary::Entry && guard.conditions > kConditionsOfAShortGuard &&
          3 * claim.samples < point.count(cluster.routes))
        fragments.insert(claims.size() - 1);
      if (guard.conditions > 1 && isUnchanged(claim.holds)) fragments.insert(claims.size() - 1);
    }
  }
  pruneIfIncomplete(point.finished() - unchecked, fragments, claims);
  for (const std::size_t at : withNan.list()) claims[at].holds = orNan(claims[at].holds);
  return claims;
}

} // namespace tacit::infer
