#include "diff/diff.h"

#include "check/testable.h"
#include "cli/commands.h"
#include "cli/inference.h"
#include "cli/order_profile.h"
#include "cli/output.h"
#include "report/changes.h"
#include "spec/learn.h"
#include "spec/text.h"

#include <filesystem>
#include <utility>

namespace tacit::cli {
namespace {

/// A folder is a profile, which counts as the spec that would be saved from it.
struct Version {
  explicit Version(const std::string& path) : path(path) {
    if (std::error_code missing; !std::filesystem::is_directory(path, missing)) {
      spec = spec::readSpecWithDetails(path);
      return;
    }
    const profile::Profile profile = profile::load(path);
    const report::Findings findings = findingsOf(profile, {}, false, /*withDetails=*/true);
    spec::Learned learned = spec::specOf(findings.contracts, ".");
    for (const std::string& note : findings.notes)
      warn(std::string(path).append(": ").append(note));
    for (const std::string& warning : learned.warnings) warn(warning);
    spec = std::move(learned.spec);
    check::dropUntestable(spec, profile.summaries);
    events = eventsIn(path);
    spec.rules = ruleLinesOf(events);
    lacksEvents = events.empty();
    lacksValues = !lacksEvents && profile.summaries.empty();
  }

  /// What the other profile did not record cannot be compared.
  void leaveOutWhatIsMissingIn(const Version& other) {
    if (other.lacksEvents && !std::exchange(spec.rules, {}).empty())
      warn("rules are not compared, since '" + other.path +
           "' has no events; learn with --record order");
    if (other.lacksValues && !std::exchange(spec.entries, {}).empty())
      warn("contracts are not compared, since '" + other.path + "' has no values");
  }

  diff::RuleVersion rules() const {
    if (events.empty()) return {spec};
    return {spec, [this](const model::Rule& rule) -> std::optional<diff::RuleEvidence> {
              const std::optional<temporal::Trial> trial = trialOf(events, rule);
              if (!trial) return std::nullopt;
              return {{trial->kept, trial->finding.satisfaction, trial->finding.breaches}};
            }};
  }

  std::string path;
  spec::Spec spec;
  temporal::Summary events;
  bool lacksEvents = false;
  bool lacksValues = false;
};

class Diff : public Command {
public:
  Options options() override {
    return output_.addTo({
        {"OLD", &before_, "", "A spec, or the folder of a profile", {}, true},
        {"NEW", &after_, "", "The same, of the later version", {}, true},
    });
  }

  int run() override {
    Version before(before_);
    Version after(after_);
    before.leaveOutWhatIsMissingIn(after);
    after.leaveOutWhatIsMissingIn(before);
    diff::Comparison comparison = diff::compare(before.spec, after.spec);
    comparison.rules = compareRules(before.rules(), after.rules());
    output_.write(output_.isJson() ? report::changesAsJson(comparison)
                                   : report::changesAsText(comparison, output_.style()));
    return comparison.changes.empty() && comparison.rules.changes.empty() ? kSuccess : kFinding;
  }

private:
  std::string before_;
  std::string after_;
  Output output_;
};

} // namespace

CommandPtr makeDiff() { return std::make_unique<Diff>(); }

} // namespace tacit::cli
