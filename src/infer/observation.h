#pragma once

#include "logic/linear.h"
#include "logic/value_set.h"
#include "summary/facts.h"

#include <memory>
#include <unordered_map>

namespace tacit::infer {

using Position = std::uint32_t;

/// Facts together with what their columns mean, so that they can be asked about expressions.
class Observation {
public:
  /// `facts` must outlive this. A column whose meaning is `Unknown` is never used.
  Observation(std::vector<model::Expr> meanings, const summary::Facts& facts);
  /// The rows of all `parts`, each of which has all of `leaves`.
  static Observation join(std::span<const Observation* const> parts,
                          std::vector<model::Expr> leaves);

  const summary::Facts& facts() const { return *facts_; }
  std::uint64_t count() const { return facts_->count; }
  std::span<const model::Expr> meanings() const { return meanings_; }
  std::optional<Position> find(const model::Expr& leaf) const;
  bool has(const model::Expr& leaf) const { return positions_.contains(leaf); }
  logic::TypeOf types() const;

  /// Bounds on an integer expression over all the rows.
  std::optional<logic::Interval> rangeOf(const model::Expr& expr) const;
  /// Every value that a leaf took, and for an integer with many values those between them.
  logic::ValueSet valuesAt(Position position) const;
  /// Whether the two were equal on every row. Nothing if that is not a linear question.
  std::optional<bool> wereEqual(const model::Expr& left, const model::Expr& right) const;
  /// The index of a sample row on which `claim` is false.
  std::optional<std::size_t> counterexample(const model::Expr& claim) const;
  /// A column's value in a sample row, as a literal.
  model::Expr sampleValue(std::size_t row, Position position) const;

  /// At least how many different combinations of values these columns took.
  std::size_t variety(std::span<const Position> positions) const;
  std::size_t variety() const;

private:
  std::optional<logic::Interval> rangeOfFactor(const model::Expr& factor) const;
  std::optional<logic::Interval> rangeOfPair(const logic::Linear& sum) const;

  std::vector<model::Expr> meanings_;
  std::unordered_map<model::Expr, Position> positions_;
  std::shared_ptr<const summary::Facts> facts_;
};

/// Whether `expr` is free of the operations on bits that make the solver slow.
bool isEasyToSolve(const model::Expr& expr, const logic::TypeOf& types);

/// The largest parts of `expr` that are recorded values, each once.
std::vector<model::Expr> leavesOf(const model::Expr& expr, const logic::TypeOf& types);

} // namespace tacit::infer
