#include "cli/chosen_spec.h"

#include "base/text.h"
#include "cli/inference.h"
#include "cli/output.h"
#include "spec/learn.h"
#include "spec/text.h"

#include <filesystem>

namespace tacit::cli {

spec::Spec chosenSpec(const std::string& specPath, const std::string& profileFolder) {
  const std::string path = specPath.empty() ? "tacit.spec" : specPath;
  std::error_code missing;
  if (!specPath.empty() || std::filesystem::exists(path, missing)) return spec::readSpec(path);
  const profile::Profile profile = profile::load(profileFolder);
  if (const auto lack = whyNoValues(profile)) throw Error(*lack);
  const report::Findings findings = findingsOf(profile, {}, false);
  const spec::Learned learned = spec::specOf(findings.contracts, "");
  for (const std::string& warning : learned.warnings) warn(warning);
  // Read back, so that the lines are in the order of a saved spec.
  return spec::parseSpec(spec::specText(learned.spec), path);
}

void sayReasons(const std::map<std::string, std::size_t>& counts) {
  std::multimap<std::size_t, std::string, std::greater<>> commonestFirst;
  for (const auto& [reason, count] : counts) commonestFirst.emplace(count, reason);
  for (const auto& [count, reason] : commonestFirst)
    say("  " + withCommas(count) + " because " + reason);
}

} // namespace tacit::cli
