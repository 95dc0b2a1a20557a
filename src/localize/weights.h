// What each clue of `localize/clues.cpp` weighs, in the form that `make bench ONLY=weights` fits.
// A clue that is not listed weighs nothing.
#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace tacit::localize {

inline constexpr auto kWeights = std::to_array<std::pair<std::string_view, double>>({
    {"ochiai", 0.26},
    {"in every failure", 1.35},
    {"share of failures", 0.64},
    {"gain", 0.95},
    {"shortfall", 0.96},
    {"rank", 0.04},
    {"own gain", 0.45},
    {"own shortfall", 0.27},
    {"own rank", 0.31},
    {"boundary", 1.09},
    {"path from", 0.39},
    {"path through", 0.34},
    {"screeners", 0.40},
    {"sharp at", 0.18},
    {"sharp before", 0.24},
    {"sharp above", 0.09},
    {"sharp below", 0.47},
    {"sharp feeds", 0.47},
    {"sharp earlier", 0.11},
    {"broad at", 0.19},
    {"broad before", 0.20},
    {"broad below", 0.58},
    {"broad feeds", 0.44},
    {"novel at", 0.36},
    {"novel before", 0.38},
    {"novel below", 0.52},
    {"novel feeds", 0.38},
    {"novel earlier", 0.26},
    {"at the end", 0.77},
    {"near the end", 0.48},
    {"broken in function", 0.44},
    {"broken by name", 0.12},
    {"arithmetic", 0.97},
    {"conditions", 0.76},
    {"constants", 0.43},
    {"calls", 0.69},
});

} // namespace tacit::localize
