#include "temporal/harness.h"

#include "base/files.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"

#include <filesystem>
#include <fmt/core.h>

namespace tacit::cli {
namespace {

class HarnessCommand final : public Command {
public:
  Options options() override {
    return {
        {"OPERATIONS", &list_, "", "A file with a C statement on each line", {}, true},
        {"--length", &bounds_.length, "N", "The longest sequence (default 3)"},
        {"--threads", &bounds_.threads, "N", "The most threads that share a sequence (default 1)"},
        {"--timeout", &bounds_.seconds, "SECONDS", "When a sequence counts as hung (default 10)"},
        {"-o,--output", &output_.file, "FILE", "Write here instead of to standard output"},
    };
  }

  int run() override {
    constexpr unsigned kLargestBound = 64;
    constexpr double kMostSequences = 1e8;
    for (const auto& [name, bound] :
         {std::pair("--length", bounds_.length), std::pair("--threads", bounds_.threads)})
      if (bound == 0 || bound > kLargestBound)
        throw Error(fmt::format("{} must be from 1 to {}", name, kLargestBound));
    if (std::error_code error; std::filesystem::equivalent(output_.file, list_, error))
      throw Error("-o would write the harness over the list of operations; give another file");

    const temporal::Operations operations = temporal::parseOperations(readTextFile(list_), list_);
    output_.write(harnessOf(operations, bounds_));
    const double sequences = sequencesWithin(bounds_, operations.steps.size());
    if (sequences > kMostSequences)
      warn(fmt::format("unless guards rule most out, the harness has {:.1e} sequences to run; "
                       "lower --length or --threads",
                       sequences));
    else
      say(fmt::format("the harness runs up to {} of {}; build it with tacit-cc -pthread",
                      counted(static_cast<std::uint64_t>(sequences), "sequence"),
                      counted(operations.steps.size(), "operation")));
    return kSuccess;
  }

private:
  std::string list_;
  temporal::Bounds bounds_;
  Output output_;
};

} // namespace

CommandPtr makeHarness() { return std::make_unique<HarnessCommand>(); }

} // namespace tacit::cli
