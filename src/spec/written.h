// What a person may write in a line, and `tacit save` never does.
#pragma once

#include "spec/spec.h"

namespace tacit::spec {

/// Gives a value to the limits of <limits.h> and <stdint.h>, such as `INT_MAX`.
Line withStandardLimits(const Line& line);

/// Throws `SyntaxError` for a claim that parses, but cannot mean what its author did. The offset is
/// into the line's source.
void refuseSlips(const Line& line, model::Contract::Kind kind);

} // namespace tacit::spec
