#include "diff/diff.h"

#include "diff/details.h"
#include "diff/meaning.h"
#include "spec/carry.h"
#include "spec/match.h"

#include <algorithm>
#include <tuple>

namespace tacit::diff {
namespace {

std::vector<Difference> allLinesOf(const spec::Entry& entry) {
  std::vector<Difference> lines;
  for (const spec::Line& line : entry.lines)
    if (line.origin != spec::Line::Origin::Rejected && !line.isDetail)
      lines.push_back({.line = line});
  return lines;
}

std::vector<spec::Subject> subjectsOf(const std::vector<spec::Entry>& entries) {
  std::vector<spec::Subject> subjects;
  subjects.reserve(entries.size());
  for (const spec::Entry& entry : entries) subjects.push_back(entry.subject);
  return subjects;
}

void absorb(spec::Entry& into, const spec::Entry& entry) {
  into.lines.insert(into.lines.end(), entry.lines.begin(), entry.lines.end());
  if (into.outline.empty()) into.outline = entry.outline;
  into.types.insert(entry.types.begin(), entry.types.end());
  into.constants.insert(entry.constants.begin(), entry.constants.end());
}

/// With the entries that a person added for a point folded into the one that was saved for it.
std::vector<spec::Entry> oneEntryEach(const spec::Spec& whole) {
  spec::Spec loose;
  std::vector<spec::Entry> entries;
  for (const spec::Entry& entry : whole.entries)
    (entry.subject.signature.empty() && entry.subject.kind != model::Contract::Kind::Type
         ? loose.entries
         : entries)
        .push_back(entry);
  const std::vector<spec::Match> matches = spec::match(loose, subjectsOf(entries));
  for (const spec::Match& each : matches) absorb(entries[each.subject], loose.entries[each.entry]);
  for (std::size_t i = 0; i < loose.entries.size(); ++i)
    if (!std::ranges::binary_search(matches, i, {}, &spec::Match::entry))
      entries.push_back(loose.entries[i]);
  return entries;
}

/// A rejected line that the program still keeps is no news.
void dropRejected(std::vector<Difference>& differences, const spec::Entry& other) {
  std::erase_if(differences, [&](const Difference& each) {
    return each.line.origin == spec::Line::Origin::Learned &&
           std::ranges::any_of(other.lines, [&](const spec::Line& line) {
             return line.origin == spec::Line::Origin::Rejected &&
                    claimText(line) == claimText(each.line);
           });
  });
}

Change changeBetween(const spec::Entry& before, const spec::Entry& after, logic::Solver& solver) {
  using enum Change::Verdict;
  Change change{.subject = after.subject};
  Meaning meaning(before, after, solver);
  change.lost = meaning.lost();
  change.gained = meaning.gained();
  dropRejected(change.gained, before);
  if (change.lost.empty()) change.verdict = Stronger;
  if (change.gained.empty()) change.verdict = Weaker;
  return change;
}

} // namespace

Comparison compare(const spec::Spec& before, const spec::Spec& after) {
  spec::Spec older{.renames = before.renames, .entries = oneEntryEach(before)};
  older.renames.insert(older.renames.end(), after.renames.begin(), after.renames.end());
  std::vector<spec::Entry> newer = oneEntryEach(after);
  const std::vector<spec::Match> matches = spec::match(older, subjectsOf(newer));

  std::vector<spec::Entry> carried(newer.size());
  for (const spec::Match& each : matches)
    absorb(carried[each.subject],
           spec::carry(older, older.entries[each.entry], newer[each.subject]));

  Comparison comparison;
  const auto record = [&](Change change) {
    if (!change.lost.empty() || !change.gained.empty())
      comparison.changes.push_back(std::move(change));
  };
  logic::Solver solver;
  for (std::size_t i = 0; i < newer.size(); ++i) {
    keepRivalDetails(carried[i], newer[i]);
    Change change{Change::Verdict::Added, newer[i].subject, allLinesOf(carried[i]),
                  allLinesOf(newer[i])};
    const bool haveRivals = std::ranges::any_of(carried[i].lines, &spec::Line::isDetail) ||
                            std::ranges::any_of(newer[i].lines, &spec::Line::isDetail);
    if (change.gained.empty() && !haveRivals) {
      change.verdict = Change::Verdict::Removed;
    } else if (change.lost.empty() && !haveRivals) {
      dropRejected(change.gained, carried[i]);
    } else {
      change = changeBetween(carried[i], newer[i], solver);
      if (change.lost.empty() && change.gained.empty()) ++comparison.unchanged;
    }
    record(std::move(change));
  }
  for (std::size_t i = 0; i < older.entries.size(); ++i)
    if (!std::ranges::binary_search(matches, i, {}, &spec::Match::entry))
      record(
          {Change::Verdict::Removed, older.entries[i].subject, allLinesOf(older.entries[i]), {}});

  std::ranges::sort(comparison.changes, {}, [](const Change& change) {
    const spec::Subject& subject = change.subject;
    return std::tie(subject.file, subject.name, subject.signature, subject.ordinal, change.verdict);
  });
  return comparison;
}

} // namespace tacit::diff
