// What each clue of `localize/clues.cpp` weighs, in the form that `make bench ONLY=weights` fits.
// A clue that is not listed weighs nothing.
#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace tacit::localize {

inline constexpr auto kWeights = std::to_array<std::pair<std::string_view, double>>({
    {"ochiai", 0.30},
    {"in every failure", 1.00},
    {"share of failures", 0.40},
    {"shortfall", 0.57},
    {"rank", 0.23},
    {"own shortfall", 0.30},
    {"own rank", 0.45},
    {"boundary", 1.10},
    {"path from", 0.50},
    {"screeners", 0.10},
    {"feeds the best", 0.20},
    {"at a rise", 0.50},
    {"before a rise", 0.27},
    {"recent at a rise", 0.28},
    {"below a rise", 0.70},
    {"not above a rise", 0.85},
    {"guards a rise", 0.75},
    {"slice of a rise", 0.25},
    {"not above a novelty", 0.60},
    {"little new before", 0.40},
    {"much new after", 0.37},
    {"little remains", 0.30},
    {"at the end", 0.27},
    {"near the end", 1.00},
    {"cuts off", 1.10},
    {"work", 0.56},
    {"broken in function", 0.30},
    {"broken by name", 0.30},
});

} // namespace tacit::localize
