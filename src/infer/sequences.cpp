#include "infer/sequences.h"

#include "base/text.h"
#include "infer/sequence_form.h"
#include "infer/sequence_implication.h"
#include "model/syntax.h"

#include <algorithm>
#include <array>
#include <tuple>

namespace tacit::infer {
namespace {

using model::ColumnId;
using model::Op;
using model::Role;
using model::Sequence;
using summary::Outcomes;
using summary::SequenceCandidate;
using Time = model::Column::Time;
using With = SequenceCandidate::With;

constexpr std::size_t kConvincingContents = 6;
/// Shorter sequences are sorted, or their own reverse, by chance.
constexpr Int kConvincingLength = 3;
constexpr std::size_t kConvincingValues = 4;
constexpr std::size_t kConvincingRepeats = 8;
constexpr std::size_t kLongestListedArray = 16;
constexpr unsigned kUnequal = Outcomes::kLess | Outcomes::kGreater;
/// By the orders that are allowed.
constexpr std::array kOperatorOfOrders{Op::Unknown, Op::Lt, Op::Eq, Op::Le, Op::Gt, Op::Ne, Op::Ge};

/// The outcomes of each candidate on the cases that `wanted` picks.
template <typename Wanted>
std::vector<Outcomes> outcomesOver(std::span<const summary::Group* const> groups, std::size_t count,
                                   Wanted wanted) {
  std::vector<Outcomes> all(count);
  for (const summary::Group* group : groups) {
    for (std::size_t which = 0; which < group->sequences.cases.size(); ++which) {
      const std::vector<Outcomes>& outcomes = group->sequences.cases[which];
      if (outcomes.size() != count || !wanted(*group, which)) continue;
      for (std::size_t i = 0; i < count; ++i) all[i].merge(outcomes[i]);
    }
  }
  return all;
}

class SequenceInference {
public:
  SequenceInference(const summary::PointSummary& summary,
                    std::span<const summary::Group* const> groups)
      : point_(*summary.point), groups_(groups), plan_(point_), columns_(point_, groups),
        implication_(point_, columns_), contents_(point_.sequences.size()),
        everywhere_(outcomesOver(allGroupsOf(summary), plan_.candidates.size(), anyCase)),
        here_(outcomesOver(groups, plan_.candidates.size(), anyCase)) {
    for (const summary::Group* group : groups) {
      for (std::size_t i = 0; i < group->sequences.contents.size(); ++i)
        contents_[i].merge(group->sequences.contents[i]);
    }
  }

  std::vector<SequenceClaim> run() {
    const std::vector<SequenceFinding> always = findings(here_);
    addStrongest(always, {}, std::nullopt);
    for (std::size_t flag = 0; flag < plan_.flags.size(); ++flag) {
      const model::Column& column = point_.columns[plan_.flags[flag]];
      if (columns_.distinctValues(plan_.flags[flag]) < 2) continue;
      for (const bool set : {true, false}) {
        const auto inCase = [&](const summary::Group& group, std::size_t which) {
          return !model::isAbsent(column, group.key) && ((which >> flag) & 1U) == unsigned{set};
        };
        addStrongest(findings(outcomesOver(groups_, plan_.candidates.size(), inCase)), always,
                     set ? column.meaning : model::unary(Op::Not, column.meaning));
      }
    }
    for (std::uint32_t sequence = 0; sequence < contents_.size(); ++sequence) addContent(sequence);
    return std::move(claims_);
  }

private:
  static bool anyCase(const summary::Group& /*group*/, std::size_t /*which*/) { return true; }

  bool atLoop() const { return point_.kind == model::Point::Kind::Loop; }
  const Sequence& sequence(std::uint32_t index) const { return point_.sequences[index]; }

  /// Whether `earlier` is what `later` was when the function began.
  bool isEarlierSelf(const Sequence& earlier, const Sequence& later) const {
    return earlier.object == model::old(later.object) ||
           (earlier.object == later.object && point_.timeOf(earlier) < point_.timeOf(later));
  }

