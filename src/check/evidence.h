#pragma once

#include "check/route.h"

namespace tacit::check {

/// The values that make `obligation` false on a row. `values` is the row after its key.
Evidence evidenceOf(const model::Point& point, const RouteKey& key, const Obligation& obligation,
                    std::span<const model::Word> values);

} // namespace tacit::check
