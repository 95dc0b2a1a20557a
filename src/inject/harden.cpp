#include "inject/harden.h"

#include "inject/detectors.h"
#include "spec/hardening.h"
#include "spec/text.h"

#include <algorithm>

namespace tacit::inject {
namespace {

using NamesByOwner = std::map<std::string, std::set<std::string>>;

std::vector<spec::Steady> steadyLinesOf(const NamesByOwner& names) {
  std::vector<spec::Steady> lines;
  for (const auto& [owner, own] : names)
    lines.push_back({.function = owner, .names = {own.begin(), own.end()}});
  return lines;
}

/// Nothing but the program writes a local whose address is never taken, so it needs no evidence.
/// Memory does: a function that never ran may read what a library has written.
std::vector<spec::Steady> candidatesOf(const Baseline& baseline,
                                       const std::vector<spec::Steady>& earlier) {
  const model::SiteMap& map = baseline.sites();
  std::set<std::string> ran;
  for (const Trial& trial : baseline.trials())
    for (const auto& [site, count] : trial.counts)
      ran.insert(map.functions[map.sites[site].function].name);
  NamesByOwner names;
  for (const model::SiteMap::Function& function : map.functions) {
    for (const std::string& listed : function.steadyNames) {
      const auto [owner, name] = steadyNameOf(function.name, listed);
      const bool isLocal = owner != spec::kEveryFunction && name != spec::kAllMemory;
      if (isLocal || ran.contains(function.name)) names[owner].insert(name);
    }
  }
  std::vector<spec::Steady> lines = steadyLinesOf(names);
  for (spec::Steady& line : lines)
    if (const auto old = std::ranges::find(earlier, line.function, &spec::Steady::function);
        old != earlier.end())
      line.comments = old->comments;
  return lines;
}

void dropBroken(Hardened& hardened, const std::set<std::string>& broken) {
  for (spec::Steady& steady : hardened.spec.hardening.steady) {
    hardened.unsteadyNames += std::erase_if(steady.names, [&](const std::string& name) {
      return broken.contains(spec::steadyId(steady.function, name));
    });
    hardened.steadyNames += steady.names.size();
  }
  std::erase_if(hardened.spec.hardening.steady,
                [](const spec::Steady& steady) { return steady.names.empty(); });
  for (spec::Entry& entry : hardened.spec.entries) {
    for (spec::Line& line : entry.lines) {
      if (line.isDetail || !broken.contains(spec::idOf(entry, line))) continue;
      if (line.origin == spec::Line::Origin::Written) hardened.brokenByHand.push_back(line.source);
      if (line.origin != spec::Line::Origin::Learned) continue;
      line.origin = spec::Line::Origin::Rejected;
      ++hardened.rejectedLines;
    }
  }
}

} // namespace

spec::Hardening impliedHardening(const spec::Spec& spec, const model::SiteMap& map) {
  const std::set<std::string> guarded = spec::functionsOf(spec);
  NamesByOwner names;
  for (const model::SiteMap::Function& function : map.functions) {
    if (!guarded.contains(function.name)) continue;
    for (const std::string& listed : function.impliedNames) {
      const auto [owner, name] = steadyNameOf(function.name, listed);
      names[owner].insert(name);
    }
  }
  return {.redundant = true, .steady = steadyLinesOf(names)};
}

Hardened harden(Rig& rig, spec::Spec spec, std::uint64_t leastRuns) {
  Overlays overlays(rig);
  Baseline baseline(rig, overlays);
  dropIllSupported(spec, leastRuns, baseline, overlays);
  spec.hardening = {.redundant = true, .steady = candidatesOf(baseline, spec.hardening.steady)};
  const Overlay checked = overlays.checked({.text = spec::specText(spec)});
  std::set<std::string> broken;
  for (const std::vector<Firing>& firings : baseline.firingsUnder(checked, baseline.allRuns()))
    for (const Firing& firing : firings) broken.insert(firing.id);
  Hardened hardened{.spec = std::move(spec)};
  dropBroken(hardened, broken);
  return hardened;
}

} // namespace tacit::inject
