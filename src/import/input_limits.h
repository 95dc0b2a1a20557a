// docs/importing.md states these.
#pragma once

#include <cstddef>

namespace tacit::import {

// Input beyond these is refused.
inline constexpr std::size_t kMaxLineBytes = std::size_t{64} << 20U;
inline constexpr std::size_t kMaxNameBytes = 4096;
inline constexpr std::size_t kMaxDeclaredVariables = 50'000;
inline constexpr std::size_t kMaxExits = 1024;
inline constexpr std::size_t kMaxCsvColumns = 1024;

// Beyond these, values are left out with a warning: a summary grows with the square of a point's
// columns, and is kept once for each set of absent values.
inline constexpr std::size_t kMaxRecordedVariables = 256;
inline constexpr std::size_t kMaxAbsencePatterns = 512;

} // namespace tacit::import
