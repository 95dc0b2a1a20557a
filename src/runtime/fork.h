#pragma once

namespace tacit::runtime {

/// Arranges for a forked child to get slots of its own, and its own copy of the open frames.
void watchForks();

/// Only keeps `process.id` right in children.
void watchProcessId();

} // namespace tacit::runtime
