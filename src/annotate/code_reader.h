#pragma once

#include "annotate/code.h"
#include "annotate/type_table.h"

namespace tacit::annotate {

/// For the definition of a C function, in the file that has `text`.
Listing readListing(CXCursor function, std::string_view text, TypeTable& types);

} // namespace tacit::annotate
