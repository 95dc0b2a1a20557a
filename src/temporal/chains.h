#pragma once

#include "temporal/judge.h"

namespace tacit::temporal {

/// The chains that grow from those of `rules` that alternate exactly and are not obvious.
std::vector<Chain> chainsOf(const Summary& summary, const Judge& judge,
                            std::span<const Candidate> rules);

} // namespace tacit::temporal