  bool statesNoChange(const SequenceCandidate& candidate, unsigned orders) const {
    if (!candidate.withSequence() || orders != Outcomes::kEqual) return false;
    const Sequence& a = sequence(candidate.sequence);
    const Sequence& b = sequence(candidate.other);
    return (isEarlierSelf(a, b) || isEarlierSelf(b, a)) && coversWhole(point_, candidate) &&
           (candidate.with == With::Same || candidate.with == With::Text) &&
           columns_.alwaysEqual(a.length, b.length);
  }

  /// Whether it is one of two recordings of a sequence that stayed as it was.
  bool isUnchangedCopy(std::uint32_t index) const {
    for (std::size_t i = 0; i < here_.size() && coversWhole(point_, plan_.candidates[i]); ++i) {
      const SequenceCandidate& candidate = plan_.candidates[i];
      if (candidate.sequence == index &&
          statesNoChange(candidate, here_[i].seen & Outcomes::kAnyOrder))
        return true;
    }
    return false;
  }

  bool sequenceChanges(std::uint32_t index) const {
    const Sequence& own = sequence(index);
    const auto isPast = [&](const Sequence& other) { return isEarlierSelf(other, own); };
    const bool may = atLoop() ? own.written || std::ranges::any_of(point_.sequences, isPast)
                              : point_.timeOf(own) == Time::Exit;
    return may && !isUnchangedCopy(index);
  }

  std::vector<ColumnId> columnsOf(const SequenceCandidate& candidate) const {
    std::vector<ColumnId> ids{candidate.from.column, candidate.to.column};
    if (candidate.with == With::Column) ids.push_back(candidate.other);
    if (candidate.with > With::Same) ids.push_back(sequence(candidate.other).length);
    std::erase(ids, model::kNone);
    std::ranges::sort(ids);
    ids.erase(std::ranges::unique(ids).begin(), ids.end());
    return ids;
  }

  static std::vector<std::uint32_t> sequencesOf(const SequenceCandidate& candidate) {
    if (candidate.withSequence()) return {candidate.sequence, candidate.other};
    return {candidate.sequence};
  }

  Role roleOf(const SequenceCandidate& candidate) const {
    if (atLoop()) return Role::Invariant;
    const auto lateColumn = [&](ColumnId id) { return point_.columns[id].time == Time::Exit; };
    const auto lateSequence = [&](std::uint32_t i) {
      return point_.timeOf(sequence(i)) == Time::Exit;
    };
    return std::ranges::any_of(columnsOf(candidate), lateColumn) ||
                   std::ranges::any_of(sequencesOf(candidate), lateSequence)
               ? Role::Ensures
               : Role::Requires;
  }

  bool speaksOfChange(const SequenceCandidate& candidate) const {
    return std::ranges::any_of(columnsOf(candidate),
                               [&](auto id) { return columns_.changes(id); }) ||
           std::ranges::any_of(sequencesOf(candidate), [&](auto i) { return sequenceChanges(i); });
  }

  /// That `p` is the rest of `head` is no news in a loop that only walks along it.
  bool onlyPlacesCursor(const SequenceCandidate& candidate) const {
    return candidate.with == With::End &&
           sequence(candidate.sequence).kind != Sequence::Kind::Array &&
           !sequence(candidate.other).written && !sequence(candidate.other).object.isCall("old");
  }

  bool isPast(std::uint32_t index, Role role) const {
    return sequence(index).object.isCall("old") || columns_.needsOld(sequence(index), role);
  }

  /// Whether a claim of another role, or about the present, says the same.
  bool isSaidElsewhere(const SequenceCandidate& candidate, unsigned orders) const {
    const Role role = roleOf(candidate);
    if (statesNoChange(candidate, orders) || role == Role::Requires) return false;
    const auto staleCopy = [&](std::uint32_t i) { return isPast(i, role) && isUnchangedCopy(i); };
    if (std::ranges::any_of(sequencesOf(candidate), staleCopy)) return true;
    return atLoop() ? isPast(candidate.sequence, role) && !candidate.withSequence()
                    : !speaksOfChange(candidate);
  }

