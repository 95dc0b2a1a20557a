// Makes a spec into detectors of flipped bits.
#pragma once

#include "inject/rig.h"
#include "model/site_map.h"
#include "spec/spec.h"

namespace tacit::inject {

struct Hardened {
  spec::Spec spec;
  std::size_t steadyNames = 0;
  /// What the fault-free runs broke.
  std::size_t unsteadyNames = 0;
  std::size_t rejectedLines = 0;
  /// Broken too, but a person wrote them. They are kept.
  std::vector<spec::Source> brokenByHand;
};

/// What `--tacit-harden` adds to the spec in that program, as lines.
spec::Hardening impliedHardening(const spec::Spec& spec, const model::SiteMap& map);

/// Gives `spec` a `redundant` line and new `steady` lines, less whatever fires without a fault.
/// A learned line stays only if it applies in about `leastRuns` of the runs.
Hardened harden(Rig& rig, spec::Spec spec, std::uint64_t leastRuns);

} // namespace tacit::inject
