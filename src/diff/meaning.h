// What two versions of one entry say, as formulas over the same variables.
#pragma once

#include "diff/diff.h"
#include "logic/solver.h"

#include <set>

namespace tacit::diff {

class Meaning {
public:
  /// Both are in the same names.
  Meaning(const spec::Entry& before, const spec::Entry& after, logic::Solver& solver);

  std::vector<Difference> lost() { return notImplied(before_, after_); }
  std::vector<Difference> gained() { return notImplied(after_, before_); }

private:
  void guessTypes(const model::Expr& expr);
  model::Expr spelled(const model::Expr& variable, const model::Expr& value) const;
  std::optional<model::Type> typeOf(const model::Expr& value) const;
  /// Whether it is the same before and after the call, or exists only afterwards.
  bool isTimeless(const model::Expr& place, model::Role role) const;
  bool isInput(const model::Expr& variable, model::Role role) const;
  model::Expr onEntry(const model::Expr& expr, model::Role role) const;
  model::Expr formulaOf(const spec::Line& line, const spec::Entry& entry) const;
  std::vector<model::Expr> formulasOf(const spec::Entry& entry, model::Role role) const;
  std::vector<model::Expr> commonGround(model::Role role);

  std::vector<Difference> notImplied(const spec::Entry& claimant, const spec::Entry& other);
  std::optional<Example> exampleAgainst(const model::Expr& formula,
                                        std::vector<model::Expr> premises, model::Role role);

  const spec::Entry& before_;
  const spec::Entry& after_;
  logic::Solver& solver_;
  /// Values of no stated type that meet a float.
  std::set<model::Expr> floats_;
  /// Values that meet `NULL`.
  std::set<model::Expr> pointers_;
};

} // namespace tacit::diff
