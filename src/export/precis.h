// PRECIS's invariant file: for each output and predicate word, a linear function of the inputs.
#pragma once

#include "summary/point_summary.h"

#include <cstddef>
#include <string>

namespace tacit::exporting {

struct PrecisFile {
  std::string text;
  std::size_t functions = 0;
  /// Pairs of an output and a word, with and without a line in the file.
  std::size_t written = 0;
  std::size_t omitted = 0;
};

/// Functions come in order of file, line and name. One with no line to its name is left out.
PrecisFile precisFile(const summary::Summaries& summaries);

} // namespace tacit::exporting
