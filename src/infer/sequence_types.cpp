// Candidates are numbered point by point, so the operations' outcomes are pooled by how each
// candidate reads. One operation then stands for all, and its preconditions are the answer.
#include "infer/sequence_types.h"

#include "infer/sequence_form.h"

#include <algorithm>
#include <map>

namespace tacit::infer {
namespace {

using model::Expr;
using summary::Outcomes;
using Time = model::Column::Time;

/// One operation at its entry or its exit.
class Moment {
public:
  Moment(const summary::PointSummary& summary, const model::TypeView& view, Time time)
      : summary_(&summary), object_(view.object) {
    const model::Point& point = *summary.point;
    const FixedFacts noRows(point, {});
    const SequenceSpeller speller(point, noRows, model::Role::Invariant);
    const auto now = [&](model::ColumnId id) {
      return id == model::kNone || point.columns[id].time == time;
    };
    for (const model::Sequence& sequence : point.sequences)
      objects_.push_back(point.timeOf(sequence) == time ? ofThis(sequence.object) : Expr());
    for (const summary::SequenceCandidate& c : summary::SequencePlan(point).candidates) {
      const bool isNow =
          !objects_[c.sequence].is(model::Op::Unknown) && now(c.from.column) && now(c.to.column) &&
          (c.withSequence() ? !objects_[c.other].is(model::Op::Unknown) : now(c.other));
      readings_.push_back(isNow ? ofThis(speller.comparison(c, model::Op::Eq, false)) : Expr());
      subjects_.push_back(objects_[c.sequence]);
    }
    for (const summary::Group& group : summary.groups) facts_.merge(group.sequences);
    for (std::size_t i = 0; i < readings_.size(); ++i) positions_.emplace(readings_[i], i);
  }

  Expr ofThis(const Expr& expr) const {
    return replace(expr, object_, unary(model::Op::Deref, model::name("this")));
  }

  std::size_t sequences() const { return objects_.size() - std::ranges::count(objects_, Expr()); }

  bool gaveUp() const { return facts_.gaveUp(); }

  /// A copy of the summary in which the other moments' rows count too.
  summary::PointSummary pooledWith(std::span<const Moment> moments) const {
    summary::SequenceFacts pool{.contents = std::vector<summary::ContentFacts>(objects_.size())};
    pool.cases[0].resize(readings_.size());
    for (const Moment& other : moments)
      if (&other != this) other.addTo(pool, *this);
    summary::PointSummary pooled = *summary_;
    pooled.groups.front().sequences.merge(pool);
    return pooled;
  }

private:
  void addTo(summary::SequenceFacts& pool, const Moment& target) const {
    for (std::size_t i = 0; i < facts_.contents.size(); ++i) {
      const auto same = std::ranges::find(target.objects_, objects_[i]);
      if (same != target.objects_.end() && !same->is(model::Op::Unknown))
        pool.contents[same - target.objects_.begin()].merge(facts_.contents[i]);
    }
    for (std::size_t i = 0; i < target.readings_.size() && !facts_.cases[0].empty(); ++i) {
      if (std::ranges::count(objects_, target.subjects_[i]) == 0) continue;
      // What this operation never tried may well be false here.
      const auto tried = positions_.find(target.readings_[i]);
      const bool known = tried != positions_.end() && tried->second < facts_.cases[0].size();
      pool.cases[0][i].merge(known ? facts_.cases[0][tried->second] : Outcomes{Outcomes::kDead});
    }
  }

  const summary::PointSummary* summary_;
  Expr object_;
  summary::SequenceFacts facts_;
  /// For each sequence, and for each candidate its claim and its sequence. Unknown if of another
  /// time.
  std::vector<Expr> objects_;
  std::vector<Expr> readings_;
  std::vector<Expr> subjects_;
  std::map<Expr, std::size_t> positions_;
};

} // namespace

std::vector<SequenceClaim> inferTypeSequences(const TypeUses& uses) {
  std::vector<Moment> moments;
  std::size_t operations = 0;
  for (const Time time : {Time::Entry, Time::Exit}) {
    for (const auto& [summary, view] : uses.views) {
      const bool holds = time == Time::Entry ? view->onEntry : view->onExit;
      if (holds && !summary->point->sequences.empty() && !summary->groups.empty())
        moments.emplace_back(*summary, *view, time);
    }
    if (time == Time::Entry) operations = moments.size();
  }
  // What one operation alone has seen is its own precondition.
  if (operations < 2 || std::ranges::any_of(moments, &Moment::gaveUp)) return {};

  const Moment& richest =
      *std::ranges::max_element(std::span(moments).first(operations), {}, &Moment::sequences);
  const summary::PointSummary pooled = richest.pooledWith(moments);
  std::vector<SequenceClaim> claims = inferSequences(pooled, allGroupsOf(pooled));
  std::erase_if(claims, [](const SequenceClaim& c) { return c.role != model::Role::Requires; });
  for (SequenceClaim& claim : claims) claim.holds = richest.ofThis(claim.holds);
  return claims;
}

} // namespace tacit::infer
