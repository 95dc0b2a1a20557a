// Which of a spec's lines belong to which function of the source.
#pragma once

#include "annotate/annotate.h"
#include "annotate/outline.h"

namespace tacit::annotate {

/// A line, in the function's own names.
struct Duty {
  /// A type's invariant comes as `Requires` and as `Ensures`.
  model::Role role = model::Role::Ensures;
  std::optional<model::Expr> when;
  model::Expr holds;
  /// Of a loop, from 1.
  std::uint32_t ordinal = 0;
  /// As the spec has them.
  std::string title;
  std::string claim;
  bool isLearned = false;
  spec::Source source;
};

struct Duties {
  /// One list for each of the outline's functions.
  std::vector<std::vector<Duty>> byFunction;
  /// The lines that are meant for this file, but for nothing that it has.
  std::vector<Omission> homeless;
};

Duties dutiesOf(const spec::Spec& spec, const Outline& outline);

} // namespace tacit::annotate
