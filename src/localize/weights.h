// What each clue of `localize/clues.cpp` weighs.
#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace tacit::localize {

inline constexpr auto kWeights = std::to_array<std::pair<std::string_view, double>>({
    {"in every failure", 3},
    {"own rank", 0.5},
    {"rank", 0.5},
    {"sharp at", 1},
    {"sharp before", 1},
});

} // namespace tacit::localize
