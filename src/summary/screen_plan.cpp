#include "summary/screen_plan.h"

#include "model/body.h"

#include <algorithm>
#include <tuple>

namespace tacit::summary {
namespace {

using model::kNone;

class Planner {
public:
  Planner(const Facts& facts, ScreenPlan& plan)
      : facts_(facts), plan_(plan), origin_(facts.hull.origin()), leaderOf_(origin_.size(), kNone),
        fieldWeights_(origin_.size()) {}

  void run() {
    plan_.rank = facts_.hull.rank();
    for (std::uint32_t column = 0; column < origin_.size(); ++column) {
      if (facts_.hull.terms(column).empty()) {
        planConstant(column);
      } else {
        planVarying(column);
        planHash(column);
      }
    }
    for (std::uint32_t column = 0; column < origin_.size(); ++column)
      if (fieldWeights_[column] != 0)
        plan_.largeEquations.push_back({column, fieldWeights_[column]});
    planPairs();
  }

private:
  void planConstant(std::uint32_t column) {
    const auto word = static_cast<Word>(origin_[column]);
    const Word weight = columnWeight(column);
    plan_.constants.push_back({.column = column, .shift = word});
    if (facts_.types[column].isPointer()) {
      plan_.constantKey.identity += word == 0 ? 0 : weight;
      plan_.constantKey.addresses += stirred(word) * weight;
    } else {
      plan_.constantKey.identity += stirred(word) * weight;
    }
  }

  bool canLead(std::uint32_t leader, std::uint32_t column) const {
    const model::Type& a = facts_.types[leader];
    const model::Type& b = facts_.types[column];
    if (a.isFloat() != b.isFloat() || a.isPointer() != b.isPointer()) return false;
    const std::optional<Int> shift = facts_.hull.difference(column, leader);
    return shift && (*shift == 0 || !a.isFloat());
  }

  void planVarying(std::uint32_t column) {
    const auto leader = std::ranges::find_if(
        plan_.leaders, [&](std::uint32_t earlier) { return canLead(earlier, column); });
    if (leader != plan_.leaders.end()) {
      leaderOf_[column] = *leader;
      plan_.followers.push_back({column, *leader, static_cast<Word>(shiftOf(column))});
      return;
    }
    leaderOf_[column] = column;
    plan_.leaders.push_back(column);
    if (facts_.hull.isFree(column) || planSmallEquation(column)) return;
    const field::Residue scale = field::of(columnWeight(column));
    fieldWeights_[column] = field::subtract(0, scale);
    for (const Hull::Term& term : facts_.hull.terms(column))
      fieldWeights_[term.column] =
          field::add(fieldWeights_[term.column], field::multiply(scale, term.factor));
  }

  bool planSmallEquation(std::uint32_t column) {
    // Long equations are accidents of a few distinct rows, and one combination tests them all.
    constexpr std::size_t kMaxTerms = 4;
    if (facts_.hull.terms(column).size() > kMaxTerms) return false;
    const std::optional<Equation> equation = facts_.hull.equationFor(column);
    if (!equation) return false;
    ScreenPlan::SmallEquation small{.sum = static_cast<Word>(-equation->constant)};
    for (std::uint32_t i = 0; i <= column; ++i)
      if (equation->coefficients[i] != 0)
        small.terms.push_back({i, static_cast<Word>(equation->coefficients[i])});
    if (!cannotWrap(small, facts_)) return false;
    plan_.smallEquations.push_back(std::move(small));
    return true;
  }

  void planHash(std::uint32_t column) {
    const model::Type& type = facts_.types[column];
    auto& terms = type.isPointer() ? plan_.hashedPointers : plan_.hashedNumbers;
    const auto twin = std::ranges::find_if(terms, [&](const Weighted& term) {
      return leaderOf_[term.column] == leaderOf_[column] && shiftOf(term.column) == shiftOf(column);
    });
    if (twin != terms.end()) {
      twin->weight += columnWeight(column);
      return;
    }
    terms.push_back({column, columnWeight(column)});
  }

  Int shiftOf(std::uint32_t column) const {
    return origin_[column] - (leaderOf_[column] == kNone ? 0 : origin_[leaderOf_[column]]);
  }

  /// Pairs with the same leaders reach their ends on the same rows, and if they also have the same
  /// shift they are equal on the same rows.
  void planPairs() {
    struct Form {
      std::uint32_t first;
      std::uint32_t second;
      Int shift;
      std::uint32_t index;
    };
    std::vector<Form> forms;
    for (std::uint32_t index = 0; index < facts_.pairs.size(); ++index) {
      const PairFacts& pair = facts_.pairs[index];
      const std::uint32_t left = leaderOf_[pair.left];
      const std::uint32_t right = leaderOf_[pair.right];
      const Int shift = shiftOf(pair.left) - shiftOf(pair.right);
      if (left < right) forms.push_back({left, right, shift, index});
      if (left > right) forms.push_back({right, left, -shift, index});
    }
    std::ranges::sort(forms, {},
                      [](const Form& f) { return std::tie(f.first, f.second, f.shift); });
    const Form* last = nullptr;
    for (const Form& form : forms) {
      const bool newLeaders =
          last == nullptr || last->first != form.first || last->second != form.second;
      const bool testRange = newLeaders && form.second != kNone;
      const bool newShift = newLeaders || last->shift != form.shift;
      if (testRange || (newShift && !facts_.pairs[form.index].equalSeen))
        plan_.pairs.push_back({form.index, testRange});
      last = &form;
    }
  }

  const Facts& facts_;
  ScreenPlan& plan_;
  std::span<const Int> origin_;
  /// `kNone` for a constant.
  std::vector<std::uint32_t> leaderOf_;
  std::vector<field::Residue> fieldWeights_;
};

} // namespace

ScreenPlan::ScreenPlan(const Facts& facts) { Planner(facts, *this).run(); }

bool needsTest(const Extremum& extremum, const Facts& facts) {
  return facts.hull.difference(extremum.result, extremum.left) != 0 &&
         facts.hull.difference(extremum.result, extremum.right) != 0;
}

bool cannotWrap(const ScreenPlan::SmallEquation& equation, const Facts& facts) {
  Int reach = 0;
  for (const Weighted& term : equation.terms) {
    const ColumnFacts& column = facts.columns[term.column];
    if (column.nanSeen) return false;
    reach += magnitude(static_cast<std::int64_t>(term.weight)) * (column.max - column.min);
  }
  return reach <= UINT64_MAX;
}

} // namespace tacit::summary
