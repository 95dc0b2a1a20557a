#include "cli/record_kinds.h"

#include "base/choices.h"

namespace tacit::cli {

RecordKinds parseRecordKinds(std::string_view list) {
  RecordKinds kinds;
  for (const std::string& word :
       chosenAmong("--record", list, {"values", "order", "paths", "all"})) {
    kinds.values |= word == "values" || word == "all";
    kinds.order |= word == "order" || word == "all";
    kinds.paths |= word == "paths" || word == "all";
  }
  return kinds;
}

} // namespace tacit::cli
