#include "base/files.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/kept_results.h"
#include "cli/output.h"
#include "cli/rig_setup.h"
#include "inject/campaign.h"
#include "inject/selection.h"
#include "report/injection.h"
#include "spec/hardening.h"
#include "spec/text.h"

namespace tacit::cli {
namespace {

constexpr std::uint64_t kNotGiven = UINT64_MAX;
constexpr std::uint64_t kMostFaults = 10'000'000;

bool isSameFile(const std::string& first, const std::string& second) {
  std::error_code ignored;
  return !first.empty() && (first == second || std::filesystem::equivalent(first, second, ignored));
}

class Inject final : public Command {
public:
  Options options() override {
    return setup_.addTo(output_.addTo(
        {{"--spec", &specPath_, "FILE",
          "The spec whose lines are the detectors (default tacit.spec)"},
         {"--faults", &faults_, "N", "How many bits to flip, each in a run of its own"},
         {"--seed", &seed_, "S", "Decides the faults (default 1)"},
         {"--replay", &replay_, "NUMBER", "Inject only this fault of the seed, and explain it"},
         {"--budget", &budget_, "FACTOR",
          "Choose the best detectors for this overhead, such as 1.3"},
         {"--select", &selectPath_, "FILE", "Write those that --budget chose as a spec"},
         {"--plain", &plain_, "", "Measure --tacit-enforce alone, without --tacit-harden"},
         {"--fresh", &fresh_, "", "Run again the faults that an earlier campaign finished"},
         {"--all", &all_, "", "List every function and detector, and in JSON every fault"}}));
  }

  int run() override {
    checkArguments();
    std::error_code ignored;
    inject::SpecFile file{.text = readFile(specPath_),
                          .path = std::filesystem::is_regular_file(specPath_, ignored) ? specPath_
                                                                                       : ""};
    spec::Spec saved = spec::parseSpec(file.text, specPath_);
    // A spec that has lines against flipped bits says for itself what to check.
    file.hardens = !plain_ && !saved.hardening.redundant && saved.hardening.steady.empty() &&
                   !spec::functionsOf(saved).empty();
    // They are never compiled in.
    for (spec::Entry& entry : saved.entries)
      std::erase_if(entry.lines, [](const spec::Line& line) { return line.isDetail; });
    return setup_.run(profileFolder, "the same command goes on from there", [&](inject::Rig& rig) {
      inject::Campaign campaign(rig, file, saved, seed_);
      replay_ != kNotGiven ? replay(campaign) : measure(campaign);
      return kSuccess;
    });
  }

private:
  void checkArguments() const {
    if (replay_ == 0) throw Error("faults are numbered from 1; give --replay one of those");
    if (replay_ == kNotGiven && faults_ == kNotGiven)
      throw Error("--faults is missing; say how many bits to flip, as in --faults 1000");
    if (faults_ != kNotGiven && (faults_ == 0 || faults_ > kMostFaults))
      throw Error("--faults must be from 1 to " + withCommas(kMostFaults));
    if (budget_ && !(*budget_ > 1 && *budget_ < 1e6))
      throw Error("--budget is a factor of the program's own time; give more than 1, such as 1.3");
    if (budget_ && replay_ != kNotGiven)
      throw Error("--budget needs a whole campaign; leave out --replay");
    if (!selectPath_.empty() && !budget_) throw Error("--select needs a --budget, such as 1.3");
    if (std::error_code error; !std::filesystem::exists(specPath_, error) && !error)
      throw Error("there is no spec '" + specPath_ +
                  "'; write one with 'tacit save' or 'tacit harden', or give --spec");
    if (isSameFile(output_.file, specPath_) || isSameFile(output_.file, selectPath_))
      throw Error("-o would write the report over a spec; give another file");
    if (isSameFile(selectPath_, specPath_))
      throw Error("--select would write a part of the spec over the whole; give another file");
  }

  void replay(inject::Campaign& campaign) const {
    const auto [fault, difference] = campaign.replay(replay_);
    output_.write(output_.isJson() ? report::faultAsJson(campaign.setting(), fault, difference)
                                   : report::faultAsText(campaign.setting(), fault, difference,
                                                         output_.style()));
  }

  void measure(inject::Campaign& campaign) const {
    inject::Result result = campaign.run(faults_, fresh_, [&](std::size_t done) {
      say("resuming: " + withCommas(done) + " of " + counted(faults_, "fault") + " already done");
    });
    if (budget_) result.selection = inject::select(result, *budget_);
    keepResult(profileFolder, "inject", report::injectionAsJson(result, /*all=*/false));
    output_.write(output_.isJson() ? report::injectionAsJson(result, all_)
                                   : report::injectionAsText(result, all_, output_.style()));
    if (!selectPath_.empty()) writeSelection(result, campaign.spec());
    say("injected " + counted(faults_, "fault") + " into " + counted(result.runs.size(), "run") +
        " with seed " + std::to_string(seed_));
  }

  void writeSelection(const inject::Result& result, const spec::Spec& saved) const {
    std::set<std::string> ids;
    for (const std::uint32_t index : result.selection->detectors)
      ids.insert(result.detectors[index].id);
    spec::Spec subset = inject::subsetOf(saved, ids);
    // They were chosen for what they detect when they are there.
    subset.hardening.redundant = true;
    replaceFile(selectPath_, spec::specText(subset));
    say("wrote " + counted(ids.size(), "detector") + " to " + selectPath_);
  }

  RigSetup setup_;
  Output output_;
  std::string specPath_ = "tacit.spec";
  std::uint64_t faults_ = kNotGiven;
  std::uint64_t seed_ = 1;
  std::uint64_t replay_ = kNotGiven;
  std::optional<double> budget_;
  std::string selectPath_;
  bool plain_ = false;
  bool fresh_ = false;
  bool all_ = false;
};

} // namespace

CommandPtr makeInject() { return std::make_unique<Inject>(); }

} // namespace tacit::cli