  /// The orders to state for those that were seen, or none if there is nothing to say.
  unsigned statedOrders(const SequenceCandidate& candidate, unsigned seen) const {
    const Sequence& own = sequence(candidate.sequence);
    if (own.element.isPointer() && (seen & kUnequal) != 0) seen |= kUnequal;
    if (seen == Outcomes::kAnyOrder) return 0;
    if (candidate.with == With::Constant) {
      const Int constant = candidate.constant.value();
      const bool givenByType = own.element.isIntegral() && constant <= own.element.lowest() &&
                               seen == (Outcomes::kEqual | Outcomes::kGreater);
      const bool endsAtZero = own.kind == Sequence::Kind::String ||
                              (own.kind == Sequence::Kind::List && own.field.empty());
      return givenByType || (endsAtZero && constant == 0) ? 0 : seen;
    }
    const bool onlyEquality = (candidate.with > With::Same && candidate.with != With::Text) ||
                              (own.element.isPointer() && candidate.with != With::Column);
    return onlyEquality && seen != Outcomes::kEqual ? 0 : seen;
  }

  /// The better of two that say the same comes first.
  std::vector<SequenceFinding> findings(const std::vector<Outcomes>& outcomes) const {
    std::vector<SequenceFinding> found;
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      if (outcomes[i].support == 0) continue;
      const SequenceCandidate& candidate = plan_.candidates[i];
      const unsigned orders = statedOrders(candidate, outcomes[i].seen & Outcomes::kAnyOrder);
      const bool member =
          (outcomes[i].seen & Outcomes::kMissing) == 0 && orders != Outcomes::kEqual;
      if ((orders == 0 && !member) || isSaidElsewhere(candidate, orders)) continue;
      if (orders != 0) found.push_back({&candidate, orders, false, outcomes[i].support});
      if (member) found.push_back({&candidate, Outcomes::kEqual, true, outcomes[i].support});
    }
    std::ranges::sort(found, {}, [&](const SequenceFinding& finding) {
      const Role role = roleOf(*finding.candidate);
      const auto isOld = [&](ColumnId id) { return columns_.spelled(id, role).isCall("old"); };
      return std::tuple{isPast(finding.candidate->sequence, role),
                        std::ranges::count_if(columnsOf(*finding.candidate), isOld),
                        finding.candidate, finding.exists};
    });
    return found;
  }

  void addStrongest(std::vector<SequenceFinding> found, std::span<const SequenceFinding> given,
                    const std::optional<model::Expr>& when) {
    for (std::size_t i = found.size(); i-- > 0;) {
      const auto impliesIt = [&](const SequenceFinding& other) {
        return &other != &found[i] && implication_.implies(other, found[i]) &&
               roleOf(*other.candidate) <= roleOf(*found[i].candidate);
      };
      if (std::ranges::any_of(given, impliesIt) || std::ranges::any_of(found, impliesIt))
        found.erase(found.begin() + static_cast<std::ptrdiff_t>(i));
    }
    for (const SequenceFinding& finding : found) {
      const SequenceCandidate& candidate = *finding.candidate;
      const Role role = roleOf(candidate);
      const Op op = kOperatorOfOrders[finding.orders];
      claims_.push_back({
          .role = role,
          .when = when,
          .holds =
              SequenceSpeller(point_, columns_, role).comparison(candidate, op, finding.exists),
          .ensured = SequenceSpeller(point_, columns_, Role::Ensures)
                         .comparison(candidate, op, finding.exists),
          .samples = finding.support,
          .confident = isVaried(finding) && standsOut(finding),
          .idle = statesNoChange(candidate, finding.orders) ||
                  (atLoop() && (!speaksOfChange(candidate) || onlyPlacesCursor(candidate))),
          .columns = columnsOf(candidate),
      });
    }
  }

