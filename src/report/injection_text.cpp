#include "base/files.h"
#include "base/text.h"
#include "report/injection.h"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>

namespace tacit::report {
namespace {

using inject::Detector;
using inject::Fault;
using inject::Rate;

constexpr std::size_t kFewRows = 10;

std::string percentOf(std::optional<double> share) {
  return share ? fmt::format("{:.0f}%", *share * 100) : "-";
}

/// "84.5% (80.1-88.1)".
std::string rateText(const Rate& rate) {
  if (rate.trials == 0) return "-";
  const auto [low, high] = rate.interval();
  return fmt::format("{:.1f}% ({:.1f}-{:.1f})", *rate.share() * 100, low * 100, high * 100);
}

/// "12/15 80% (55-93)".
std::string shortRateText(const Rate& rate) {
  if (rate.trials == 0) return "-";
  const auto [low, high] = rate.interval();
  return fmt::format("{}/{} {} ({:.0f}-{:.0f})", rate.hits, rate.trials, percentOf(rate.share()),
                     low * 100, high * 100);
}

void addOutcomeTable(Page& page, const inject::Result& result) {
  constexpr std::string_view kRow = "{:<8}{:>8}{:>10}  {:<22}{:<{}}{}";
  const std::size_t latencyWidth = result.plain ? 17 : 0;
  page.addLine({{"the detectors of a build with " + joined(flagsOf(result), " ")}});
  page.addGap();
  page.addLine(
      {{fmt::format(kRow, "outcome", "faults", "detected", "rate (95% interval)", "median latency",
                    latencyWidth, result.plain ? "without --tacit-harden" : ""),
        Ink::Bold}});
  for (std::size_t outcome = 0; outcome < result.outcomes.size(); ++outcome) {
    const auto& [rate, latency] = result.outcomes.at(outcome);
    page.addLine({{fmt::format(
        kRow, inject::kOutcomeNames.at(outcome), withCommas(rate.trials), withCommas(rate.hits),
        rateText(rate), latency ? counted(*latency, "step") : "-", latencyWidth,
        result.plain ? rateText(result.plain->outcomes.at(outcome).detected) : "")}});
  }
  page.addGap();
  page.addLine({{fmt::format("false alarms in {} of {}: {}", withCommas(result.falseAlarms.hits),
                             counted(result.falseAlarms.trials, "fault-free run"),
                             rateText(result.falseAlarms))}});
  page.addLine(
      {{fmt::format("overhead about {:.2f}x, by the work counted", result.overhead)},
       {result.plain ? fmt::format("; {:.2f}x without --tacit-harden", result.plain->overhead)
                     : ""}});
}

void addOmission(Page& page, std::size_t shown, std::size_t all) {
  if (shown < all)
    page.addLine({{"and " + withCommas(all - shown) + " more; --all lists them", Ink::Faint}});
}

void addFunctionTable(Page& page, const inject::Result& result, std::size_t most) {
  constexpr std::string_view kRow = "{:<23}{:<23}{:<21}{:>6}  {}";
  page.addGap();
  page.addLine({{fmt::format(kRow, "silent detected", "crash detected", "hang detected", "masked",
                             "function running"),
                 Ink::Bold}});
  const std::size_t shown = std::min(most, result.functions.size());
  for (const auto& [function, tallies] : std::span(result.functions).first(shown))
    page.addLine(
        {{fmt::format(kRow, shortRateText(tallies[0].detected), shortRateText(tallies[1].detected),
                      shortRateText(tallies[2].detected), tallies[3].detected.trials,
                      result.sites.functions[function].name)}});
  addOmission(page, shown, result.functions.size());
}

void addDetectorTable(Page& page, const inject::Result& result, bool all) {
  constexpr std::string_view kRow = "{:>8}  {:<19}{:>5}{:>7}{:>7}{:>8}  ";
  std::vector<const Detector*> detectors = bestDetectorsFirst(result);
  if (detectors.empty()) return;
  page.addGap();
  page.addLine(
      {{fmt::format(kRow, "detected", "of harmful faults", "first", "tight", "paths", "cost") +
            "detector",
        Ink::Bold}});
  std::size_t shown = 0;
  for (const Detector* each : detectors) {
    if (!all && (shown == kFewRows || each->detected.hits == 0)) break;
    ++shown;
    page.addLine(
        {{fmt::format(kRow, withCommas(each->detected.hits), rateText(each->detected), each->first,
                      percentOf(each->tightness), percentOf(each->pathCoverage),
                      fmt::format("{:.1f}%", each->cost * 100))},
         {each->title + ": ", Ink::Faint},
         {each->text}});
  }
  addOmission(page, shown, detectors.size());
}

void addFalseAlarms(Page& page, const inject::Result& result) {
  if (result.falseAlarms.hits != 0) page.addGap();
  for (const Detector& each : result.detectors)
    if (each.falseAlarms != 0)
      page.addLine({{"false alarm in " + counted(each.falseAlarms, "run") + "  ", Ink::Bad},
                    {each.title + ": ", Ink::Faint},
                    {each.text}});
}

void addCoverageBands(Page& page, const inject::Result& result) {
  if (!result.correlation) return;
  page.addGap();
  page.addLine({{"path coverage  claims that detected a harmful fault", Ink::Bold}});
  for (const inject::CoverageBand& band : result.bands)
    page.addLine({{fmt::format("{:<15}{}", percentOf(band.from) + " to " + percentOf(band.to),
                               shortRateText(band.detecting))}});
  page.addLine(
      {{fmt::format("rank correlation with the faults detected: {:.2f}", *result.correlation)}});
}

std::string placeOfFault(const inject::Result& setting, const Fault& fault) {
  const model::SiteMap::Site& site = setting.sites.sites[fault.site];
  const model::SiteMap::Function& function = setting.sites.functions[site.function];
  return fmt::format("{}:{} in {}, execution {}", displayPath(function.file), site.line,
                     function.name, withCommas(fault.execution));
}

std::string victimOfFault(const inject::Result& setting, const Fault& fault) {
  return fmt::format("bit {} of {} ({})", fault.bit, fault.victim,
                     fault.owner ? "in " + setting.sites.functions[*fault.owner].name : "global");
}

void addMissedFaults(Page& page, const inject::Result& result, std::size_t most) {
  std::size_t missed = 0;
  for (const Fault& fault : result.faults) {
    if (fault.outcome != inject::Outcome::Silent || !fault.detections.empty() || missed++ >= most)
      continue;
    if (missed == 1) {
      page.addGap();
      page.addLine({{"--replay  silent and undetected", Ink::Bold}});
    }
    page.addLine({{fmt::format("{:>8}  {}", fault.number, victimOfFault(result, fault))},
                  {" at " + placeOfFault(result, fault), Ink::Faint}});
  }
  addOmission(page, most, missed);
}

} // namespace

std::vector<std::string> flagsOf(const inject::Result& result) {
  std::vector<std::string> flags = {"--tacit-enforce=" + result.specPath};
  if (result.hardens) flags.emplace_back("--tacit-harden");
  return flags;
}

std::vector<const inject::Detector*> bestDetectorsFirst(const inject::Result& result) {
  std::vector<const Detector*> detectors;
  detectors.reserve(result.detectors.size());
  for (const Detector& detector : result.detectors) detectors.push_back(&detector);
  std::ranges::sort(detectors, {},
                    [](const Detector* each) { return std::pair(~each->detected.hits, each); });
  return detectors;
}

std::string injectionAsText(const inject::Result& result, bool all, Style style) {
  Page page(style);
  const std::size_t most = all ? SIZE_MAX : kFewRows;
  addOutcomeTable(page, result);
  addFunctionTable(page, result, most);
  addDetectorTable(page, result, all);
  addFalseAlarms(page, result);
  addCoverageBands(page, result);
  addMissedFaults(page, result, most);
  if (const auto& selection = result.selection) {
    page.addGap();
    page.addLine({{fmt::format("selected {} at about {:.2f}x; they keep {} of the detections",
                               counted(selection->detectors.size(), "detector"),
                               selection->overhead, rateText(selection->kept)),
                   Ink::Bold}});
  }
  if (!result.notes.empty()) page.addGap();
  for (const std::string& note : result.notes) page.addProse(label(0, "note"), {note});
  return page.text();
}

std::string faultAsText(const inject::Result& setting, const inject::Fault& fault,
                        const std::string& difference, Style style) {
  Page page(style);
  page.addLine({{fmt::format("fault {} of seed {}", fault.number, setting.seed), Ink::Bold}});
  page.addLine({label(2, "flags"), {joined(flagsOf(setting), " ")}});
  page.addLine({label(2, "run"), {setting.runs[fault.run]}});
  page.addLine({label(2, "at"), {placeOfFault(setting, fault)}});
  page.addLine({label(2, "flips"), {victimOfFault(setting, fault)}});
  const std::string& detail = difference.empty() ? fault.ending : difference;
  page.addLine({label(2, "outcome"),
                {std::string(inject::nameOf(fault.outcome))},
                {detail.empty() ? "" : ": " + detail}});
  if (fault.detections.empty()) page.addLine({label(2, "detected"), {"no", Ink::Bad}});
  for (const auto& [detector, latency] : fault.detections)
    page.addLine({label(2, "detected"),
                  {"after " + counted(latency, "step") + " in ", Ink::Good},
                  {setting.detectors[detector].title + ": " + setting.detectors[detector].text}});
  return page.text();
}

} // namespace tacit::report
