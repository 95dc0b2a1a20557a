// From a profile to the contracts that a command works on.
#pragma once

#include "profile/profile.h"
#include "report/contracts.h"

#include <optional>
#include <span>
#include <string>

namespace tacit::cli {

/// Warns if a `learn` into the folder was killed with finished runs unsaved.
void warnOfLostRuns(const std::filesystem::path& folder);

/// What to say if runs passed but left no values, as with `--record order`.
std::optional<std::string> whyNoValues(const profile::Profile& profile);

/// Of the points that `names` select, or of all. Throws `Error` for a name that means none.
report::Findings findingsOf(const profile::Profile& profile, std::span<const std::string> names,
                            bool keepSuppressed, bool withDetails = false);

} // namespace tacit::cli
