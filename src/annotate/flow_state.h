// What is known at one place in a body, in terms of the state at its start.
#pragma once

#include "annotate/footprint.h"

namespace tacit::annotate {

struct FlowState {
  /// Of the locals in registers, by slot.
  std::vector<model::Expr> values;
  /// The places that may no longer hold what they did at the start.
  std::set<model::Expr> written;
  /// The conditions under which control gets here. Some may be `Unknown`.
  std::vector<model::Expr> path;
  bool isReached = true;

  /// Where the two branches of a condition meet, which parted when the path had `depth` steps.
  void join(FlowState other, std::size_t depth);
  /// Allows for any number of runs of `code`.
  void widen(const Listing& listing, const Code& code);
  /// Narrows a local's range by `local op bound`.
  void narrow(const Code& local, model::Op op, const model::Expr& bound);
  /// The same, for a comparison of the integers in slots.
  void assume(const Listing& listing, const model::Expr& comparison);

  /// The place itself, if it still holds what it did at the start.
  model::Expr contentOf(const model::Expr& place) const;
  /// With `arguments` in its slots. A place stands for its content unless `isPlace`.
  model::Expr passed(const model::Expr& expr, std::span<const model::Expr> arguments,
                     bool isPlace = false) const;
};

inline bool isPointerLike(const SourceType* type) {
  return type != nullptr && type->target != nullptr;
}

} // namespace tacit::annotate
