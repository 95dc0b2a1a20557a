// Which functions get probes.
#pragma once

#include "instrument/subject.h"

namespace tacit::instrument {

/// Whether the user wrote the function and has not asked to leave it out.
bool isWanted(const Function& function, const ModuleFacts& module);

/// Why probes cannot go in the function at all, if so.
std::optional<std::string> obstacleIn(const Function& function);

} // namespace tacit::instrument
