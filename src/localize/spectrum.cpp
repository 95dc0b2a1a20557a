#include "localize/spectrum.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace tacit::localize {
namespace {

using FileAndLine = std::pair<std::uint32_t, std::uint32_t>;

std::set<FileAndLine> linesWithSites(const model::SiteTable& table) {
  std::set<FileAndLine> lines;
  for (const model::Site& site : table.sites)
    if (site.isStep() || site.hasValue())
      lines.emplace(table.functions[site.function].file, site.line);
  return lines;
}

} // namespace

double suspiciousness(Formula formula, const Runs& some, const Runs& all) {
  const double failed = some.failed;
  const double passed = some.passed;
  if (formula == Formula::Op2) return failed - (passed / (all.passed + 1.0));
  if (some.failed == 0) return 0;
  if (formula == Formula::Ochiai) return failed / std::sqrt(all.failed * (failed + passed));
  if (formula == Formula::Tarantula) {
    const double share = failed / all.failed;
    return share / (share + (some.passed == 0 ? 0 : passed / all.passed));
  }
  const double against = passed + (all.failed - failed);
  return against == 0 ? (failed * failed) + 1 : failed * failed / against;
}

Spectrum::Spectrum(const Evidence& evidence, const Scope& scope)
    : program_(evidence.program), totals_(evidence.totals()),
      tests_(findTestCode(program_.table(), scope)), passed_(program_.size()),
      observed_(program_.size()) {
  indexLines();
  for (const RunRecord& run : evidence.runs) count(run);
  for (SiteId site = 0; site < program_.size(); ++site)
    if (program_.site(site).kind == model::Site::Kind::Branch && ownLines_[site] != model::kNone &&
        passed_[site].total() == 0 && observed(site).failed > 0)
      lines_[ownLines_[site]].cutsOff =
          std::max(lines_[ownLines_[site]].cutsOff, shareCutOffBy(site));
}

/// The first line after the step that never ran, and those below it down to one that did.
double Spectrum::shareCutOffBy(SiteId step) const {
  const auto isDead = [&](LineId line) { return lines_[line].ran.total() == 0; };
  const auto first = std::ranges::find_if(following_[step], isDead);
  if (first == following_[step].end()) return 0;
  double all = 0;
  double dead = 0;
  bool isCutOff = false;
  for (const LineId line : byFunction_[program_.site(step).function]) {
    const model::LineWork& work = lines_[line].work;
    const std::uint32_t amount = work.arithmetic + work.conditions + work.calls;
    isCutOff = line == *first || (isCutOff && isDead(line));
    all += amount;
    dead += isCutOff ? amount : 0;
  }
  return dead / std::max(1.0, all);
}

void Spectrum::indexLines() {
  const model::SiteTable& table = program_.table();
  const std::set<FileAndLine> withSites = linesWithSites(table);

  // The instances of a template share their lines.
  std::map<FileAndLine, LineId> ids;
  byFunction_.resize(table.functions.size());
  for (std::uint32_t function = 0; function < table.functions.size(); ++function) {
    if (tests_.leftOut[function]) continue;
    for (const model::LineWork& work : table.functions[function].lines) {
      const FileAndLine place(table.functions[function].file, work.line);
      if (work.arithmetic + work.conditions + work.constants + work.stores + work.calls == 0 &&
          !withSites.contains(place))
        continue;
      const auto [id, isNew] = ids.try_emplace(place, lines_.size());
      if (isNew) lines_.push_back({.function = function, .work = work});
      byFunction_[function].push_back(id->second);
    }
  }

  for (const model::Site& site : table.sites) {
    const auto idOfLine = [&](std::uint32_t line) {
      const auto id = ids.find({table.functions[site.function].file, line});
      return id == ids.end() || tests_.leftOut[site.function] ? model::kNone : id->second;
    };
    ownLines_.push_back(idOfLine(site.line));
    std::vector<LineId>& following = following_.emplace_back();
    for (const std::uint32_t line : site.lines)
      if (const LineId id = idOfLine(line); id != model::kNone) following.push_back(id);
  }
}

std::vector<LineId> Spectrum::linesDecidedBy(SiteId step) const {
  const SiteId first = program_.choiceOf(step);
  const SiteId other = step == first ? first + 1 : first;
  std::vector<LineId> lines = following_[step];
  if (other < program_.size() && program_.site(other).isStep() && program_.choiceOf(other) == first)
    std::erase_if(lines,
                  [&](LineId line) { return std::ranges::count(following_[other], line) != 0; });
  return lines;
}

std::vector<LineId> Spectrum::linesOfRun(const RunRecord& run) const {
  std::vector<bool> seen(lines_.size());
  std::vector<LineId> lines;
  for (const SiteId site : run.covered) {
    for (const LineId line : following_[site]) {
      if (!seen[line]) lines.push_back(line);
      seen[line] = true;
    }
  }
  return lines;
}

void Spectrum::count(const RunRecord& run) {
  for (const LineId line : linesOfRun(run)) lines_[line].ran.count(run.failed());
  SiteId lastChoice = model::kNone;
  for (const SiteId site : run.covered) {
    passed_[site].count(run.failed());
    if (!program_.site(site).isStep() || program_.choiceOf(site) == lastChoice) continue;
    lastChoice = program_.choiceOf(site);
    observed_[lastChoice].count(run.failed());
  }
}

} // namespace tacit::localize
