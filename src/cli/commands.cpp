#include "cli/commands.h"

namespace tacit::cli {

const std::vector<CommandEntry>& commands() {
  static const std::vector<CommandEntry> table = {
      // Gather.

      // Read.

      // Hold code to the contracts.
  };
  return table;
}

} // namespace tacit::cli
