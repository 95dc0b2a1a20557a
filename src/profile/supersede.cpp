#include "profile/supersede.h"

#include "base/files.h"
#include "base/text.h"

#include <algorithm>

namespace tacit::profile {
namespace {

/// When each state of each subject was last seen to pass.
using Sightings = std::map<Subject, std::map<Versions, std::uint64_t>>;

/// Such runs come from the field, where an old release may well be the last to run.
bool hasOnlyPaths(const Layer& layer) {
  return layer.tally().rows == 0 && layer.sections.contains(Section::Paths) &&
         !layer.sections.contains(Section::Order);
}

Sightings sightingsIn(std::span<const Layer> layers) {
  Sightings sightings;
  for (const Layer& layer : layers) {
    if (layer.tally().passedRuns == 0 || hasOnlyPaths(layer)) continue;
    for (const auto& [subject, versions] : layer.subjects) {
      std::uint64_t& latest = sightings[subject][versions];
      latest = std::max(latest, layer.learnedAt);
    }
  }
  return sightings;
}

bool shareAny(const Versions& a, const Versions& b) {
  return std::ranges::any_of(a, [&](std::uint64_t version) { return b.contains(version); });
}

/// Source files come first, and explain the most.
std::optional<Subject> firstOutdated(const Layer& layer, const Sightings& sightings) {
  for (const auto& [subject, versions] : layer.subjects) {
    const auto seen = sightings.find(subject);
    if (seen == sightings.end()) continue;
    for (const auto& [others, time] : seen->second)
      if (time > layer.learnedAt && !shareAny(versions, others)) return subject;
  }
  return std::nullopt;
}

} // namespace

std::optional<std::string> dropSuperseded(std::vector<Layer>& layers) {
  const Sightings sightings = sightingsIn(layers);
  std::vector<Layer> kept;
  std::vector<Layer> dropped;
  std::set<Subject> changes;
  for (Layer& layer : layers) {
    const std::optional<Subject> change = firstOutdated(layer, sightings);
    if (change) changes.insert(*change);
    (change ? dropped : kept).push_back(std::move(layer));
  }
  layers = std::move(kept);
  if (dropped.empty()) return std::nullopt;
  const summary::Tally tally = tallyOf(dropped);
  const Subject& change = *changes.begin();
  const std::string cause =
      change.program.empty()
          ? displayPath(change.name) + " has changed"
          : displayPath(change.name) + " is compiled differently in " + displayPath(change.program);
  return "a newer build supersedes " + counted(tally.passedRuns + tally.failedRuns, "earlier run") +
         ": " + cause;
}

summary::Tally tallyOf(std::span<const Layer> layers) {
  std::set<std::uint64_t> seen;
  summary::Tally total;
  for (const Layer& layer : layers)
    for (const auto& [id, tally] : layer.batches)
      if (seen.insert(id).second) total += tally;
  return total;
}

} // namespace tacit::profile