  bool isMostlyUnseen(std::uint32_t index) const {
    return contents_[index].tooLong > contents_[index].rows;
  }

  bool isVaried(const SequenceFinding& finding) const {
    const SequenceCandidate& candidate = *finding.candidate;
    const summary::ContentFacts& content = contents_[candidate.sequence];
    // Arrays of addresses or of one constant differ only in length.
    const bool plain = sequence(candidate.sequence).element.isPointer() ||
                       (candidate.with == With::Constant && finding.orders == Outcomes::kEqual);
    const bool longEnough =
        candidate.isSingle() ||
        columns_.range(sequence(candidate.sequence).length).max >= kConvincingLength;
    return finding.support >= kConvincingContents && longEnough &&
           std::ranges::none_of(sequencesOf(candidate),
                                [&](auto i) { return isMostlyUnseen(i); }) &&
           content.hashes.size() >= (plain ? kConvincingContents / 2 : kConvincingContents);
  }

  /// Whether the same comparison came out otherwise somewhere else in the sequence or the point.
  bool brokenElsewhere(const SequenceFinding& finding) const {
    const SequenceCandidate& own = *finding.candidate;
    const auto whole = std::ranges::find_if(plan_.candidates, [&](const SequenceCandidate& other) {
      return other.sequence == own.sequence && other.with == own.with && other.other == own.other &&
             other.constant == own.constant;
    });
    const unsigned seen = everywhere_[whole - plan_.candidates.begin()].seen;
    return (seen & (finding.orders == kUnequal ? Outcomes::kEqual : Outcomes::kAnyOrder) &
            ~finding.orders) != 0;
  }

  /// A failed search for a variable's value may also miss a constant, only because that is rare.
  bool mayMissByChance(const SequenceFinding& finding) const {
    const SequenceCandidate& own = *finding.candidate;
    if (atLoop() || finding.orders != kUnequal || !coversWhole(point_, own)) return false;
    const summary::ContentFacts& content = contents_[own.sequence];
    if (sequence(own.sequence).element.isIntegral() &&
        finding.support / kConvincingLength > content.max - content.min)
      return false;
    return std::ranges::any_of(plan_.candidates, [&](const SequenceCandidate& other) {
      const Outcomes& outcomes = here_[&other - plan_.candidates.data()];
      return other.sequence == own.sequence && other.with == With::Column &&
             coversWhole(point_, other) && (outcomes.seen & Outcomes::kAnyOrder) == kUnequal &&
             brokenElsewhere({&other, kUnequal, false, outcomes.support});
    });
  }

  /// Whether it is more than what unrelated test inputs would give.
  bool standsOut(const SequenceFinding& finding) const {
    const SequenceCandidate& candidate = *finding.candidate;
    const model::Type& element = sequence(candidate.sequence).element;
    const auto varies = [&](ColumnId id) {
      return id == sequence(candidate.sequence).length ||
             columns_.distinctValues(id) >= kConvincingValues;
    };
    if (finding.orders == Outcomes::kEqual && !finding.exists) return true;
    if (!std::ranges::all_of(columnsOf(candidate), varies)) return false;
    if (finding.exists) return contents_[candidate.sequence].elements.many;
    if (candidate.isSingle()) return false;
    if (candidate.with == With::Constant)
      return element.isPointer() || (brokenElsewhere(finding) && !mayMissByChance(finding));
    if (finding.orders == kUnequal)
      return candidate.with == With::Column && brokenElsewhere(finding);
    if (candidate.with == With::Successor) return true;
    // An order that follows from the two ranges relates nothing.
    const summary::ContentFacts& own = contents_[candidate.sequence];
    const FixedFacts::Interval other =
        candidate.withSequence()
            ? FixedFacts::Interval{contents_[candidate.other].min, contents_[candidate.other].max}
            : columns_.range(candidate.other);
    return own.min < other.max && other.min < own.max;
  }

