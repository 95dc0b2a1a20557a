#include "cli/inference.h"

#include "base/error.h"
#include "base/text.h"
#include "cli/output.h"
#include "infer/infer.h"
#include "profile/unsaved.h"
#include "report/selection.h"

#include <algorithm>
#include <thread>

namespace tacit::cli {
namespace {

/// Each thread has a solver of its own, which takes memory.
constexpr unsigned kMostInferenceThreads = 8;

std::vector<std::string> notesOn(const summary::Tally& tally) {
  std::vector<std::string> notes;
  if (tally.passedRuns == 0) notes.emplace_back("no run passed, and only passing runs teach");
  if (tally.lostRows != 0)
    notes.push_back(counted(tally.lostRows, "sample") +
                    " could not be recorded, and may contradict these lines");
  return notes;
}

} // namespace

void warnOfLostRuns(const std::filesystem::path& folder) {
  if (const auto loss = profile::lossOfKilledWriters(folder, profile::Notes::Keep)) warn(*loss);
}

std::optional<std::string> whyNoValues(const profile::Profile& profile) {
  if (profile.tally.passedRuns == 0 || !profile.summaries.empty()) return std::nullopt;
  return "the profile holds only events or paths, which 'tacit rules' and 'tacit localize' read; "
         "for contracts, run 'tacit learn --record values' on a build without --tacit-paths";
}

report::Findings findingsOf(const profile::Profile& profile, std::span<const std::string> names,
                            bool keepSuppressed, bool withDetails) {
  if (const auto lack = whyNoValues(profile); lack && !names.empty()) throw Error(*lack);
  std::vector<model::PointPtr> points;
  points.reserve(profile.summaries.size());
  for (const auto& [fingerprint, summary] : profile.summaries) points.push_back(summary.point);
  const report::Selection selection(names, points,
                                    std::vector(profile.skipped.begin(), profile.skipped.end()));
  const infer::Options options{
      .wanted = [&](const model::Contract& contract) { return selection.contains(contract); },
      .keepSuppressed = keepSuppressed,
      .withDetails = withDetails,
      .threads = std::clamp(std::thread::hardware_concurrency(), 1U, kMostInferenceThreads)};
  return {infer::inferContracts(profile.summaries, options), selection.skipped(),
          notesOn(profile.tally), profile.proofs};
}

} // namespace tacit::cli
