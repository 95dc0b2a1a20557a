// Finds the exits, loops and calls of a function.
#pragma once

#include "annotate/type_table.h"

namespace tacit::annotate {

/// `text` is that of the file that defines the function, or empty if only the calls matter.
Body readBody(CXCursor function, std::string_view text, TypeTable& types);

} // namespace tacit::annotate
