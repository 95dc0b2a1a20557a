// The test of confidence. Samples count only if they are distinct.
#pragma once

#include <cstddef>

namespace tacit::infer {

/// Nothing is said of a point that ran less often, such as `main` or a test's own function.
inline constexpr std::size_t kFewestSamples = 4;

/// A claim that is true of a random sample half the time, such as an order or a constant flag,
/// survives this many by chance less than once in a hundred.
inline constexpr std::size_t kSpareSamples = 7;

/// A linear equality needs this many samples beyond those that fix its coefficients.
inline constexpr std::size_t kSpareSamplesForFit = 4;

/// Fewer do for an output that is a plain sum of its inputs, which chance seldom gives.
inline constexpr std::size_t kSpareSamplesForSum = 2;

/// A claim about the values that callers happen to pass needs this many, and as many calls again.
inline constexpr std::size_t kSamplesForHabit = 16;

} // namespace tacit::infer
