#include "localize/gatherer.h"

#include "model/encoding.h"

#include <algorithm>
#include <set>

namespace tacit::localize {
namespace {

/// Once the stories of one save have this much, later failing runs go without.
constexpr std::size_t kMostStoryEvents = std::size_t{1} << 21U;
constexpr std::size_t kMostStoryRowWords = std::size_t{1} << 19U;
constexpr std::size_t kMostThreadsTold = 8;

/// The log gives a site's extremes no time, so each goes after the site's last event.
std::vector<Event> withExtremes(std::span<const Event> events, const RunTrace& trace,
                                std::span<const SiteId> ids) {
  struct Unlogged {
    std::set<std::int64_t> values;
    std::size_t lastEvent = 0;
  };
  std::unordered_map<SiteId, Unlogged> sites;
  for (const auto& [site, screen] : trace.screens)
    sites[ids[site]].values.insert({lowestOf(screen), highestOf(screen)});
  for (std::size_t i = 0; i < events.size(); ++i) {
    const auto site = sites.find(events[i].site);
    if (site == sites.end()) continue;
    site->second.values.erase(events[i].value);
    site->second.lastEvent = i;
  }
  std::vector<Event> result;
  for (std::size_t i = 0; i < events.size(); ++i) {
    result.push_back(events[i]);
    const auto site = sites.find(events[i].site);
    if (site == sites.end() || site->second.lastEvent != i) continue;
    for (const std::int64_t value : site->second.values)
      result.push_back({events[i].site, events[i].path, value});
  }
  return result;
}

/// Copies of an inline function in several modules each have a screen.
std::map<SiteId, wire::Screen> screensOf(const RunTrace& trace, std::span<const SiteId> ids) {
  std::map<SiteId, wire::Screen> screens;
  for (const auto& [site, screen] : trace.screens) widen(screens[ids[site]], screen);
  return screens;
}

/// Turns a run's log into paths of the tree. Each history in the log was first the outcome of an
/// earlier step, so its path is known.
class LogReader {
public:
  LogReader(Evidence& evidence, const RunTrace& trace, std::span<const SiteId> ids) {
    events.reserve(trace.entries.size());
    for (const RunTrace::Entry& entry : trace.entries) {
      const SiteId id = ids[entry.site];
      const model::Site& site = evidence.program.site(id);
      Event& event = events.emplace_back(Event{id, pathOf(entry.history)});
      if (site.hasValue()) {
        event.value = static_cast<std::int64_t>(entry.value);
        continue;
      }
      covered.insert(covered.end(), {id, evidence.program.entryOf(id)});
      if (!site.isStep()) continue;
      event.path = evidence.tree.extend(event.path, id);
      paths.push_back(event.path);
      byHistory_.try_emplace(entry.value, event.path);
    }
    std::ranges::sort(covered);
    covered.erase(std::ranges::unique(covered).begin(), covered.end());
    covered.shrink_to_fit();
  }

  NodeId pathOf(wire::Word history) const {
    const auto known = byHistory_.find(history);
    return known == byHistory_.end() ? PathTree::kRoot : known->second;
  }

