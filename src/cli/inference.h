// From a profile to the contracts that a command works on.
#pragma once

#include "profile/profile.h"
#include "report/contracts.h"

#include <span>
#include <string>

namespace tacit::cli {

/// Of the points that `names` select, or of all. Throws `Error` for a name that means none.
report::Findings findingsOf(const profile::Profile& profile, std::span<const std::string> names,
                            bool keepSuppressed, bool withDetails = false);

} // namespace tacit::cli
