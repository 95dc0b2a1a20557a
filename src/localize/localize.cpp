#include "localize/localize.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "localize/explain.h"
#include "localize/load.h"
#include "localize/paths.h"
#include "localize/screening.h"
#include "profile/profile.h"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

namespace tacit::localize {
namespace {

/// The contracts of the functions of the first lines are inferred, up to this many.
constexpr std::size_t kSuspectFunctions = 12;
constexpr std::size_t kPathsWithInvariants = 5;
constexpr std::size_t kLastStepsListed = 8;
constexpr std::int64_t kFarthestFromFault = 10;

void expectBothOutcomes(const Loaded& loaded, const Options& options) {
  const Runs runs = loaded.evidence.totals();
  const std::string aside = loaded.notes.empty() ? "" : " (" + joined(loaded.notes, "; ") + ")";
  if (runs.failed == 0)
    throw Error(
        fmt::format("there is no failing run among the {} with paths{}; add one with 'tacit learn "
                    "--record all', and if it exits 0 say so with '--outcome fail' or '--ask'",
                    withCommas(runs.total()), aside));
  if (runs.passed == 0 && runs.failed == 1)
    throw Error(fmt::format(
        "there is no passing run among the 1 with paths{}; add some of the same "
        "build with 'tacit learn --record all', and if that run was a whole suite, make "
        "each test a run of its own with --each or --ctest",
        aside));
  if (runs.passed == 0)
    throw Error(
        fmt::format("there is no passing run among the {} with paths{}; add some of the same build "
                    "with 'tacit learn --record all', to compare the failing ones with",
                    withCommas(runs.total()), aside));
  if (options.method == Method::Screeners && !loaded.evidence.hasValues())
    throw Error("no passing run has trained the screeners; they need 'tacit learn --record all', "
                "and a build without --tacit-paths");
}

class Localizer {
public:
  Localizer(const std::filesystem::path& profile, const Loaded& loaded, const Options& options)
      : profile_(profile), options_(options), scene_(loaded.evidence, options.scope),
        findings_(scene_, scoresByScreeners(scene_, options.screeners)),
        paths_(rankPaths(scene_, wire::kPathSteps)), result_{.method = options.method,
                                                             .formula = options.formula,
                                                             .runs = scene_.spectrum.totals(),
                                                             .notes = loaded.notes} {}

  Result run() && {
    expectSuspects();
    if (options_.method == Method::Combined) checkContracts();
    const std::vector<LineId> order = listLines();
    listBranches();
    listPaths();
    listFailures();
    const LineId fault = options_.fault.empty() ? order.front() : findFault();
    result_.fault = scene_.locateLine(fault);
    result_.points = measureScreeners(scene_, options_.screeners, fault, result_.failures);
    addNotes();
    return std::move(result_);
  }

private:
  void expectSuspects() const {
    const std::vector<Line>& lines = scene_.spectrum.lines();
    if (std::ranges::none_of(lines, [](const Line& line) { return line.ran.failed > 0; }))
      throw Error("the failing runs reached only tests and excluded code; build the code under "
                  "test with tacit-cc too, or name it with --include");
  }

  const summary::Summaries& summaries() {
    if (!summaries_) summaries_ = profile::load(profile_).summaries;
    return *summaries_;
  }

  /// The lines that a failing run reached, best first.
  std::vector<LineId> orderBy(const std::vector<double>& scores) const {
    const std::vector<Line>& lines = scene_.spectrum.lines();
    std::vector<LineId> order;
    for (LineId line = 0; line < lines.size(); ++line)
      if (lines[line].ran.failed > 0) order.push_back(line);
    std::ranges::sort(order, {}, [&](LineId line) {
      const model::SiteFunction& function = scene_.program.table().functions[lines[line].function];
      return std::tuple(-scores[line], std::string_view(scene_.program.fileOf(function).path),
                        lines[line].work.line);
    });
    return order;
  }

  void checkContracts() {
    if (options_.invariants == Invariants::None) return;
    std::set<std::uint32_t> functions;
    for (const LineId line : orderBy(combine(cluesOf(findings_))))
      if (options_.invariants == Invariants::All || functions.size() < kSuspectFunctions)
        functions.insert(scene_.spectrum.lines()[line].function);
    findings_.breaches = findBreaches(scene_, summaries(), functions);
    result_.broken = findings_.breaches->invariants;
  }

