#include "base/text.h"
#include "localize/wording.h"
#include "report/localization.h"

#include <algorithm>
#include <span>

#include <fmt/core.h>

namespace tacit::report {
namespace {

/// Of each kind of evidence, the combined view shows only the first few.
constexpr std::size_t kFewInDigest = 3;

template <class Item>
std::span<const Item> firstItems(const std::vector<Item>& items, std::size_t count) {
  return std::span(items).first(std::min(items.size(), count));
}

std::string locationText(const localize::Location& location) {
  return placeText(location.file, location.line);
}

class LocalizationPage {
public:
  LocalizationPage(const localize::Result& result, Style style) : result_(result), page_(style) {
    page_.addLine({{fmt::format("{} and {}; the failing ones reach {} of {}",
                                counted(result.runs.failed, "failing run"),
                                counted(result.runs.passed, "passing run"),
                                withCommas(result.lines.size()), counted(result.linesRun, "line")),
                    Ink::Faint}});
  }

  void addLines(std::size_t top) {
    const auto shown = firstItems(result_.lines, top);
    for (const localize::Suspect& line : shown) {
      const bool isTied = line.rank != line.lastRank;
      page_.addGap();
      page_.addLine(
          {{isTied ? fmt::format("{}-{}. ", line.rank, line.lastRank)
                   : fmt::format("{}. ", line.rank),
            Ink::Keyword},
           {locationText(line), Ink::Bold},
           {" in " + line.function},
           {fmt::format("  score {:.3g}{}", line.score, isTied ? ", tied" : ""), Ink::Faint}});
      if (!line.source.empty()) page_.addLine({{"     | ", Ink::Faint}, {line.source, Ink::Guard}});
      for (const std::string& reason : line.evidence)
        page_.addProse({"     - ", Ink::Faint}, {reason});
    }
    if (shown.empty() || shown.back().lastRank == shown.size()) return;
    page_.addGap();
    page_.addLine({{fmt::format("The tie goes on for {}; --top {} shows all of it.",
                                counted(shown.back().lastRank - shown.size(), "more line"),
                                shown.back().lastRank),
                    Ink::Faint}});
  }

  void addBranches(std::size_t top) {
    if (!result_.branches.empty()) addHeading("Branches");
    for (const localize::Branch& branch : firstItems(result_.branches, top))
      page_.addProse({fmt::format("  {:.3g}  ", branch.score), Ink::Keyword},
                     {locationText(branch) + ' ' + localize::stepText(branch) + ": " +
                      localize::runsText(branch.ran, result_.runs)});
  }

  void addPaths(std::size_t top) {
    addHeading(result_.paths.empty() ? "No path makes a failure more likely." : "Paths");
    for (const localize::Path& path : firstItems(result_.paths, top)) {
      page_.addProse(
          {fmt::format("  importance {:.3f}  ", path.importance), Ink::Keyword},
          {fmt::format("increase {:.3f}; {}{}", path.increase,
                       localize::runsText(path.executed, result_.runs),
                       path.folded == 0 ? "" : "; and " + counted(path.folded, "similar path"))});
      addSteps(path.steps);
      for (const localize::PathInvariant& each : path.invariants)
        page_.addCode({"    along it, " + each.function + ' ', Ink::Faint},
                      {each.claim, Ink::Good});
    }
  }

  void addBroken(std::size_t top) {
    if (!result_.broken.empty())
      addHeading("Invariants that failing runs break, the earliest first");
    for (const localize::BrokenInvariant& broken : firstItems(result_.broken, top)) {
      page_.addCode({"  " + broken.function + "  ", Ink::Bold}, {broken.claim, Ink::Bad},
                    counted(broken.runs, "run"));
      if (!broken.values.empty()) page_.addProse({"    with ", Ink::Faint}, {broken.values});
    }
  }

  void addLastSteps() {
    const auto run = std::ranges::find_if(
        result_.failures, [](const localize::FailedRun& each) { return !each.lastSteps.empty(); });
    if (run == result_.failures.end()) return;
    addHeading("Last steps of " + run->name + " (" + run->reason + ")");
    addSteps(run->lastSteps);
  }

  void addPoints(std::size_t top) {
    if (result_.points.empty() || result_.points.front().violations == 0)
      return addHeading("No failing run violates a screener.");
    addHeading("Screened points, with cost and distance for " + locationText(*result_.fault));
    page_.addLine({{"  violations   cost  distance", Ink::Faint}});
    for (const localize::ScreenedPoint& point : firstItems(result_.points, top))
      if (point.cost && point.distance)
        page_.addProse(
            {fmt::format("  {:10}  {:.3f}  {:8.1f}  ", point.violations, *point.cost,
                         *point.distance)},
            {locationText(point) + ' ' + point.what + (point.selected ? " (selected)" : "")});
  }

  const std::string& text() const { return page_.text(); }

private:
  void addHeading(const std::string& text) {
    page_.addGap();
    page_.addLine({{text, Ink::Bold}});
  }

  void addSteps(const std::vector<localize::Step>& steps) {
    for (const localize::Step& step : steps)
      page_.addLine({{"    " + locationText(step) + " in " + step.function + "  ", Ink::Faint},
                     {localize::stepText(step)}});
  }

  const localize::Result& result_;
  Page page_;
};

} // namespace

std::string localizationAsText(const localize::Result& result, std::size_t top, Style style) {
  LocalizationPage page(result, style);
  const std::size_t few = std::min(top, kFewInDigest);
  page.addLines(result.method == localize::Method::Paths ? few : top);
  switch (result.method) {
  case localize::Method::Combined:
    page.addPaths(few);
    page.addBroken(few);
    break;
  case localize::Method::Paths: page.addPaths(top); break;
  case localize::Method::Spectrum: page.addBranches(top); break;
  case localize::Method::Screeners: page.addPoints(top); break;
  }
  page.addLastSteps();
  return page.text();
}

std::string selectedPointsAsText(const localize::Result& result) {
  std::string text = "# The points to screen. Build with --tacit-screen=FILE.\n";
  for (const localize::ScreenedPoint& point : result.points)
    if (point.selected)
      text += harmless(point.id + "  # " + locationText(point) + ", " + point.what) + '\n';
  return text;
}

} // namespace tacit::report
