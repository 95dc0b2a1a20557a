#include "check/checker.h"

#include "base/text.h"
#include "model/syntax.h"

#include <algorithm>

namespace tacit::check {
namespace {

std::string whyUndecided(const spec::Line& line, const std::optional<model::Expr>& lack,
                         bool undecided) {
  if (lack) return "'" + model::print(*lack) + "' was not recorded where the line applies";
  if (undecided) return "a value of it was absent wherever it applied";
  if (line.when) return "its condition never held";
  if (line.role == model::Role::Step) return "the loop never repeated";
  return line.role == model::Role::Ensures ? "no call returned" : "it could not be evaluated";
}

} // namespace

void Checker::Total::merge(const Total& other) {
  held |= other.held;
  undecided |= other.undecided;
  if (other.broken == 0) return;
  if (broken == 0 || other.order() < order()) {
    first = other.first;
    obligation = other.obligation;
    checks = other.checks;
  }
  broken += other.broken;
  inPassingRun |= other.inPassingRun;
  runs.insert(other.runs.begin(), other.runs.end());
}

void Checker::end(const RunSummary& run, const RunChecker* rows) {
  runs_.emplace(run.index, run);
  if (rows == nullptr) return;
  rows_ += rows->rows();
  malformedRows_ += rows->malformedRows();
  for (const auto& [point, visited] : rows->visited()) {
    std::vector<Total>& totals = totals_[visited.checks];
    totals.resize(visited.outcomes.size());
    for (std::size_t i = 0; i < totals.size(); ++i) {
      const Outcome& outcome = visited.outcomes[i];
      totals[i].held |= outcome.held;
      totals[i].undecided |= outcome.undecided;
      if (outcome.broken == 0) continue;
      totals[i].merge({.broken = outcome.broken,
                       .inPassingRun = run.failure.empty(),
                       .runs = {run.index},
                       .first = *outcome.first,
                       .obligation = &visited.checks->obligations()[i],
                       .checks = visited.checks});
    }
  }
}

std::map<const spec::Line*, Checker::LineTotal> Checker::totalsByLine() const {
  std::map<const spec::Line*, LineTotal> lines;
  for (const auto& [checks, totals] : totals_) {
    for (std::uint32_t i = 0; i < totals.size(); ++i) {
      const Obligation& obligation = checks->obligations()[i];
      if (!placement_.stands(obligation)) continue;
      LineTotal& line = lines[obligation.line];
      const bool isDoubtful = totals[i].broken != 0 && !obligation.doubt.empty();
      (isDoubtful ? line.doubtful : line.sure).merge(totals[i]);
      // The least, so that the order of the points does not show.
      if (const auto lack = checks->lackOf(i); lack && (!line.lack || *lack < *line.lack))
        line.lack = lack;
    }
  }
  return lines;
}

std::vector<Violation> Checker::violationsOf(std::vector<const Total*> totals) const {
  std::ranges::sort(totals, {}, [](const Total* total) {
    return std::pair(total->order(), total->obligation->line->source.line);
  });
  std::vector<Violation> violations;
  violations.reserve(totals.size());
  for (const Total* total : totals) {
    const Obligation& obligation = *total->obligation;
    violations.push_back({{obligation.entry, obligation.line},
                          obligation.invariant,
                          total->checks->point(),
                          obligation.onEntry,
                          total->broken,
                          total->runs.size(),
                          total->inPassingRun,
                          runs_.at(*total->runs.begin()).name,
                          total->first.evidence,
                          total->first.stack,
                          total->first.stackIsCut});
  }
  return violations;
}

std::vector<std::string> Checker::notes() const {
  std::set<std::string> notes;
  for (const auto& [checks, totals] : totals_)
    if (checks->overflowed())
      notes.insert(spec::titleOf(spec::subjectOf(*checks->point())) + " took more than " +
                   counted(PointChecks::kMostRoutes, "path") +
                   "; on the rest, only values at its start and end were checked");
  if (malformedRows_ != 0)
    notes.insert("left out " + counted(malformedRows_, "malformed sample") +
                 "; the program may write through a stray pointer, so try it with "
                 "-fsanitize=address");
  return {notes.begin(), notes.end()};
}

Result Checker::finish() {
  placement_.settle();
  Result result{.specPath = spec_.path, .runs = runs_.size(), .notes = notes()};
  for (const auto& [index, run] : runs_)
    if (!run.failure.empty()) result.failedRuns.push_back({run.name, run.failure});

  const std::map<const spec::Line*, LineTotal> lines = totalsByLine();
  std::vector<const Total*> broken;
  std::vector<const Total*> doubtful;
  std::set<std::size_t> violating;
  for (const auto& [index, run] : runs_)
    if (run.brokeRule) violating.insert(index);
  const auto judge = [&](const SpecLine& line, const LineTotal& total) {
    violating.insert(total.sure.runs.begin(), total.sure.runs.end());
    if (total.sure.broken != 0) {
      broken.push_back(&total.sure);
      result.checked.push_back(line);
    } else if (total.doubtful.broken != 0) {
      doubtful.push_back(&total.doubtful);
      result.unchecked.push_back(
          {line, total.doubtful.obligation->doubt + ", and the line does not hold there", {}});
    } else if (total.sure.held) {
      result.checked.push_back(line);
    } else {
      result.unchecked.push_back(
          {line, whyUndecided(*line.line, total.lack, total.sure.undecided), {}});
    }
  };
  for (const spec::Entry& entry : spec_.entries) {
    for (const spec::Line& line : entry.lines) {
      if (const auto total = lines.find(&line); total != lines.end())
        judge({&entry, &line}, total->second);
      else if (line.origin != spec::Line::Origin::Rejected)
        result.unchecked.push_back(placement_.whyNowhere({&entry, &line}));
    }
  }
  result.runsViolating = violating.size();
  result.violations = violationsOf(std::move(broken));
  result.doubtful = violationsOf(std::move(doubtful));
  return result;
}

} // namespace tacit::check
