#include "temporal/watcher.h"

#include <algorithm>

namespace tacit::temporal {

using model::Fault;

std::size_t Watcher::Strand::positionOf(KindId kind) const {
  // A long strand soon has every kind.
  if (kind < latest.size() && latest[kind].kind == kind) return kind;
  return std::ranges::partition_point(latest,
                                      [&](const Latest& each) { return each.kind < kind; }) -
         latest.begin();
}

const Watcher::Latest* Watcher::Strand::find(KindId kind) const {
  const std::size_t at = positionOf(kind);
  return at < latest.size() && latest[at].kind == kind ? &latest[at] : nullptr;
}

void Watcher::Watch::note(Fault fault, const Strand& strand, std::uint64_t place,
                          std::optional<std::uint64_t> other) {
  if ((faults & bitOf(fault)) == 0) return;
  ++counts[static_cast<std::size_t>(fault)];
  std::vector<Spot>& known = spots[static_cast<std::size_t>(fault)];
  const auto same = std::ranges::find_if(
      known, [&](const Spot& spot) { return spot.place == place && spot.other == other; });
  if (same != known.end())
    ++same->count;
  else if (known.size() < kMaxPlaces)
    known.push_back({place, other, strand.label, 1});
}

void Watcher::watch(const Wanted& wanted) {
  for (auto& [pair, watch] : watches_) watch.faults = 0;
  for (const auto& [pair, faults] : wanted) watches_[pair].faults = faults;
  isLinked_ = false;
}

std::optional<KindId> Watcher::kindNamed(const std::string& name) const {
  const auto found = kinds_.find(name);
  return found == kinds_.end() ? std::nullopt : std::optional(found->second);
}

void Watcher::link() {
  while (kinds_.size() < legend_->kinds.size())
    kinds_.emplace(legend_->kinds[kinds_.size()].name, kinds_.size());
  for (Field& field : fields_) {
    field.roles.resize(kinds_.size());
    for (Roles& roles : field.roles) roles = {.occurred = roles.occurred};
  }
  for (auto& [pair, watch] : watches_) {
    if (watch.faults == 0) continue;
    const std::optional<KindId> first = kindNamed(pair.first);
    const std::optional<KindId> second = kindNamed(pair.second);
    std::vector<Roles>& roles = fields_[model::indexOf(pair.scope)].roles;
    if (first) roles[*first].asFirst.push_back({&watch, second});
    if (second) roles[*second].asSecond.push_back({&watch, first});
  }
  isLinked_ = true;
}

void Watcher::addEvent(Field& field, const model::EventStep& step) {
  Strand& strand = field.strands[step.strand];
  Roles& roles = field.roles[step.kind];
  roles.occurred = true;
  const std::size_t at = strand.positionOf(step.kind);
  if (at == strand.latest.size() || strand.latest[at].kind != step.kind)
    strand.latest.insert(strand.latest.begin() + static_cast<std::ptrdiff_t>(at),
                         {step.kind, 0, 0});
  Latest& own = strand.latest[at];

  for (const auto& [watch, partner] : roles.asFirst) {
    const Latest* second = partner ? strand.find(*partner) : nullptr;
    if (own.time > (second != nullptr ? second->time : 0))
      watch->note(Fault::Repeated, strand, own.place, step.detail);
  }
  for (const auto& [watch, partner] : roles.asSecond) {
    const Latest* first = partner ? strand.find(*partner) : nullptr;
    if (first == nullptr)
      watch->note(Fault::Early, strand, step.detail);
    else if (first->time < own.time)
      watch->note(Fault::Doubled, strand, step.detail, own.place);
    else
      watch->note(Fault::Follows, strand, step.detail, first->place);
  }
  own.time = ++time_;
  own.place = step.detail;
}

void Watcher::endStrand(const Field& field, const Strand& strand) {
  for (const Latest& first : strand.latest) {
    for (const auto& [watch, partner] : field.roles[first.kind].asFirst) {
      const Latest* second = partner ? strand.find(*partner) : nullptr;
      if (second == nullptr || second->time < first.time)
        watch->note(Fault::Unanswered, strand, first.place);
    }
  }
}

void Watcher::addSteps(const std::shared_ptr<const model::EventLegend>& legend,
                       std::span<const model::EventStep> steps) {
  legend_ = legend;
  if (!isLinked_ || kinds_.size() != legend->kinds.size()) link();
  for (const model::EventStep& step : steps) {
    Field& field = fields_[model::indexOf(step.scope)];
    if (step.op == model::EventStep::Op::Event) {
      addEvent(field, step);
    } else if (step.op == model::EventStep::Op::End) {
      endStrand(field, field.strands[step.strand]);
    } else {
      if (field.strands.size() <= step.strand) field.strands.resize(step.strand + 1);
      field.strands[step.strand].label = step.detail;
      field.strands[step.strand].latest.clear();
    }
  }
}

std::map<model::EventPair, Watcher::Sighting> Watcher::sightings(const std::string& run) const {
  std::map<model::EventPair, Sighting> result;
  for (const auto& [pair, watch] : watches_) {
    const auto occurred = [&](const std::string& name) {
      const std::optional<KindId> kind = kindNamed(name);
      return kind && fields_[model::indexOf(pair.scope)].roles[*kind].occurred;
    };
    std::vector<model::Breach> breaches;
    for (const Fault fault : model::kFaults)
      for (const Spot& spot : watch.spots[static_cast<std::size_t>(fault)])
        breaches.push_back({fault, legend_->placeOf(spot.place),
                            spot.other ? legend_->placeOf(*spot.other) : model::EventPlace{},
                            legend_->labelOf(pair.scope, spot.label), run, spot.count});
    Sighting& sighting = result[pair];
    sighting = {occurred(pair.first), occurred(pair.second), watch.counts, {}};
    merge(sighting.breaches, breaches);
  }
  return result;
}

} // namespace tacit::temporal
