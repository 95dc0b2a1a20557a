#pragma once

#include "refine/result.h"

namespace tacit::refine {

inline constexpr std::string_view kTestFileStart = "// Inputs that `tacit refine` found for ";

/// A program, in the entry's language, that calls the entry on each of the inputs.
std::string testFileOf(const Result& result);

} // namespace tacit::refine
