// What each clue of `localize/clues.cpp` weighs, in the form that `make bench ONLY=weights` fits.
// A clue that is not listed weighs nothing.
#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace tacit::localize {

inline constexpr auto kWeights = std::to_array<std::pair<std::string_view, double>>({
    {"ochiai", 0.51},
    {"in every failure", 1.04},
    {"share of failures", 0.44},
    {"shortfall", 0.55},
    {"rank", 0.21},
    {"own shortfall", 0.34},
    {"own rank", 0.45},
    {"boundary", 1.14},
    {"path from", 0.53},
    {"screeners", 0.10},
    {"feeds the best", 0.17},
    {"at a rise", 0.33},
    {"before a rise", 0.21},
    {"recent at a rise", 0.26},
    {"below a rise", 0.70},
    {"not above a rise", 0.81},
    {"guards a rise", 0.68},
    {"slice of a rise", 0.25},
    {"not above a novelty", 0.56},
    {"little new before", 0.33},
    {"much new after", 0.42},
    {"little remains", 0.28},
    {"at the end", 0.31},
    {"near the end", 0.92},
    {"cuts off", 1.06},
    {"work", 0.57},
    {"broken in function", 0.12},
    {"broken by name", 0.23},
});

} // namespace tacit::localize
