// PRECIS's traces. Each function has a line `name:`, a row that marks each column as an input,
// predicate or output (`i`, `p`, `o`), a row of names, and then a row for each call.
#pragma once

#include "import/csv_store.h"
#include "import/line_reader.h"

namespace tacit::import {

/// Says whether the last record was whole.
bool readCsv(LineReader& lines, CsvStore& store);

} // namespace tacit::import
