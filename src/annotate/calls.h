#pragma once

#include "annotate/type_table.h"

namespace tacit::annotate {

/// For a call or a `delete`. Nothing if it cannot free memory.
std::optional<Call> readCall(CXCursor expression, TypeTable& types);

/// Without its parentheses and casts.
CXCursor bare(CXCursor expression);

} // namespace tacit::annotate
