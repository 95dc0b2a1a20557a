#include "infer/compound_claims.h"

#include "infer/polynomials.h"
#include "infer/sequence_types.h"
#include "model/path.h"

namespace tacit::infer {
namespace {

using model::Suppression;

template <typename Found>
Claim fromCompound(const Found& found, model::Role role, double rank) {
  Claim claim;
  claim.role = role;
  claim.holds = found.holds;
  claim.samples = found.samples;
  claim.rank = rank;
  claim.isCompound = true;
  if (!found.confident) claim.suppress(Suppression::TooFewSamples, "too few distinct samples");
  if (found.idle) claim.suppress(Suppression::Idle, "it speaks only of what does not change");
  return claim;
}

bool saysElementsStay(const model::Expr& claim) {
  if (!claim.isCall("forall") || !claim[3].is(model::Op::Eq)) return false;
  return logic::withoutOld(claim[3][0]) == logic::withoutOld(claim[3][1]);
}

bool saysElementsDiffer(const model::Expr& claim) {
  return claim.isCall("forall") && claim[3].is(model::Op::Ne) && !claim.contains(model::Op::Null) &&
         !claim.contains(model::returned());
}

/// Each build of a point is summarised alone, so a claim stands only if every one makes it.
void keepCommon(std::optional<std::vector<Claim>>& common, std::vector<Claim> next) {
  if (!common) {
    common = std::move(next);
    return;
  }
  std::erase_if(*common, [&](Claim& claim) {
    const auto same = std::ranges::find_if(next, [&](const Claim& other) {
      return other.role == claim.role && other.when == claim.when && other.holds == claim.holds;
    });
    if (same != next.end()) claim.samples += same->samples;
    return same == next.end();
  });
}

bool walksAlongUnread(const Route& route, const model::Sequence& sequence) {
  const model::Point& loop = *route.variant->summary->point;
  const auto cursor = route.seen().find(model::old(sequence.object));
  return sequence.kind != model::Sequence::Kind::Array &&
         model::isAbsent(loop.columns[sequence.length], route.group->key) && cursor &&
         route.seen().facts().columns[*cursor].max != 0 &&
         std::ranges::any_of(loop.columns, [&](const model::Column& column) {
           return column.time == model::Column::Time::Exit && column.meaning == sequence.object;
         });
}

} // namespace

void suppressIfPartlyRead(const ObservedPoint& point, std::span<Claim> claims) {
  if (!point.isLoop() || point.point().imported) return;
  for (const std::size_t index : point.observed().list()) {
    const model::Point& loop = *point[index].variant->summary->point;
    for (const model::Sequence& sequence : loop.sequences) {
      if (!walksAlongUnread(point[index], sequence)) continue;
      const model::Expr& length = loop.columns[sequence.length].meaning;
      for (Claim& claim : claims)
        if (!claim.isReadOffCode &&
            claim.holds.contains(claim.isCompound ? sequence.object : length))
          claim.suppress(Suppression::TooFewSamples, "some iterations did not read the sequence");
    }
  }
}

std::vector<Claim> sequenceClaims(const ObservedPoint& point, const IndexSet& routes,
                                  bool asEnsured) {
  std::optional<std::vector<Claim>> common;
  for (const Variant& variant : point.variants()) {
    std::vector<const summary::Group*> groups;
    for (const std::size_t index : routes.list())
      if (point[index].variant == &variant) groups.push_back(point[index].group);
    if (groups.empty()) continue;
    std::vector<Claim> claims;
    for (const SequenceClaim& found : inferSequences(*variant.summary, groups)) {
      claims.push_back(fromCompound(found, found.role, 8.5));
      if (asEnsured) claims.back().holds = found.ensured;
      if (!point.isLoop() && saysElementsStay(found.holds))
        claims.back().suppress(Suppression::Idle, "it says only that some elements stay");
      // A search knows it of the part that it has been through.
      if (routes == point.observed() && saysElementsDiffer(found.holds) &&
          (!point.isLoop() || found.holds[1] != model::integer(0)))
        claims.back().suppress(Suppression::TooFewSamples,
                               "elements seldom equal a given value by chance");
      claims.back().when = found.when;
      claims.back().routes = routes;
    }
    keepCommon(common, std::move(claims));
  }
  return common.value_or(std::vector<Claim>{});
}

std::vector<Claim> typeSequenceClaims(const TypeUses& uses) {
  std::vector<Claim> claims;
  for (const SequenceClaim& found : inferTypeSequences(uses))
    claims.push_back(fromCompound(found, model::Role::Invariant, 8.5));
  return claims;
}

std::vector<Claim> polynomialClaims(const ObservedPoint& point, std::vector<std::string>& notes) {
  const model::Role role = point.isLoop() ? model::Role::Invariant : model::Role::Ensures;
  std::optional<std::vector<Claim>> common;
  for (const Variant& variant : point.variants()) {
    const PolynomialClaims found = inferPolynomials(*variant.summary);
    notes.insert(notes.end(), found.notes.begin(), found.notes.end());
    std::vector<Claim> claims;
    for (const PolynomialClaim& polynomial : found.claims) {
      claims.push_back(fromCompound(polynomial, role, polynomial.degree > 1 ? 9.5 : 6.9));
      claims.back().isCompound = polynomial.degree > 1;
      // Unseen branches give the product of their cases, which is true but says little.
      if (!point.isLoop() && !polynomial.isSolved)
        claims.back().suppress(Suppression::Idle, "it gives the value of no output");
      claims.back().routes = point.finished();
    }
    keepCommon(common, std::move(claims));
  }
  return common.value_or(std::vector<Claim>{});
}

} // namespace tacit::infer
