#include "temporal/summary.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>
#include <limits>
#include <tuple>
#include <unordered_map>

namespace tacit::temporal {
namespace {

KindId causeOf(const Meeting& meeting) { return static_cast<KindId>(meeting.cause); }

/// Gives the number in `into` of each kind of `from`.
std::vector<KindId> mergeKinds(std::vector<model::EventKind>& into,
                               std::vector<model::EventKind> from) {
  std::unordered_map<std::string, std::size_t> known;
  for (const model::EventKind& kind : into) known.emplace(kind.name, known.size());
  std::vector<KindId> ids;
  for (model::EventKind& kind : from) {
    const auto [place, isNew] = known.emplace(kind.name, into.size());
    if (place->second > std::numeric_limits<KindId>::max())
      throw Error("the profile has more than " + withCommas(place->second) +
                  " distinct events; keep unrelated logs and programs in separate profiles");
    ids.push_back(static_cast<KindId>(place->second));
    if (isNew) into.push_back({.name = kind.name});
    model::EventKind& whole = into[place->second];
    whole.function = std::max(whole.function, kind.function);
    whole.traits |= kind.traits;
    whole.callers.merge(kind.callers);
    whole.stretches.merge(kind.stretches);
  }
  return ids;
}

void mergeTable(Table& into, Table from, std::span<const KindId> ids) {
  into.strands += from.strands;
  for (std::size_t kind = 0; kind < from.kinds.size(); ++kind) {
    KindCounts counts = std::move(from.kinds[kind]);
    if (counts.events == 0) continue;
    for (Meeting& meeting : counts.meetings) meeting.cause = ids[causeOf(meeting)];
    std::ranges::sort(counts.meetings, {}, causeOf);
    if (into.kinds.size() <= ids[kind]) into.kinds.resize(ids[kind] + 1);
    KindCounts& whole = into.kinds[ids[kind]];
    whole.events += counts.events;
    whole.strands += counts.strands;
    whole.addMeetings(counts.meetings);
  }
}

} // namespace

Meeting KindCounts::meetingWith(KindId cause) const {
  const auto found = std::ranges::lower_bound(meetings, cause, {}, causeOf);
  return found != meetings.end() && found->cause == cause ? *found : Meeting{};
}

void KindCounts::addMeetings(std::span<const Meeting> more) {
  std::vector<Meeting> fresh;
  auto known = meetings.begin();
  for (const Meeting& each : more) {
    while (known != meetings.end() && known->cause < each.cause) ++known;
    if (known != meetings.end() && known->cause == each.cause)
      known->add(each.opening, each.renewed, each.doubled);
    else
      fresh.push_back(each);
  }
  if (fresh.empty()) return;
  // Of just the right size, since these lists are nearly all of a large summary.
  std::vector<Meeting> all(meetings.size() + fresh.size());
  std::ranges::merge(meetings, fresh, all.begin(), {}, causeOf, causeOf);
  meetings = std::move(all);
}

std::uint64_t Table::events() const {
  std::uint64_t total = 0;
  for (const KindCounts& kind : kinds) total += kind.events;
  return total;
}

void merge(Summary& into, Summary from) {
  if (into.empty()) {
    into = std::move(from);
    return;
  }
  const std::vector<KindId> ids = mergeKinds(into.kinds, std::move(from.kinds));
  for (const Scope scope : model::kScopes)
    mergeTable(into.table(scope), std::move(from.table(scope)), ids);
  merge(into.breaches, from.breaches);
}

void merge(std::vector<model::Breach>& into, std::span<const model::Breach> from) {
  std::vector<model::Breach> all = std::move(into);
  all.insert(all.end(), from.begin(), from.end());
  std::ranges::sort(all);
  into.clear();
  std::map<model::Fault, std::size_t> places;
  for (model::Breach& each : all) {
    if (!into.empty() && std::tie(each.fault, each.place, each.other) ==
                             std::tie(into.back().fault, into.back().place, into.back().other))
      into.back().count += each.count;
    else if (++places[each.fault] <= kMaxPlaces)
      into.push_back(std::move(each));
  }
}

void merge(Breaches& into, const Breaches& from) {
  for (const auto& [pair, breaches] : from) merge(into[pair], breaches);
}

} // namespace tacit::temporal
