// The clauses on memory that a proof needs and that no run can show: they come from the code.
#pragma once

#include "annotate/acsl_terms.h"
#include "annotate/duties.h"
#include "annotate/footprints.h"

namespace tacit::annotate {

/// Each clause is without its final semicolon.
struct MemoryClauses {
  std::vector<std::string> clauses;
  /// Why there is no `assigns` among them, or empty.
  std::string obstacle;
};

/// Preconditions named `valid` and `apart`, then `assigns`.
MemoryClauses functionMemory(const AcslScope& scope, std::span<const Duty> duties,
                             Footprints& footprints);

/// Invariants named `moves`, then `loop assigns`.
MemoryClauses loopMemory(const AcslScope& scope, const Loop& loop, Footprints& footprints);

// The rest is shared by the files that write those clauses.

/// The accesses have names, not slots.
std::vector<std::string> validityClauses(const AcslScope& scope, std::span<const Duty> duties,
                                         std::span<const Access> accesses);

/// For a precondition. One that is empty or cannot be written is only one assumption less.
void addIfPossible(std::vector<std::string>& clauses, const std::function<std::string()>& write);

/// Visits every part of the guard and the claim, with each `old` taken off.
void forEachPartOf(const Duty& duty, const std::function<void(const model::Expr&)>& visit);

/// With names for the slots, of which only those in scope at `offset` may occur. Throws `Obstacle`.
model::Expr withNames(const model::Expr& expr, const Listing& listing, std::size_t offset);

/// What `assigns` lists for these places. Throws `Obstacle`.
std::string assignedList(const AcslScope& scope, std::span<const model::Expr> places);

/// Whether a line says outright that the function is never given a null `pointer`.
bool isNeverNull(const model::Expr& pointer, std::span<const Duty> duties);

} // namespace tacit::annotate
