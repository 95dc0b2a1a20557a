#pragma once

#include "collect/descriptor.h"

#include <cstddef>

namespace tacit::collect {

/// Maps `bytes` of sparse, zeroed memory that a run can map too, through `file`, and cannot resize.
/// Throws `Error` if a limit is in the way.
void* mapSealedMemory(const char* name, std::size_t bytes, Descriptor& file);

} // namespace tacit::collect
