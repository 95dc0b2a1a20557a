#include "spec/carry.h"
#include "spec/learn.h"
#include "spec/match.h"
#include "spec/rules.h"

#include <algorithm>
#include <set>

namespace tacit::spec {
namespace {

void appendAll(std::vector<std::string>& to, const std::vector<std::string>& more) {
  to.insert(to.end(), more.begin(), more.end());
}

/// Keeps what a person said of something that is going away.
void keepComments(std::vector<std::string>& to, const Comments& comments, const std::string& what) {
  if (comments.empty()) return;
  appendAll(to, comments.above);
  to.push_back("# " + what + (comments.beside.empty() ? "" : "  " + comments.beside));
}

void takeLine(Entry& into, const Line& line) {
  const std::string claim = claimText(line);
  const auto isLearnedAlike = [&](const Line& each) {
    return each.origin == Line::Origin::Learned && claimText(each) == claim;
  };
  if (line.origin != Line::Origin::Learned) {
    for (Line& each : into.lines)
      if (isLearnedAlike(each)) keepComments(into.closingComments, each.comments, "on: " + claim);
    std::erase_if(into.lines, isLearnedAlike);
    std::erase_if(into.lines, [&](const Line& each) {
      return each.origin == Line::Origin::Learned && each.comments.empty() &&
             tagOf(each) == line.replaces;
    });
    into.lines.push_back(line);
    return;
  }
  if (line.comments.empty()) return;
  const auto again = std::ranges::find_if(into.lines, isLearnedAlike);
  if (again != into.lines.end() && again->comments.empty())
    again->comments = line.comments;
  else
    keepComments(into.closingComments, line.comments, "no longer learned: " + claim);
}

/// Adds what people did in `saved`, which is in the same names as `into`.
void takeEdits(Entry& into, const Entry& saved) {
  for (const Line& line : saved.lines) takeLine(into, line);
  into.internals.insert(saved.internals.begin(), saved.internals.end());
  into.types.insert(saved.types.begin(), saved.types.end());
  into.constants.insert(saved.constants.begin(), saved.constants.end());
  appendAll(into.comments.above, saved.comments.above);
  if (into.comments.beside.empty())
    into.comments.beside = saved.comments.beside;
  else if (!saved.comments.beside.empty())
    into.comments.above.push_back(saved.comments.beside);
  appendAll(into.closingComments, saved.closingComments);
}

void forgetUnusedValues(Entry& entry) {
  std::set<model::Expr> used;
  for (const Line& line : entry.lines)
    forEachPart(line, [&](const model::Expr& part) { used.insert(firstElementFor(part)); });
  std::erase_if(entry.internals,
                [&](const auto& each) { return !used.contains(model::internal(each.first)); });
  std::erase_if(entry.constants,
                [&](const auto& each) { return !used.contains(model::name(each.first)); });
  std::erase_if(entry.types, [&](const auto& each) { return !used.contains(each.first); });
}

bool isBlank(const Entry& entry) {
  return entry.lines.empty() && entry.comments.empty() && entry.closingComments.empty();
}

/// Without its own entry, a namesake could be taken for a function that has moved.
void dropBlankEntries(std::vector<Entry>& entries) {
  std::set<std::string> inUse;
  for (const Entry& entry : entries)
    if (!isBlank(entry)) inUse.insert(entry.subject.name);
  std::erase_if(entries, [&](const Entry& entry) {
    return isBlank(entry) && (entry.subject.ordinal != 0 || !inUse.contains(entry.subject.name));
  });
}

/// Whether the program has the new name, so that the next spec needs no rename.
bool isFulfilled(const Rename& rename, const Spec& saved, const Spec& learned,
                 const std::vector<Match>& matches) {
  if (rename.kind == Rename::Kind::Variable || rename.kind == Rename::Kind::Field)
    return std::ranges::any_of(learned.entries, [&](const Entry& entry) {
      const std::string& name = entry.subject.name;
      return (rename.within.empty() || rename.within == name ||
              currentName(saved, rename.within) == name) &&
             mentions(entry, rename.kind, rename.to);
    });
  const Spec alone{.renames = {rename}};
  return std::ranges::any_of(matches, [&](const Match& each) {
    const std::string& name = saved.entries[each.entry].subject.name;
    return name != learned.entries[each.subject].subject.name && currentName(alone, name) != name;
  });
}

} // namespace

Spec updated(const Spec& saved, Spec learned) {
  std::vector<Subject> subjects;
  subjects.reserve(learned.entries.size());
  for (const Entry& entry : learned.entries) subjects.push_back(entry.subject);
  const std::vector<Match> matches = match(saved, subjects);

  learned.openingComments = saved.openingComments;
  learned.closingComments = saved.closingComments;
  keepRuleEdits(saved, learned);
  learned.hardening = saved.hardening;
  for (Steady& steady : learned.hardening.steady)
    steady.function = currentName(saved, steady.function);
  for (const Rename& rename : saved.renames) {
    if (isFulfilled(rename, saved, learned, matches))
      keepComments(learned.openingComments, rename.comments,
                   "renamed " + rename.from + " to " + rename.to);
    else
      learned.renames.push_back(rename);
  }

  for (std::size_t i = 0; i < saved.entries.size(); ++i) {
    const Entry& entry = saved.entries[i];
    const auto found = std::ranges::equal_range(matches, i, {}, &Match::entry);
    if (found.size() != 1) {
      Entry own{.subject = entry.subject};
      own.subject.name = currentName(saved, entry.subject.name);
      if (!found.empty()) own.subject.name = subjects[found.front().subject].name;
      learned.entries.push_back(std::move(own));
    }
    Entry& into =
        found.size() == 1 ? learned.entries[found.front().subject] : learned.entries.back();
    takeEdits(into, carry(saved, entry, into));
  }
  for (Entry& entry : learned.entries) forgetUnusedValues(entry);
  dropBlankEntries(learned.entries);
  return learned;
}

} // namespace tacit::spec
