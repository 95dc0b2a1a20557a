#include "cli/record_kinds.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>

namespace tacit::cli {

RecordKinds parseRecordKinds(std::string_view list) {
  const std::vector<std::string> known = {"values", "order", "paths", "all"};
  RecordKinds kinds;
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    const std::string_view word = trimmed(list.substr(start, end - start));
    if (std::ranges::find(known, word) == known.end())
      throw Error("--record cannot be '" + harmless(word) + "'" +
                  suggestion(word, known, "; choose among values, order and paths, or all"));
    kinds.values |= word == "values" || word == "all";
    kinds.order |= word == "order" || word == "all";
    kinds.paths |= word == "paths" || word == "all";
    start = end + 1;
  }
  return kinds;
}

} // namespace tacit::cli
