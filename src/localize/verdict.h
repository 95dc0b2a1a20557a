// The lines with which a program notices and reports its own failure: an assertion, or the check at
// the end of `main`. They predict the failure perfectly, and would hide every sign of its cause.
#pragma once

#include "localize/scene.h"

namespace tacit::localize {

enum class Verdict : std::uint8_t {
  None,
  /// It is in `main`, or has a condition that leads to such a report.
  Judges,
  /// Only failing runs reach it, and then abort or exit with a status other than 0.
  Reports,
};

/// By line.
std::vector<Verdict> findVerdicts(const Scene& scene);

} // namespace tacit::localize
