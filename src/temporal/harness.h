// Bounded exhaustive testing: a program that runs every short sequence of a library's operations.
#pragma once

#include "temporal/operations.h"

namespace tacit::temporal {

/// The harness's own functions start with this, and give no events.
inline constexpr std::string_view kHarnessPrefix = "tacit_harness_";

struct Bounds {
  unsigned length = 3;
  unsigned threads = 1;
  /// For one sequence.
  unsigned seconds = 10;
};

/// Before any guard rules some out. Threads that differ only in their numbers count once.
double sequencesWithin(const Bounds& bounds, std::size_t operations);

/// Source that compiles as C and as C++.
std::string harnessOf(const Operations& operations, const Bounds& bounds);

} // namespace tacit::temporal
