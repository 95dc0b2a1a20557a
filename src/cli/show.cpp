#include "cli/commands.h"
#include "cli/inference.h"
#include "cli/output.h"

namespace tacit::cli {
namespace {

class Show : public Command {
public:
  Options options() override {
    return output_.addTo({
        {"NAME", &names_, "", "A function, type, glob, file or file:line (default: all)"},
        {"--all", &all_, "", "Add the weak, implied and suppressed ones, with the reasons"},
    });
  }

  int run() override {
    warnOfLostRuns(profileFolder);
    const profile::Profile profile = profile::load(profileFolder);
    report::Findings findings = findingsOf(profile, names_, all_);
    if (const auto lack = whyNoValues(profile)) findings.notes.push_back(*lack);
    const auto detail = all_ || !names_.empty() ? report::Detail::Complete : report::Detail::Digest;
    output_.write(output_.isJson() ? report::contractsAsJson(findings)
                                   : report::contractsAsText(findings, detail, output_.style()));
    return kSuccess;
  }

private:
  std::vector<std::string> names_;
  bool all_ = false;
  Output output_;
};

} // namespace

CommandPtr makeShow() { return std::make_unique<Show>(); }

} // namespace tacit::cli
