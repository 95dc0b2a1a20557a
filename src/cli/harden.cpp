#include "inject/harden.h"

#include "base/files.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/rig_setup.h"
#include "spec/text.h"

namespace tacit::cli {
namespace {

class Harden final : public Command {
public:
  Options options() override {
    return setup_.addTo(
        {{"--spec", &specPath_, "FILE",
          "The spec to start from (default tacit.spec, if it exists)"},
         {"-o,--output", &outputPath_, "FILE", "Where to write it (default hardened.spec)"}});
  }

  int run() override {
    const std::string path = specPath_.empty() ? "tacit.spec" : specPath_;
    std::error_code ignored;
    const bool hasSpec = !specPath_.empty() || std::filesystem::exists(path, ignored);
    const spec::Spec saved = hasSpec ? spec::readSpecWithDetails(path) : spec::Spec{};
    return setup_.run(profileFolder, "nothing was written", [&](inject::Rig& rig) {
      const inject::Hardened hardened = inject::harden(rig, saved);
      Output{.file = outputPath_}.write(spec::specText(hardened.spec));
      for (const spec::Source& line : hardened.brokenByHand)
        say(spec::mistakeAt(saved, line, {}, "warning: a run without a fault breaks this line"));
      say("wrote " + outputPath_ + " with " + counted(hardened.steadyNames, "steady name") +
          "; left out " + counted(hardened.unsteadyNames, "name") + " and rejected " +
          counted(hardened.rejectedLines, "line") + " that fired without a fault");
      return kSuccess;
    });
  }

private:
  RigSetup setup_;
  std::string specPath_;
  std::string outputPath_ = "hardened.spec";
};

} // namespace

CommandPtr makeHarden() { return std::make_unique<Harden>(); }

} // namespace tacit::cli
