#include "base/files.h"
#include "base/text.h"
#include "check/testable.h"
#include "cli/commands.h"
#include "cli/inference.h"
#include "cli/order_profile.h"
#include "cli/output.h"
#include "spec/bind.h"
#include "spec/learn.h"
#include "spec/match.h"
#include "spec/rules.h"
#include "spec/text.h"

#include <algorithm>
#include <filesystem>

namespace tacit::cli {
namespace {

using Origin = spec::Line::Origin;

/// The spec that is about to be replaced, or the start of a new one.
spec::Spec previousSpec(const std::string& path) {
  std::error_code missing;
  if (path != "-" && path != "/dev/stdout" && std::filesystem::is_regular_file(path, missing))
    if (const std::string bytes = readFile(path); !trimmed(decodeText(bytes)).empty())
      return spec::parseSpec(bytes, path);
  return {.openingComments = {"# 'tacit save' rewrites the lines that end in a @tag, and keeps "
                              "those that you add or edit.",
                              "# To be rid of a line for good, put 'reject' before it."}};
}

bool isWritten(const spec::Line& line) { return line.origin == Origin::Written; }

/// Points at the names in people's lines that the program does not have.
void warnOfUnknownNames(const spec::Spec& saved, const profile::Profile& profile) {
  std::vector<spec::Subject> subjects;
  std::vector<std::pair<const model::Point*, const model::TypeView*>> places;
  for (const auto& [fingerprint, summary] : profile.summaries) {
    subjects.push_back(spec::subjectOf(*summary.point));
    places.emplace_back(summary.point.get(), nullptr);
    for (const model::TypeView& view : summary.point->views) {
      subjects.push_back(spec::subjectOf(view));
      places.emplace_back(summary.point.get(), &view);
    }
  }
  const std::vector<spec::Match> matches = spec::match(saved, subjects);
  for (std::size_t i = 0; i < saved.entries.size(); ++i) {
    const spec::Entry& entry = saved.entries[i];
    if (std::ranges::none_of(entry.lines, isWritten)) continue;
    const auto found = std::ranges::lower_bound(matches, i, {}, &spec::Match::entry);
    if (found == matches.end() || found->entry != i) {
      say(spec::mistakeAt(saved, entry.source, entry.subject.name,
                          "warning: " + spec::whyUnmatched(saved, entry, subjects)));
      continue;
    }
    const auto [point, view] = places[found->subject];
    for (const spec::BoundLine& bound : spec::bind(saved, entry, *point, view))
      if (isWritten(*bound.line) && !bound.unknownName.empty())
        say(spec::mistakeAt(saved, bound.line->source, bound.unknownName,
                            "warning: " + bound.problem()));
  }
}

std::string contentsOf(const spec::Spec& saved) {
  std::map<Origin, std::uint64_t> lines;
  std::uint64_t points = 0;
  std::uint64_t details = 0;
  for (const spec::Entry& entry : saved.entries) {
    points += entry.lines.empty() ? 0 : 1;
    for (const spec::Line& line : entry.lines)
      ++(line.isDetail && line.origin == Origin::Learned ? details : lines[line.origin]);
  }
  std::string text =
      counted(lines[Origin::Learned], "learned line") + " at " + counted(points, "point");
  const auto rules = std::ranges::count(saved.rules, Origin::Learned, &spec::RuleLine::origin);
  for (const spec::RuleLine& line : saved.rules) ++lines[line.origin];
  if (rules != 0) text += ", " + counted(rules, "rule");
  if (details != 0) text += ", " + counted(details, "detail");
  if (lines[Origin::Written] != 0)
    text += ", " + withCommas(lines[Origin::Written]) + " written by hand";
  if (lines[Origin::Rejected] != 0)
    text += ", " + withCommas(lines[Origin::Rejected]) + " rejected";
  return text;
}

/// A profile of only values, or only events, says nothing against the other lines.
void keepWhatWasNotRecorded(const spec::Spec& previous, bool hasValues, bool hasEvents,
                            spec::Spec& next) {
  if (!hasEvents && !previous.rules.empty()) {
    next.rules = previous.rules;
    for (spec::RuleLine& line : next.rules) line.rule = currentRule(previous, line.rule);
    next.closingComments = previous.closingComments;
    say("kept the rules as they were, since the profile has no events");
  }
  if (hasEvents && !hasValues && !previous.entries.empty()) {
    next.entries = previous.entries;
    next.renames = previous.renames;
    say("kept the contracts as they were, since the profile has no values");
  }
}

class Save : public Command {
public:
  Options options() override {
    return {{"-o,--output", &path_, "FILE", "The spec to write or update"},
            {"--brief", &isBrief_, "", "Leave out the details, which only tacit check uses"}};
  }

  int run() override {
    const spec::Spec previous = previousSpec(path_);
    warnOfLostRuns(profileFolder);
    const profile::Profile profile = profile::load(profileFolder);
    if (profile.tally.passedRuns == 0)
      throw Error("'" + profileFolder +
                  "' has no passing run to save; run 'tacit learn' on tests that pass");
    const report::Findings findings = findingsOf(profile, {}, false, !isBrief_);
    spec::Learned learned =
        spec::specOf(findings.contracts, std::filesystem::path(path_).parent_path());
    const std::size_t untestable = check::dropUntestable(learned.spec, profile.summaries);
    const temporal::Summary events = eventsIn(profileFolder);
    learned.spec.rules = ruleLinesOf(events);
    spec::Spec next = spec::updated(previous, std::move(learned.spec));
    keepWhatWasNotRecorded(previous, !profile.summaries.empty(), !events.empty(), next);
    const std::string text = spec::specText(next);
    Output{.file = path_}.write(text);

    for (const std::string& note : findings.notes) warn(note);
    for (const std::string& warning : learned.warnings) warn(warning);
    // Read back, so that the warnings give the lines' new places.
    if (!profile.summaries.empty()) warnOfUnknownNames(spec::parseSpec(text, path_), profile);
    if (untestable != 0)
      say("left out " + counted(untestable, "line") + " whose values 'tacit check' would not have");
    say("saved " + path_ + ": " + contentsOf(next));
    return kSuccess;
  }

private:
  std::string path_ = "tacit.spec";
  bool isBrief_ = false;
};

} // namespace

CommandPtr makeSave() { return std::make_unique<Save>(); }

} // namespace tacit::cli
