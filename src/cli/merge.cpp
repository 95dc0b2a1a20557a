#include "base/text.h"
#include "cli/commands.h"
#include "cli/inference.h"
#include "cli/output.h"
#include "cli/run_accounts.h"
#include "profile/profile.h"

namespace tacit::cli {
namespace {

class Merge final : public Command {
public:
  Options options() override {
    return {
        {"DIR", &sources_, "", "The profiles to add to the one that --profile names", {}, true}};
  }

  int run() override {
    const std::vector<std::filesystem::path> sources(sources_.begin(), sources_.end());
    for (const std::filesystem::path& source : sources) warnOfLostRuns(source);
    const profile::Merged merged = profile::merge(sources, profileFolder);
    for (const std::string& notice : merged.notices) say(notice);
    const summary::Tally& tally = merged.tally;
    const std::string failing =
        tally.failedRuns == 0 ? "" : ", " + counted(tally.failedRuns, "failing run");
    say("merged " + counted(sources.size(), "profile") + ": " + profileFolder + " now holds " +
        counted(tally.passedRuns, "passing run") + failing + " and " + samplesText(tally.rows));
    return kSuccess;
  }

private:
  std::vector<std::string> sources_;
};

} // namespace

CommandPtr makeMerge() { return std::make_unique<Merge>(); }

} // namespace tacit::cli