  /// A path speaks against its conditions, and a little less against the lines that they lead to.
  std::vector<double> scoresByPaths() const {
    constexpr double kOfLinesAlong = 0.9;
    std::vector<double> scores(scene_.spectrum.lines().size());
    for (const RankedPath& path : paths_) {
      for (const SiteId step : scene_.evidence.tree.stepsOf(path.node)) {
        for (const LineId line : scene_.spectrum.linesFrom(step))
          scores[line] = std::max(scores[line], kOfLinesAlong * path.scores.importance);
        if (const LineId line = scene_.spectrum.lineOf(step); line != model::kNone)
          scores[line] = std::max(scores[line], path.scores.importance);
      }
    }
    return scores;
  }

  std::vector<double> scoresOfLines(const std::vector<std::vector<double>>& clues) const {
    if (options_.method == Method::Combined) return combine(clues);
    if (options_.method == Method::Paths) return scoresByPaths();
    if (options_.method == Method::Screeners) return findings_.screeners;
    std::vector<double> scores;
    for (const Line& line : scene_.spectrum.lines())
      scores.push_back(suspiciousness(options_.formula, line.ran, result_.runs));
    return scores;
  }

  std::vector<LineId> listLines() {
    const std::vector<std::vector<double>> clues = cluesOf(findings_);
    const std::vector<double> scores = scoresOfLines(clues);
    const std::vector<double> byPaths = scoresByPaths();
    std::vector<LineId> order = orderBy(scores);
    std::vector<Suspect>& suspects = result_.lines;
    for (const LineId line : order) {
      Suspect suspect;
      static_cast<Location&>(suspect) = scene_.locateLine(line);
      suspect.score = scores[line];
      suspect.rank = !suspects.empty() && suspects.back().score == suspect.score
                         ? suspects.back().rank
                         : suspects.size() + 1;
      suspect.ran = scene_.spectrum.lines()[line].ran;
      for (std::size_t formula = 0; formula < kFormulaNames.size(); ++formula)
        suspect.byFormula[formula] =
            suspiciousness(static_cast<Formula>(formula), suspect.ran, result_.runs);
      suspect.byPaths = byPaths[line];
      suspect.byScreeners = findings_.screeners[line];
      if (suspects.size() < options_.top) suspect.evidence = explain(findings_, line);
      if (options_.withClues) suspect.clues = clues[line];
      suspects.push_back(std::move(suspect));
    }
    for (std::size_t i = suspects.size(); i-- > 0;)
      suspects[i].lastRank = i + 1 < suspects.size() && suspects[i + 1].rank == suspects[i].rank
                                 ? suspects[i + 1].lastRank
                                 : i + 1;
    if (options_.withClues) result_.clueNames = clueNames();
    result_.linesRun = std::ranges::count_if(scene_.spectrum.lines(),
                                             [](const Line& line) { return line.ran.total() > 0; });
    return order;
  }

  void listBranches() {
    for (SiteId site = 0; site < scene_.program.size(); ++site) {
      const Runs& runs = scene_.spectrum.passedThrough(site);
      if (scene_.program.site(site).isStep() && runs.failed > 0 && !scene_.spectrum.isLeftOut(site))
        result_.branches.push_back(
            {scene_.stepAt(site), suspiciousness(options_.formula, runs, result_.runs), runs});
    }
    std::ranges::sort(result_.branches, {}, [](const Branch& each) {
      return std::tuple(-each.score, std::string_view(each.file), each.line,
                        std::string_view(each.condition), each.taken);
    });
    if (options_.method != Method::Spectrum)
      result_.branches.resize(std::min(result_.branches.size(), options_.top));
  }

  void listPaths() {
    const bool hasInvariants =
        options_.invariants != Invariants::None &&
        (options_.method == Method::Combined || options_.method == Method::Paths);
    for (const RankedPath& ranked : foldPaths(scene_, paths_, options_.top)) {
      const PathTree::Node& node = scene_.evidence.tree[ranked.node];
      const std::vector<SiteId> steps = scene_.evidence.tree.stepsOf(ranked.node);
      Path path{ranked.scores, {}, scene_.spectrum.observed(node.first), node.executed,
                ranked.folded, {}};
      for (const SiteId step : steps) path.steps.push_back(scene_.stepAt(step));
      if (hasInvariants && result_.paths.size() < kPathsWithInvariants)
        path.invariants = invariantsAlong(scene_, summaries(), steps);
      result_.paths.push_back(std::move(path));
    }
    result_.importances = compareKindsOfPath(scene_, paths_);
  }