  void addContent(std::uint32_t index) {
    const Sequence& own = sequence(index);
    const summary::ContentFacts& content = contents_[index];
    const SequenceCandidate whole{.sequence = index, .to = {own.length}};
    // Addresses change from run to run. The identities in another tool's trace at least repeat.
    const bool addresses = own.element.isPointer() && !point_.imported;
    if (content.rows == 0 || addresses || isSaidElsewhere(whole, 0)) return;
    const Role role = roleOf(whole);
    const SequenceSpeller speller(point_, columns_, role);
    const auto add = [&](const model::Expr& holds, bool confident) {
      if (std::ranges::count(claims_, holds, &SequenceClaim::holds) != 0) return;
      confident = confident && !isMostlyUnseen(index);
      claims_.push_back({role,
                         std::nullopt,
                         holds,
                         role == Role::Requires ? model::old(holds) : holds,
                         content.rows,
                         confident,
                         atLoop() && !sequenceChanges(index),
                         {own.length}});
    };

    const bool text = own.kind == Sequence::Kind::String;
    const auto& wholes = content.wholes.items;
    const auto listable = [&](auto& items) { return text || items.size() <= kLongestListedArray; };
    if (!wholes.empty() && content.tooLong == 0 && std::ranges::all_of(wholes, listable)) {
      add(speller.oneOf(index, wholes),
          text && role == Role::Ensures && content.rows >= kConvincingRepeats * wholes.size());
    }
    if (text || own.element.isPointer() || content.min > content.max) return;
    if (!content.elements.many) {
      if (own.element.kind == model::Type::Kind::Bool && content.min < content.max) return;
      add(speller.everyElement(index, Op::Eq, content.elements.items),
          content.hashes.size() >= kConvincingContents * content.elements.items.size() - 2);
    } else if (content.min != kIntMin) {
      add(speller.everyElement(index, Op::Ge, {&content.min, 1}), false);
      add(speller.everyElement(index, Op::Le, {&content.max, 1}), false);
    }
  }

  const model::Point& point_;
  std::span<const summary::Group* const> groups_;
  summary::SequencePlan plan_;
  FixedFacts columns_;
  SequenceImplication implication_;
  std::vector<summary::ContentFacts> contents_;
  /// The outcomes of each candidate on all of the point's groups, and on the chosen ones.
  std::vector<Outcomes> everywhere_;
  std::vector<Outcomes> here_;
  std::vector<SequenceClaim> claims_;
};

bool gaveUpOnSequences(const summary::Group* group) { return group->sequences.gaveUp(); }

} // namespace

std::vector<SequenceClaim> inferSequences(const summary::PointSummary& summary,
                                          std::span<const summary::Group* const> groups) {
  if (summary.point->sequences.empty() || std::ranges::any_of(groups, gaveUpOnSequences)) return {};
  return SequenceInference(summary, groups).run();
}

std::vector<std::string> sequenceNotes(const summary::PointSummary& summary) {
  if (std::ranges::any_of(allGroupsOf(summary), gaveUpOnSequences)) {
    return {"claims about elements were not sought: a path has too many samples"};
  }
  std::vector<std::string> notes;
  const model::Point& point = *summary.point;
  std::vector<model::Expr> named;
  for (std::size_t i = 0; i < point.sequences.size(); ++i) {
    std::uint64_t tooLong = 0;
    for (const summary::Group& group : summary.groups)
      tooLong += group.sequences.contents.empty() ? 0 : group.sequences.contents[i].tooLong;
    const model::Expr& object = point.sequences[i].object;
    if (tooLong == 0 || object.isCall("old") || std::ranges::count(named, object) != 0) continue;
    named.push_back(object);
    notes.push_back(model::print(object) + " went unchecked in " + counted(tooLong, "sample") +
                    ": more than " + counted(wire::kMaxSequenceLength, "element"));
  }
  if (summary::SequencePlan(point).capped) {
    notes.push_back("only the first " + counted(summary::kMaxSequenceCandidates, "claim") +
                    " about elements were tried");
  }
  return notes;
}

} // namespace tacit::infer
