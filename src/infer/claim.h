#pragma once

#include "infer/index_set.h"
#include "model/contract.h"

namespace tacit::infer {

/// An invariant on its way to a contract. An `ensures` or `step` is in timed form, guard included.
struct Claim : model::Invariant {
  /// The routes that support it.
  IndexSet routes;
  /// Further routes on which it holds, and on which its guard may.
  IndexSet reach;
  /// The output whose exact value it gives, if it does.
  std::optional<model::Expr> determines;
  /// Whether the paths that support it compute that value, so that it was not merely fitted.
  bool isReadOffCode = false;
  /// Quantified or nonlinear, and so beyond the solver.
  bool isCompound = false;

  bool isShown() const { return suppression == model::Suppression::None; }
  bool isAboutExit() const { return role == model::Role::Ensures || role == model::Role::Step; }

  /// The first reason given stands.
  void suppress(model::Suppression why, std::string explanation) {
    if (!isShown()) return;
    suppression = why;
    reason = std::move(explanation);
  }
};

} // namespace tacit::infer
