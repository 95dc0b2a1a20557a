// Ends the processes that a run leaves behind, even those that have left its process group.
#pragma once

#include <string>

namespace tacit::inject {

/// From now on, a process that loses its parent becomes a child of this one's main thread. So that
/// thread must start none of its own.
void adoptOrphans();

/// Spares those of another station, whose environment sets the variable of `controlSetting` to
/// something else.
void endOrphans(const std::string& controlSetting);

} // namespace tacit::inject
