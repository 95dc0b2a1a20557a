// What every way of ranking starts from.
#pragma once

#include "localize/source_text.h"
#include "localize/spectrum.h"

namespace tacit::localize {

struct Scene {
  /// `evidence` must outlive this.
  Scene(const Evidence& evidence, const Scope& scope)
      : evidence(evidence), program(evidence.program), spectrum(evidence, scope) {}

  Location locate(const model::SiteFunction& function, std::uint32_t line) const;
  Location locateLine(LineId line) const;
  Location locateSite(SiteId site) const;
  Step stepAt(SiteId site) const;
  /// Empty if the file is gone or has changed.
  std::string_view sourceOf(SiteId site) const;
  /// Whether any of its steps is in code that is left out.
  bool touchesTests(NodeId path) const;

  const Evidence& evidence;
  const Program& program;
  Spectrum spectrum;
  /// A cache.
  mutable SourceText sources;
};

} // namespace tacit::localize
