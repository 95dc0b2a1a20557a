// Finds the places at which a stream of events breaks given rules.
#pragma once

#include "temporal/summary.h"

#include <unordered_map>

namespace tacit::temporal {

class Watcher final : public model::EventSink {
public:
  /// Which faults to look for in which pairs.
  using Wanted = std::map<model::EventPair, model::Faults>;

  struct Sighting {
    /// Whether either event occurred in the pair's scope.
    bool sawFirst = false;
    bool sawSecond = false;
    /// By `Fault`.
    std::array<std::uint64_t, model::kFaults.size()> counts{};
    /// The first `kMaxPlaces` places of each fault.
    std::vector<model::Breach> breaches;
  };

  /// Applies from the next step on, also in strands that have begun. What was found is kept.
  void watch(const Wanted& wanted);

  void addSteps(const std::shared_ptr<const model::EventLegend>& legend,
                std::span<const model::EventStep> steps) override;

  /// Of every pair that was ever watched.
  std::map<model::EventPair, Sighting> sightings(const std::string& run) const;

private:
  /// A kind's latest event in a strand.
  struct Latest {
    std::uint64_t kind : 16;
    std::uint64_t time : 48;
    std::uint64_t place;
  };

  struct Strand {
    std::uint64_t label = 0;
    /// In order of kind.
    std::vector<Latest> latest;

    std::size_t positionOf(KindId kind) const;
    const Latest* find(KindId kind) const;
  };

  struct Spot {
    std::uint64_t place;
    std::optional<std::uint64_t> other;
    std::uint64_t label;
    std::uint64_t count;
  };

  struct Watch {
    model::Faults faults = 0;
    std::array<std::uint64_t, model::kFaults.size()> counts{};
    std::array<std::vector<Spot>, model::kFaults.size()> spots;

    void note(model::Fault fault, const Strand& strand, std::uint64_t place,
              std::optional<std::uint64_t> other = {});
  };

  struct Link {
    Watch* watch;
    /// Empty while the stream has no such kind.
    std::optional<KindId> partner;
  };

  struct Roles {
    bool occurred = false;
    std::vector<Link> asFirst;
    std::vector<Link> asSecond;
  };

  struct Field {
    std::vector<Strand> strands;
    /// By kind.
    std::vector<Roles> roles;
  };

  void link();
  std::optional<KindId> kindNamed(const std::string& name) const;
  void addEvent(Field& field, const model::EventStep& step);
  static void endStrand(const Field& field, const Strand& strand);

  std::shared_ptr<const model::EventLegend> legend_;
  std::unordered_map<std::string, KindId> kinds_;
  std::map<model::EventPair, Watch> watches_;
  bool isLinked_ = false;
  std::array<Field, model::kScopes.size()> fields_;
  std::uint64_t time_ = 0;
};

} // namespace tacit::temporal
