// Describes a function and its loops as points.
#pragma once

#include "instrument/draft.h"

namespace tacit::instrument {

struct RecordedSpec;

/// The function's name, signature and position, which all its points share.
model::Point headingOf(const Subject& subject);

/// Inner points come first and the function last. Without a body there is only the function.
std::deque<Draft> describe(Subject& subject, const model::Point& heading, bool withBody,
                           const RecordedSpec* recorded = nullptr);

} // namespace tacit::instrument
