#include "localize/load.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "profile/shard.h"
#include "profile/store.h"
#include "profile/supersede.h"

#include <algorithm>

#include <fmt/core.h>

namespace tacit::localize {
namespace {

/// By the name of a source file, or of a translation unit in whatever program.
using VersionsByName = std::map<std::string, profile::Versions>;

VersionsByName versionsIn(const profile::Layer& layer, bool ofSources) {
  VersionsByName found;
  for (const auto& [subject, versions] : layer.subjects)
    if (subject.program.empty() == ofSources)
      found[subject.name].insert(versions.begin(), versions.end());
  return found;
}

/// The first name of which `added` has none of the versions that `known` has.
std::optional<std::string> firstConflict(const VersionsByName& known, const VersionsByName& added) {
  for (const auto& [name, versions] : added) {
    const auto others = known.find(name);
    if (others != known.end() &&
        std::ranges::find_first_of(versions, others->second) == versions.end())
      return displayPath(name);
  }
  return std::nullopt;
}

/// The profile keeps an older build until a run of the newer one passes. A ranking must not.
std::vector<profile::Layer> layersOfOneVersion(std::vector<profile::Layer> layers,
                                               std::vector<std::string>& notes) {
  std::ranges::sort(layers, std::greater{}, [](const profile::Layer& layer) {
    return std::tuple(layer.learnedAt, layer.tally().failedRuns, layer.build);
  });
  VersionsByName sources;
  VersionsByName units;
  std::vector<profile::Layer> kept;
  std::vector<profile::Layer> dropped;
  std::optional<std::string> changed;
  std::optional<std::string> recompiled;
  for (profile::Layer& layer : layers) {
    if (!layer.sections.contains(profile::Section::Paths)) {
      kept.push_back(std::move(layer));
      continue;
    }
    if (const auto file = firstConflict(sources, versionsIn(layer, true))) {
      changed = file;
      dropped.push_back(std::move(layer));
      continue;
    }
    if (!recompiled) recompiled = firstConflict(units, versionsIn(layer, false));
    sources.merge(versionsIn(layer, true));
    units.merge(versionsIn(layer, false));
    kept.push_back(std::move(layer));
  }
  if (const summary::Tally tally = profile::tallyOf(dropped); changed)
    notes.push_back(fmt::format("left out {} of another build, in which {} differs",
                                counted(tally.passedRuns + tally.failedRuns, "run"), *changed));
  if (recompiled)
    notes.push_back(fmt::format("the runs are of different builds: {} is compiled in more than one "
                                "way, so a difference may come from that",
                                *recompiled));
  return kept;
}

/// `all` are those of the builds that are ranked.
void noteRunsWithoutPaths(const summary::Tally& all, Loaded& loaded) {
  const Runs kept = loaded.evidence.totals();
  const auto note = [&](std::uint64_t count, std::string_view what) {
    loaded.notes.push_back(fmt::format("left out {} without paths: learned without '--record all', "
                                       "or of no code built by tacit-cc",
                                       counted(count, what)));
  };
  if (all.failedRuns > kept.failed) note(all.failedRuns - kept.failed, "failing run");
  // Passing runs are often learned for their contracts alone.
  if (kept.passed == 0 && all.passedRuns > 0) note(all.passedRuns, "passing run");
}

/// By the runs' names, so that the choice does not depend on how the profile was put together.
void chooseStories(Evidence& evidence) {
  std::ranges::sort(evidence.stories, {}, [&](const Story& story) {
    const RunRecord& run = evidence.runs[story.run];
    return std::tuple(story.rows.words.empty(), std::string_view(run.name), story.events.size());
  });
  evidence.stories.resize(std::min(evidence.stories.size(), kMostStories));
}

} // namespace

void expectPaths(const Loaded& loaded, const std::filesystem::path& folder) {
  if (loaded.evidence.runs.empty())
    throw Error("no paths are recorded in '" + folder.string() +
                "'; run the passing and the failing tests under 'tacit learn --record all'");
}

Loaded loadEvidence(const std::filesystem::path& folder) {
  profile::Snapshot snapshot = profile::readShards(folder);
  if (snapshot.files.empty())
    throw Error("there is no profile in '" + folder.string() +
                "'; run 'tacit learn --record all' first, or name another with --profile");
  Loaded loaded;
  if (const auto superseded = profile::dropSuperseded(snapshot.layers))
    loaded.notes.push_back(*superseded);
  const std::vector<profile::Layer> layers =
      layersOfOneVersion(std::move(snapshot.layers), loaded.notes);
  for (const profile::Part& part : profile::partsOf(layers, profile::Section::Paths)) {
    try {
      mergeEncoded(loaded.evidence, part.bytes);
    } catch (const Error& error) {
      profile::throwDamaged(part.source, error.what());
    }
  }
  noteRunsWithoutPaths(profile::tallyOf(layers), loaded);
  chooseStories(loaded.evidence);
  return loaded;
}

} // namespace tacit::localize
