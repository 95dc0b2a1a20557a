#pragma once

#include "localize/clues.h"

namespace tacit::localize {

/// What speaks against a line, in words.
std::vector<std::string> explain(const Findings& findings, LineId line);

} // namespace tacit::localize
