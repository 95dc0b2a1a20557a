#pragma once

#include "collect/run.h"

namespace tacit::collect {

/// Sets the outcome, status and reason from `waitpid`'s status and the result's output, as CTest
/// would.
void judge(const PassRule& rule, int waitStatus, RunResult& result);

/// Whether `text` has a match for a regular expression in CMake's dialect.
bool matches(const std::string& pattern, const std::string& text);

} // namespace tacit::collect
