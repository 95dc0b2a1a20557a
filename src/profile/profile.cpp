#include "profile/profile.h"

#include "base/error.h"
#include "profile/store.h"
#include "profile/supersede.h"

#include <algorithm>
#include <chrono>

namespace tacit::profile {
namespace {

constexpr std::size_t kMaxShards = 16;
constexpr std::size_t kMaxLayersOfBuild = 8;

std::map<std::uint64_t, std::vector<Layer>> byBuild(std::vector<Layer> layers) {
  std::map<std::uint64_t, std::vector<Layer>> builds;
  for (Layer& layer : layers) builds[layer.build].push_back(std::move(layer));
  return builds;
}

Snapshot readExisting(const std::filesystem::path& folder, const std::string& remedy) {
  Snapshot snapshot = readShards(folder);
  if (snapshot.files.empty())
    throw Error("there is no profile in '" + folder.string() + "'; " + remedy);
  return snapshot;
}

/// Keeps the layers that have a batch which is not `known`, and adds their batches to it.
void keepNewLayers(std::vector<Layer>& layers, std::set<std::uint64_t>& known) {
  std::erase_if(layers, [&](const Layer& layer) {
    bool isNew = false;
    for (const auto& [id, tally] : layer.batches) isNew |= known.insert(id).second;
    return !isNew;
  });
}

/// Rewrites the profile as one shard if that drops superseded data, if it has too many shards, or
/// if some build has more than `maxLayers` layers, which then become one.
void compact(const std::filesystem::path& folder, std::size_t maxLayers, Notices& notices) {
  const RemovalLock lock(folder, RemovalLock::Wait::No);
  Snapshot snapshot = readShards(folder);
  const std::optional<std::string> superseded = dropSuperseded(snapshot.layers);
  if (superseded && std::ranges::find(notices, *superseded) == notices.end())
    notices.push_back(*superseded);
  if (!lock.held()) return;

  bool worthwhile = superseded || snapshot.files.size() > kMaxShards;
  std::vector<Layer> result;
  for (auto& [build, layers] : byBuild(std::move(snapshot.layers))) {
    if (layers.size() > maxLayers && std::ranges::none_of(layers, &Layer::hasUnknownSections)) {
      result.push_back(combine(layers));
      worthwhile = true;
    } else {
      std::ranges::move(layers, std::back_inserter(result));
    }
  }
  if (!worthwhile) return;
  try {
    writeShard(folder, result);
    removeShards(folder, snapshot.files);
  } catch (const Error& error) {
    notices.push_back(std::string("the profile is whole but not compacted: ") + error.what());
  }
}

std::uint64_t nanosecondsNow() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::nanoseconds>(now).count();
}

void absorb(summary::Recording& into, summary::Recording from) {
  into.build = from.build;
  into.tally += from.tally;
  std::ranges::move(from.modules, std::back_inserter(into.modules));
  summary::merge(into.summaries, std::move(from.summaries));
}

Snapshot readNewest(const std::filesystem::path& folder) {
  Snapshot snapshot =
      readExisting(folder, "run 'tacit learn' first, or name another with --profile");
  dropSuperseded(snapshot.layers);
  return snapshot;
}

} // namespace

std::vector<Part> loadParts(const std::filesystem::path& folder, Section section) {
  return partsOf(readNewest(folder).layers, section);
}

Profile load(const std::filesystem::path& folder) {
  Snapshot snapshot = readNewest(folder);
  Profile profile{.tally = tallyOf(snapshot.layers),
                  .proofs = Proofs(partsOf(snapshot.layers, Section::Proofs))};
  for (const auto& [build, layers] : byBuild(std::move(snapshot.layers))) {
    summary::merge(profile.summaries, summariesOf(layers));
    for (const Layer& layer : layers)
      profile.skipped.insert(layer.skipped.begin(), layer.skipped.end());
  }
  return profile;
}

Writer::Writer(std::filesystem::path folder, Mode mode)
    : folder_(std::move(folder)), mode_(mode), startedAt_(nanosecondsNow()) {
  // What is learned now is newer than what is there, whatever the clock of another machine said.
  if (mode_ == Mode::Add)
    for (const Layer& layer : readShards(folder_).layers)
      startedAt_ = std::max(startedAt_, layer.learnedAt + 1);
  expectWritable(folder_);
}

void Writer::add(std::vector<summary::Recording> recordings, std::span<const Part> parts) {
  if (recordings.empty()) return;
  std::map<std::uint64_t, summary::Recording> builds;
  for (summary::Recording& recording : recordings) {
    summary::Recording& build = builds[recording.build];
    absorb(build, std::move(recording));
  }
  std::vector<Layer> layers;
  layers.reserve(builds.size());
  for (const auto& [build, recording] : builds)
    layers.push_back(layerOf(recording, startedAt_, parts));

  if (mode_ == Mode::Replace) {
    const RemovalLock lock(folder_, RemovalLock::Wait::Yes);
    const Files old = shardsIn(folder_);
    writeShard(folder_, layers);
    mode_ = Mode::Add;
    removeShards(folder_, old);
  } else {
    writeShard(folder_, layers);
  }
  if (++shardsWritten_ % kMaxShards == 0) compact(folder_, 1, notices_);
}

Notices Writer::finish() {
  // A long `learn` should open as fast as a short one, which wrote one shard.
  if (shardsWritten_ > 0) compact(folder_, shardsWritten_ > 1 ? 1 : kMaxLayersOfBuild, notices_);
  return std::move(notices_);
}

Merged merge(std::span<const std::filesystem::path> sources, const std::filesystem::path& target) {
  std::vector<Layer> added;
  for (const std::filesystem::path& source : sources)
    std::ranges::move(readExisting(source, "name the folders that 'tacit learn' wrote").layers,
                      std::back_inserter(added));
  std::vector<Layer> present = readShards(target).layers;
  expectWritable(target);
  std::set<std::uint64_t> known;
  keepNewLayers(present, known);
  // The smallest first: a layer that overlaps others is then left out if they cover it.
  std::ranges::sort(added, {}, [](const Layer& layer) { return layer.batches.size(); });
  keepNewLayers(added, known);
  if (!added.empty()) writeShard(target, added);

  Merged merged;
  compact(target, kMaxLayersOfBuild, merged.notices);
  present = readShards(target).layers;
  dropSuperseded(present);
  merged.tally = tallyOf(present);
  return merged;
}

} // namespace tacit::profile
