#include "cli/rule_checker.h"

#include "base/error.h"
#include "import/import.h"
#include "spec/rules.h"
#include "summary/folder.h"
#include "temporal/program_events.h"

#include <algorithm>

namespace tacit::cli {
namespace {

class WatchedRun final : public model::RowSink {
public:
  WatchedRun(const temporal::Watcher::Wanted& wanted, const std::set<std::string>& names)
      : events(watcher, [&names](const std::string& name, const model::EventSite&) {
          return names.contains(name);
        }) {
    watcher.watch(wanted);
  }

  void addModule(const std::string&, std::uint32_t, const model::ModulePtr&) override {}
  void addRows(std::uint32_t, std::span<const wire::Word>) override {}
  bool wantsEvents() const override { return true; }
  void addEvents(std::span<const wire::Word> words) override { events.add(words); }

  temporal::Watcher watcher;
  temporal::ProgramEvents events;
};

} // namespace

RuleChecker::RuleChecker(const spec::Spec& spec) : specPath_(spec.path) {
  for (const spec::RuleLine& line : spec.rules) {
    if (line.origin == spec::Line::Origin::Rejected) continue;
    const model::Rule rule = spec::currentRule(spec, line.rule);
    wanted_[rule] |= forbiddenBy(rule.pattern);
    events_.insert({rule.first, rule.second});
    totals_.push_back({{&line, rule}});
  }
}

std::unique_ptr<model::RowSink> RuleChecker::begin() const {
  return std::make_unique<WatchedRun>(wanted_, events_);
}

bool RuleChecker::end(const collect::Run& run, const collect::RunResult& result,
                      model::RowSink& sink) {
  auto& [watcher, events] = static_cast<WatchedRun&>(sink);
  // A crash would make a leak of every object. A time-out may well be the work of a missed unlock.
  const bool isCutShort =
      (result.wasKilled() && result.status != collect::RunResult::kTimedOutStatus) ||
      result.recording.outlived;
  events.finish(isCutShort);
  if (isCutShort && events.hasEvents())
    notes_.insert("some run crashed or left a process running, so what it had not yet released or "
                  "answered is not reported");
  for (std::string& notice : events.notices()) notes_.insert(std::move(notice));
  return addUp(watcher, run.name, result.outcome == collect::Outcome::Passed);
}

bool RuleChecker::addUp(const temporal::Watcher& watcher, const std::string& run, bool passed) {
  const auto sightings = watcher.sightings(run);
  bool brokeAny = false;
  for (auto& [found, isChecked] : totals_) {
    const model::Pattern pattern = found.rule.pattern;
    const temporal::Watcher::Sighting& seen = sightings.at(found.rule);
    isChecked |= (seen.sawFirst && pattern != model::Pattern::AlwaysPrecedes) ||
                 (seen.sawSecond && forbids(pattern, model::Fault::Early));
    std::vector<model::Breach> breaches = seen.breaches;
    std::erase_if(breaches, [&](const auto& each) { return !forbids(pattern, each.fault); });
    if (breaches.empty()) continue;
    brokeAny = true;
    ++found.runs;
    for (const model::Fault fault : model::kFaults) {
      const std::uint64_t count = seen.counts[static_cast<std::size_t>(fault)];
      if (count == 0 || !forbids(pattern, fault)) continue;
      found.count += count;
      if (passed) found.inPassingRuns |= bitOf(fault);
    }
    temporal::merge(found.breaches, breaches);
  }
  return brokeAny;
}

check::Result RuleChecker::checkLogs(const std::vector<std::string>& files,
                                     const import::EventLogOptions& options) {
  if (!hasRules())
    throw Error("'" + specPath_ + "' has no rules to hold a log to; import a good log, then save");
  check::Result result{.specPath = specPath_, .runs = files.size()};
  for (const std::string& file : files) {
    temporal::Watcher watcher;
    watcher.watch(wanted_);
    import::EventLogReader reader(options, watcher);
    summary::Folder unused;
    const import::Input input = import::fileInput(file);
    for (std::string& warning :
         importTraces({input}, import::Format::Events, unused, &reader).warnings)
      notes_.insert(std::move(warning));
    result.runsViolating += addUp(watcher, input.name, /*passed=*/true) ? 1 : 0;
  }
  finish(result);
  return result;
}

void RuleChecker::finish(check::Result& result) const {
  for (const auto& [found, isChecked] : totals_) {
    const model::Rule& rule = found.rule;
    if (isChecked)
      result.rules.checked.push_back(found.line);
    else
      result.rules.unchecked.push_back(
          {found.line, (rule.pattern == model::Pattern::AlwaysPrecedes ? rule.second : rule.first) +
                           " never occurred" +
                           (rule.scope == model::Scope::Object ? " on an object" : "")});
    if (found.count != 0) result.rules.broken.push_back(found);
  }
  std::ranges::copy(notes_, std::back_inserter(result.notes));
}

} // namespace tacit::cli
