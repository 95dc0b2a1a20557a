#include "check/accept.h"

#include "check/compiler.h"
#include "model/conduct.h"
#include "spec/carry.h"
#include "spec/loop_shape.h"
#include "spec/match.h"

#include <algorithm>

namespace tacit::check {
namespace {

using spec::Entry;
using spec::Line;

/// What a claim is mainly about: `x` for `x == y + 1`.
model::Expr topicOf(const model::Expr& claim) {
  if (isPlace(claim) || claim.isCall("repeats")) return claim;
  if (const auto act = model::actOf(claim)) return model::stringLiteral(act->step);
  const auto operands = isQuantifier(claim) ? claim.operands().last(1) : claim.operands();
  for (const model::Expr& operand : operands)
    if (model::Expr topic = topicOf(operand); !topic.is(model::Op::Unknown)) return topic;
  return {};
}

bool hasClaimOf(const Entry& entry, const Line& line) {
  return std::ranges::any_of(entry.lines, [&](const Line& each) {
    return claimText(each) == claimText(line) || each.replaces == tagOf(line);
  });
}

/// Takes over what `from` says of the values that `line` names.
void describeValuesOf(const Line& line, const Entry& from, Entry& into) {
  forEachPart(line, [&](const model::Expr& part) {
    if (const auto type = from.types.find(part); type != from.types.end()) into.types.insert(*type);
    const auto constant = from.constants.find(part.text());
    if (part.is(model::Op::Name) && constant != from.constants.end())
      into.constants.insert(*constant);
    const auto internal = from.internals.find(part.text());
    if (part.is(model::Op::Internal) && internal != from.internals.end())
      into.internals.insert(*internal);
  });
}

/// The entry keeps its heading and its names, so that the change is small in review.
std::size_t addSuccessors(Entry& entry, const Entry& relearned,
                          std::span<const Violation* const> broken) {
  const Entry restated = carry({}, relearned, entry);
  std::size_t added = 0;
  for (std::size_t i = 0; i < restated.lines.size(); ++i) {
    const Line& line = restated.lines[i];
    const auto succeeds = [&](const Violation* each) {
      return each->line->role == line.role && (each->line->isDetail || !line.isDetail) &&
             (topicOf(each->line->holds) == topicOf(line.holds) ||
              topicOf(each->invariant.holds) == topicOf(relearned.lines[i].holds));
    };
    if (std::ranges::none_of(broken, succeeds) || hasClaimOf(entry, line)) continue;
    entry.lines.push_back(line);
    describeValuesOf(line, restated, entry);
    ++added;
  }
  if (!entry.outline.empty() || std::ranges::any_of(entry.lines, &Line::isDetail))
    entry.outline = relearned.outline;
  if (!haveSameCode(entry.subject.shape, relearned.subject.shape))
    entry.subject.shape = relearned.subject.shape;
  return added;
}

/// Keeps what a person said of them.
void dropLines(Entry& entry, const Entry& original, std::span<const Violation* const> broken) {
  entry.lines.clear();
  for (const Line& line : original.lines) {
    const auto isIt = [&](const Violation* each) { return each->line == &line; };
    if (std::ranges::none_of(broken, isIt)) {
      entry.lines.push_back(line);
    } else if (const spec::Comments& comments = line.comments; !comments.empty()) {
      std::ranges::copy(comments.above, std::back_inserter(entry.closingComments));
      entry.closingComments.push_back("# no longer holds: " + claimText(line) +
                                      (comments.beside.empty() ? "" : "  " + comments.beside));
    }
  }
}

} // namespace

bool isAcceptable(const Violation& violation) {
  return violation.inPassingRun && violation.line->origin == Line::Origin::Learned;
}

Accepted accept(const spec::Spec& saved, const Result& result, const spec::Spec& relearned) {
  std::map<std::size_t, std::vector<const Violation*>> brokenByEntry;
  for (const auto* violations : {&result.violations, &result.doubtful})
    for (const Violation& violation : *violations)
      if (isAcceptable(violation))
        brokenByEntry[violation.entry - saved.entries.data()].push_back(&violation);

  std::vector<spec::Subject> subjects;
  subjects.reserve(relearned.entries.size());
  for (const Entry& entry : relearned.entries) subjects.push_back(entry.subject);
  const std::vector<spec::Match> matches = match(saved, subjects);

  Accepted accepted{saved};
  for (const auto& [index, broken] : brokenByEntry) {
    Entry& entry = accepted.spec.entries[index];
    dropLines(entry, saved.entries[index], broken);
    accepted.dropped += broken.size();
    const auto found = std::ranges::equal_range(matches, index, {}, &spec::Match::entry);
    if (found.size() == 1)
      accepted.learned += addSuccessors(entry, relearned.entries[found.front().subject], broken);
  }
  return accepted;
}

} // namespace tacit::check
