#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "export/precis.h"
#include "profile/profile.h"

#include <fmt/core.h>

namespace tacit::cli {
namespace {

class ExportCommand final : public Command {
public:
  Options options() override {
    return {
        {"--as", &kind_, "KIND", "The tool to write for", {"precis"}, true},
        {"-o,--output", &output_.file, "PATH", "Write here instead of to standard output"},
    };
  }

  int run() override {
    const exporting::PrecisFile file =
        exporting::precisFile(profile::load(profileFolder).summaries);
    if (file.written == 0) {
      throw Error("no output is known to be a linear function of its inputs, so there is nothing "
                  "to export; learn from more varied runs");
    }
    output_.write(file.text);
    say(fmt::format("exported {} of {}", counted(file.written, "invariant"),
                    counted(file.functions, "function")));
    if (file.omitted != 0) {
      say(fmt::format("left out {} in which an output is not linear or has too few samples",
                      counted(file.omitted, "case")));
    }
    return kSuccess;
  }

private:
  std::string kind_;
  Output output_;
};

} // namespace

CommandPtr makeExport() { return std::make_unique<ExportCommand>(); }

} // namespace tacit::cli
