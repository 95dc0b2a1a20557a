#include "diff/diff.h"

#include "cli/commands.h"
#include "cli/inference.h"
#include "cli/output.h"
#include "report/changes.h"
#include "spec/learn.h"
#include "spec/text.h"

#include <filesystem>

namespace tacit::cli {
namespace {

/// A folder is a profile, which counts as the spec that would be saved from it.
spec::Spec specAt(const std::string& path) {
  if (std::error_code missing; !std::filesystem::is_directory(path, missing))
    return spec::readSpec(path);
  const report::Findings findings = findingsOf(profile::load(path), {}, false);
  spec::Learned learned = spec::specOf(findings.contracts, ".");
  for (const std::string& note : findings.notes) warn(std::string(path).append(": ").append(note));
  for (const std::string& warning : learned.warnings) warn(warning);
  return std::move(learned.spec);
}

class Diff : public Command {
public:
  Options options() override {
    return output_.addTo({
        {"OLD", &before_, "", "A spec, or the folder of a profile", {}, true},
        {"NEW", &after_, "", "The same, of the later version", {}, true},
    });
  }

  int run() override {
    const spec::Spec before = specAt(before_);
    const diff::Comparison comparison = diff::compare(before, specAt(after_));
    output_.write(output_.isJson() ? report::changesAsJson(comparison)
                                   : report::changesAsText(comparison, output_.style()));
    return comparison.changes.empty() ? kSuccess : kFinding;
  }

private:
  std::string before_;
  std::string after_;
  Output output_;
};

} // namespace

CommandPtr makeDiff() { return std::make_unique<Diff>(); }

} // namespace tacit::cli
