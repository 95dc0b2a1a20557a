#include "inject/harden.h"

#include "base/files.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/rig_setup.h"
#include "spec/text.h"

namespace tacit::cli {
namespace {

std::size_t learnedLinesIn(const spec::Spec& spec) {
  std::size_t count = 0;
  for (const spec::Entry& entry : spec.entries)
    for (const spec::Line& line : entry.lines)
      count += line.origin == spec::Line::Origin::Learned && !line.isDetail ? 1 : 0;
  return count;
}

class Harden final : public Command {
public:
  Options options() override {
    return setup_.addTo(
        {{"--spec", &specPath_, "FILE",
          "The spec to start from (default tacit.spec, if it exists)"},
         {"--support", &support_, "RUNS",
          "Keep the learned lines that this many runs test (default 300)"},
         {"-o,--output", &outputPath_, "FILE", "Where to write it (default hardened.spec)"}});
  }

  int run() override {
    const std::string path = specPath_.empty() ? "tacit.spec" : specPath_;
    std::error_code ignored;
    const bool hasSpec = !specPath_.empty() || std::filesystem::exists(path, ignored);
    if (hasSpec && support_ != 0 && std::filesystem::equivalent(path, outputPath_, ignored) &&
        !spec::readSpec(path).hardening.redundant)
      throw Error("-o would drop learned lines from " + path +
                  "; give another file, or --support 0");
    const spec::Spec saved = hasSpec ? spec::readSpecWithDetails(path) : spec::Spec{};
    return setup_.run(profileFolder, "nothing was written", [&](inject::Rig& rig) {
      const inject::Hardened hardened = inject::harden(rig, saved, support_);
      Output{.file = outputPath_}.write(spec::specText(hardened.spec));
      for (const spec::Source& line : hardened.brokenByHand)
        say(spec::mistakeAt(saved, line, {}, "warning: a run without a fault breaks this line"));
      say("wrote " + outputPath_ + " with " + counted(hardened.steadyNames, "steady name") +
          "; left out " + counted(hardened.unsteadyNames, "name") + " and rejected " +
          counted(hardened.rejectedLines, "line") + " that fired without a fault");
      if (const std::size_t learned = learnedLinesIn(saved); learned != 0)
        say("kept " + withCommas(learnedLinesIn(hardened.spec)) + " of " +
            counted(learned, "learned line") + ": those that hold in " + counted(support_, "run") +
            ", as --support asks");
      if (learnedLinesIn(saved) != 0 && rig.runs().size() < support_)
        warn("no learned line can have that support in " + counted(rig.runs().size(), "run") +
             "; give more runs with --each or --ctest, or keep the lines with --support 0");
      return kSuccess;
    });
  }

private:
  RigSetup setup_;
  /// A line that holds in so many fails in under 1% of runs, at 95% confidence.
  std::uint64_t support_ = 300;
  std::string specPath_;
  std::string outputPath_ = "hardened.spec";
};

} // namespace

CommandPtr makeHarden() { return std::make_unique<Harden>(); }

} // namespace tacit::cli