  std::vector<Event> events;
  std::vector<NodeId> paths;
  std::vector<SiteId> covered;

private:
  std::unordered_map<wire::Word, NodeId> byHistory_;
};

} // namespace

std::vector<SiteId> Gatherer::idsOf(const RunTrace& trace) {
  std::vector<SiteId> ids(trace.sites);
  for (const RunTrace::Module& module : trace.modules) {
    const auto [known, isNew] = ids_.try_emplace(module.table);
    if (isNew) known->second = evidence_.addSites(*module.table);
    std::ranges::copy(known->second, ids.begin() + module.firstSite);
  }
  return ids;
}

void Gatherer::add(std::string name, std::string failure, const RunTrace& trace,
                   const RowKeeper& rows) {
  const bool failed = !failure.empty();
  const std::vector<SiteId> ids = idsOf(trace);
  LogReader log(evidence_, trace, ids);
  evidence_.tree.count(log.paths, failed);
  for (const auto& [site, screen] : screensOf(trace, ids))
    evidence_.values[site].addRun(screen, failed);
  addBodyPaths(rows, failed);
  evidence_.cutRuns += trace.isCut ? 1 : 0;
  evidence_.runs.push_back({std::move(name), std::move(failure), std::move(log.covered)});
  if (!failed || evidence_.stories.size() >= kMostStories || events_ >= kMostStoryEvents) return;

  Story story{.run = static_cast<std::uint32_t>(evidence_.runs.size() - 1),
              .events = withExtremes(log.events, trace, ids),
              .rows = keep(rows)};
  for (const RunTrace::Thread& thread : trace.cutShort) {
    std::vector<SiteId> steps;
    steps.reserve(thread.lastSteps.size());
    for (const std::uint32_t site : thread.lastSteps) steps.push_back(ids[site]);
    if (steps.empty()) steps = evidence_.tree.stepsOf(log.pathOf(thread.history));
    if (!steps.empty() && story.lastSteps.size() < kMostThreadsTold)
      story.lastSteps.push_back(std::move(steps));
  }
  events_ += story.events.size();
  evidence_.stories.push_back(std::move(story));
}

std::optional<SiteId> Gatherer::firstAlarm(const RunTrace& trace,
                                           const std::optional<Screeners>& chosen) {
  const std::vector<SiteId> ids = idsOf(trace);
  for (const auto& [site, screen] : trace.screens) {
    const SiteValues& values = evidence_.values[ids[site]];
    if ((values.violatedBy(screen) & chosen.value_or(values.trusted())).any()) return ids[site];
  }
  return std::nullopt;
}

std::uint64_t Gatherer::fingerprintOf(const model::PointPtr& point) {
  const auto [known, isNew] = fingerprints_.try_emplace(point);
  if (isNew) known->second = model::fingerprint(*point);
  return known->second;
}

void Gatherer::addBodyPaths(const RowKeeper& rows, bool failed) {
  std::vector<std::tuple<std::uint64_t, std::uint64_t, const model::Point*>> taken;
  for (const auto& [key, path] : rows.paths()) {
    const model::PointPtr& point = rows.points()[path.point];
    taken.emplace_back(fingerprintOf(point), path.hash, point.get());
  }
  std::ranges::sort(taken);
  for (std::size_t i = 0; i < taken.size(); ++i) {
    const auto [fingerprint, hash, point] = taken[i];
    const bool isSameBody = i > 0 && std::get<0>(taken[i - 1]) == fingerprint;
    if (isSameBody && std::get<1>(taken[i - 1]) == hash) continue;
    BodyPaths& body = evidence_.bodies[fingerprint];
    if (body.entered.total() == 0) body = {.file = point->file, .function = point->name};
    if (!isSameBody) body.entered.count(failed);
    body.paths[hash].count(failed);
  }
}

KeptRows Gatherer::keep(const RowKeeper& rows) {
  if (rowWords_ >= kMostStoryRowWords) return {.thinned = !rows.rows().empty()};
  rowWords_ += rows.rows().size();
  KeptRows kept{.words = rows.rows(), .thinned = rows.isThinned()};
  std::unordered_map<std::uint32_t, std::uint32_t> renumbered;
  for (std::size_t at = 0; at < kept.words.size();) {
    auto header = std::bit_cast<wire::RowHeader>(kept.words[at]);
    const auto [point, isNew] =
        renumbered.try_emplace(static_cast<std::uint32_t>(header.point), kept.points.size());
    if (isNew) kept.points.push_back(fingerprintOf(rows.points()[header.point]));
    header.point = point->second;
    kept.words[at] = std::bit_cast<wire::Word>(header);
    at += header.words;
  }
  return kept;
}

} // namespace tacit::localize
