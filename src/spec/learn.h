// From contracts to a spec, and from an old spec to the next.
#pragma once

#include "spec/spec.h"

#include <span>
#include <string>
#include <vector>

namespace tacit::spec {

struct Learned {
  Spec spec;
  /// What could not be put in a spec, for the user.
  std::vector<std::string> warnings;
};

/// An entry for each contract, even an empty one, with the invariants that are not suppressed.
/// Files under `folder`, which is where the spec will be, are named relative to it.
Learned specOf(std::span<const model::Contract> contracts, const std::string& folder);

/// The lines of `learned`, with all that people have added to, edited in or rejected from `saved`,
/// their comments, and the renames that are still needed. An entry with nothing in it is dropped,
/// unless it tells a namesake apart.
Spec updated(const Spec& saved, Spec learned);

} // namespace tacit::spec
