// The lines of an entry, ready to be checked at one point of one build.
#pragma once

#include "spec/spec.h"

#include <string>
#include <vector>

namespace tacit::spec {

struct BoundLine {
  const Line* line = nullptr;
  /// In the point's own names, with enumerators as integers.
  model::Invariant invariant;
  /// A variable or `$name` that the point does not mention, as the line spells it. Usually empty.
  std::string unknownName;
  /// "; did you mean 'count'?", if a known name is near.
  std::string hint;
  /// Why the line may not be meant for this code, so that a violation may be a false alarm.
  std::string doubt;

  /// Why the unknown name leaves the line unchecked.
  std::string problem() const {
    return "nothing named '" + unknownName + "' is recorded here" + hint;
  }
};

/// The lines that are not rejected. For a type's entry, `view` is one of the point's, and its
/// object takes the place of `*this`.
std::vector<BoundLine> bind(const Spec& spec, const Entry& entry, const model::Point& point,
                            const model::TypeView* view = nullptr);

} // namespace tacit::spec
