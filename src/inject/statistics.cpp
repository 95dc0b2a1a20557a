#include "inject/statistics.h"

#include "spec/hardening.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace tacit::inject {
namespace {

Tallies talliesOf(const std::vector<const Fault*>& faults) {
  Tallies tallies;
  std::array<std::vector<std::uint64_t>, kOutcomeNames.size()> latencies;
  for (const Fault* fault : faults) {
    const auto outcome = static_cast<std::size_t>(fault->outcome);
    tallies.at(outcome).detected.add(!fault->detections.empty());
    if (!fault->detections.empty()) latencies.at(outcome).push_back(fault->detections[0].latency);
  }
  for (std::size_t outcome = 0; outcome < tallies.size(); ++outcome) {
    std::vector<std::uint64_t>& all = latencies.at(outcome);
    std::ranges::sort(all);
    if (!all.empty()) tallies.at(outcome).medianLatency = all[all.size() / 2];
  }
  return tallies;
}

void tallyOutcomes(Result& result) {
  std::vector<const Fault*> all;
  std::map<std::uint32_t, std::vector<const Fault*>> byFunction;
  for (const Fault& fault : result.faults) {
    all.push_back(&fault);
    byFunction[result.sites.sites[fault.site].function].push_back(&fault);
  }
  result.outcomes = talliesOf(all);
  for (const auto& [function, faults] : byFunction)
    result.functions.push_back({function, talliesOf(faults)});
  std::ranges::sort(result.functions, {}, [&](const FunctionTallies& each) {
    const Rate& silent = each.outcomes[0].detected;
    return std::tuple(~(silent.trials - silent.hits), ~byFunction[each.function].size(),
                      result.sites.functions[each.function].name, each.function);
  });
}

PlainBuild plainBuildOf(const Result& result) {
  const auto isKept = [&](std::uint32_t index) {
    return result.detectors[index].steadyName.empty() && !result.detectors[index].isProvedAway;
  };
  std::vector<Fault> faults = result.faults;
  std::vector<const Fault*> all;
  for (Fault& fault : faults) {
    std::erase_if(fault.detections, [&](const Detection& each) { return !isKept(each.detector); });
    all.push_back(&fault);
  }
  std::vector<std::uint32_t> kept;
  for (std::uint32_t index = 0; index < result.detectors.size(); ++index)
    if (isKept(index)) kept.push_back(index);
  return {talliesOf(all), overheadOf(result, kept)};
}

/// The last variable or field in `rows[3]->cells[2]`.
std::string_view lastNameOf(std::string_view victim) {
  victim.remove_prefix(victim.find_last_of(".>") + 1);
  return victim.substr(0, victim.find('['));
}

bool hitsOwnValue(const Result& result, const Detector& detector, const Fault& fault) {
  const auto isOwn = [&](std::uint32_t function) {
    return result.sites.functions[function].name == detector.function;
  };
  const bool isOwnVariable = fault.owner && isOwn(*fault.owner);
  const bool isLive = isOwnVariable || isOwn(result.sites.sites[fault.site].function);
  if (detector.steadyName == spec::kAllMemory) return isLive && !fault.inRegister;
  if (detector.function == spec::kEveryFunction)
    return !fault.owner &&
           fault.victim.substr(0, fault.victim.find_first_of(".[")) == detector.steadyName;
  if (!detector.steadyName.empty()) return isOwnVariable && fault.victim == detector.steadyName;
  const std::string_view name = lastNameOf(fault.victim);
  if (std::ranges::find(detector.names, name) == detector.names.end()) return false;
  if (name == fault.victim && fault.owner) return isOwnVariable;
  return isLive || detector.function.empty();
}

void rateDetectors(Result& result) {
  for (const Fault& fault : result.faults) {
    if (!fault.isHarmful()) continue;
    std::vector<bool> fired(result.detectors.size());
    for (const Detection& detection : fault.detections) fired[detection.detector] = true;
    if (!fault.detections.empty()) ++result.detectors[fault.detections[0].detector].first;
    for (std::size_t index = 0; index < fired.size(); ++index) {
      Detector& detector = result.detectors[index];
      detector.detected.add(fired[index]);
      if (hitsOwnValue(result, detector, fault)) detector.onOwnValues.add(fired[index]);
    }
  }
}

void relateCoverage(Result& result) {
  result.bands = {{0, 0.1, {}}, {0.1, 0.5, {}}, {0.5, 0.9, {}}, {0.9, 1, {}}};
  std::vector<double> coverages;
  std::vector<double> detections;
  for (const Detector& detector : result.detectors) {
    if (!detector.steadyName.empty() || !detector.pathCoverage) continue;
    coverages.push_back(*detector.pathCoverage);
    detections.push_back(static_cast<double>(detector.detected.hits));
    std::ranges::lower_bound(result.bands, *detector.pathCoverage, {}, &CoverageBand::to)
        ->detecting.add(detector.detected.hits != 0);
  }
  result.correlation = rankCorrelation(coverages, detections);
}

/// About their mean, which is zero.
std::vector<double> ranksOf(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  std::vector<double> ranks;
  for (const double value : values) {
    const auto ties = std::ranges::equal_range(sorted, value);
    ranks.push_back(
        static_cast<double>((ties.begin() - sorted.begin()) - (sorted.end() - ties.end())));
  }
  return ranks;
}

} // namespace

std::optional<double> Rate::share() const {
  if (trials == 0) return std::nullopt;
  return static_cast<double>(hits) / static_cast<double>(trials);
}

std::pair<double, double> Rate::interval() const {
  if (trials == 0) return {0, 1};
  constexpr double kZ = 1.959964;
  const double weight = kZ * kZ / static_cast<double>(trials);
  const double seen = *share();
  const double middle = (seen + weight / 2) / (1 + weight);
  const double reach = std::sqrt(weight * (seen * (1 - seen) + weight / 4)) / (1 + weight);
  return {hits == 0 ? 0 : middle - reach, hits == trials ? 1 : middle + reach};
}

std::optional<double> rankCorrelation(std::span<const double> first,
                                      std::span<const double> second) {
  const std::vector<double> a = ranksOf(first);
  const std::vector<double> b = ranksOf(second);
  const auto product = [](const std::vector<double>& x, const std::vector<double>& y) {
    return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
  };
  const double spread = product(a, a) * product(b, b);
  if (spread == 0) return std::nullopt;
  return product(a, b) / std::sqrt(spread);
}

double overheadOf(const Result& result, std::span<const std::uint32_t> detectors) {
  double overhead = 1;
  bool keepsShadow = false;
  bool hasClaims = false;
  for (const std::uint32_t index : detectors) {
    overhead += result.detectors[index].cost;
    keepsShadow = keepsShadow || result.detectors[index].steadyName == spec::kAllMemory;
    hasClaims = hasClaims || result.detectors[index].steadyName.empty();
  }
  return overhead + (keepsShadow ? result.shadowCost : 0) + (hasClaims ? result.freesCost : 0);
}

void summarise(Result& result) {
  tallyOutcomes(result);
  rateDetectors(result);
  relateCoverage(result);
  if (result.hardens) result.plain = plainBuildOf(result);
  std::vector<std::uint32_t> all;
  for (std::uint32_t index = 0; index < result.detectors.size(); ++index)
    if (result.hardens || !result.detectors[index].isProvedAway) all.push_back(index);
  result.overhead = overheadOf(result, all);
}

} // namespace tacit::inject
