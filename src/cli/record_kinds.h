// The value of `--record`.
#pragma once

#include <string_view>

namespace tacit::cli {

struct RecordKinds {
  bool values = false;
  bool order = false;
  bool paths = false;
};

/// Reads `all`, or names with commas between them. Throws `Error` on any other word.
RecordKinds parseRecordKinds(std::string_view list);

} // namespace tacit::cli
