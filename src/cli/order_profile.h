// The order of events in a profile.
#pragma once

#include "profile/part.h"
#include "spec/spec.h"
#include "temporal/rules.h"
#include "temporal/summary.h"

#include <optional>

namespace tacit::cli {

profile::Part orderPart(temporal::Summary summary, std::uint64_t build);

/// Empty if the profile has no events. Throws `Error` if there is no profile, or it is damaged.
temporal::Summary eventsIn(const std::string& profileFolder);

/// Those that `tacit save` writes.
std::vector<spec::RuleLine> ruleLinesOf(const temporal::Summary& events);

/// Nothing if the profile has no events.
std::optional<temporal::Rules> rulesIn(const std::string& profileFolder,
                                       const temporal::Query& query = {});

/// What to say when it has none.
std::string whyNoEvents(const std::string& profileFolder);

} // namespace tacit::cli