  void listFailures() {
    for (const Story& story : scene_.evidence.stories) {
      const RunRecord& run = scene_.evidence.runs[story.run];
      FailedRun failure{.name = run.name, .reason = run.failure};
      if (!story.lastSteps.empty()) {
        const std::span<const SiteId> steps = story.lastSteps.back();
        for (const SiteId step : steps.last(std::min(steps.size(), kLastStepsListed)))
          failure.lastSteps.push_back(scene_.stepAt(step));
      }
      if (findings_.breaches)
        failure.invariantsBroken = findings_.breaches->brokenBy[result_.failures.size()];
      result_.failures.push_back(std::move(failure));
    }
  }

  /// The line itself, or one close by that ran, since what was left out has no code.
  LineId findFault() const {
    const std::string& text = options_.fault;
    const std::size_t colon = text.rfind(':');
    std::int64_t number = 0;
    const auto parsed = std::from_chars(text.data() + colon + 1, text.data() + text.size(), number);
    if (colon == std::string::npos || parsed.ptr != text.data() + text.size() || number < 1 ||
        number > UINT32_MAX)
      throw Error("--fault takes FILE:LINE, not '" + harmless(text) + "'");
    const std::string name = text.substr(0, colon);
    const std::string whole =
        std::filesystem::absolute(name.empty() ? "." : name).lexically_normal();
    std::pair<std::int64_t, LineId> nearest(INT64_MAX, model::kNone);
    for (LineId id = 0; id < scene_.spectrum.lines().size(); ++id) {
      const Line& line = scene_.spectrum.lines()[id];
      const std::string& path =
          scene_.program.fileOf(scene_.program.table().functions[line.function]).path;
      if (line.ran.total() > 0 && (path == whole || path.ends_with('/' + name)))
        nearest = std::min(nearest, {std::abs(line.work.line - number), id});
    }
    if (nearest.second == model::kNone)
      throw Error("no run reached a line of '" + harmless(name) +
                  "' outside the tests; give --fault a file that 'tacit localize' lists");
    if (nearest.first > kFarthestFromFault)
      throw Error("no run reached '" + harmless(text) + "'; the nearest line that ran is " +
                  std::to_string(scene_.spectrum.lines()[nearest.second].work.line));
    return nearest.second;
  }

  void addNotes() {
    const Evidence& evidence = scene_.evidence;
    std::vector<std::string>& notes = result_.notes;
    if (std::ranges::none_of(result_.lines,
                             [](const Suspect& line) { return line.ran.passed > 0; }))
      notes.emplace_back("no passing run reached any line that a failing one did; the runs may be "
                         "of different builds or programs");
    if (const std::set<std::string>& guessed = scene_.spectrum.tests().guessed; !guessed.empty())
      notes.push_back(fmt::format(
          "left out {}{} as test code, going by name; --include overrules that", *guessed.begin(),
          guessed.size() == 1 ? "" : " and " + counted(guessed.size() - 1, "other function")));
    for (const std::string& glob : scene_.spectrum.tests().idleGlobs)
      notes.push_back("no function or file matches '" + harmless(glob) + "'");
    if (evidence.stories.size() < result_.runs.failed)
      notes.push_back(fmt::format("the order of events and the screeners are from {} of the {} "
                                  "failing runs; the counts are from all",
                                  withCommas(evidence.stories.size()),
                                  withCommas(result_.runs.failed)));
    const auto partial = std::ranges::count_if(
        evidence.stories, [](const Story& story) { return story.rows.thinned; });
    if (findings_.breaches && partial > 0)
      notes.push_back(fmt::format("contracts were checked on only some of the calls of {}",
                                  counted(partial, "failing run")));
    if (evidence.cutRuns > 0)
      notes.push_back("the paths of " + counted(evidence.cutRuns, "run") + " are not whole");
    for (const std::string& file : scene_.sources.missing())
      notes.push_back(displayPath(file) +
                      " is gone or has changed since it was compiled, so its lines are not shown");
  }

  const std::filesystem::path& profile_;
  const Options& options_;
  Scene scene_;
  Findings findings_;
  std::vector<RankedPath> paths_;
  std::optional<summary::Summaries> summaries_;
  Result result_;
};

} // namespace

Result localize(const std::filesystem::path& profile, const Options& options) {
  const Loaded loaded = loadEvidence(profile);
  expectPaths(loaded, profile);
  expectBothOutcomes(loaded, options);
  return Localizer(profile, loaded, options).run();
}

} // namespace tacit::localize
