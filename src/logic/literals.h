// Conditions in a normal form, "this subject lies in this set", in which `a > b`, `b < a` and
// `!(a <= b)` are the same, and conditions on one subject can be joined and compared exactly.
#pragma once

#include "logic/linear.h"
#include "logic/value_set.h"

#include <map>
#include <unordered_map>

namespace tacit::logic {

using SubjectId = std::uint32_t;

struct Literal {
  SubjectId subject = 0;
  ValueSet values;

  friend auto operator<=>(const Literal&, const Literal&) = default;
};

/// A conjunction with one literal for each subject, in the order that the code tests them.
class Cube {
public:
  void require(const Literal& literal);
  const ValueSet* find(SubjectId subject) const;
  std::span<const Literal> literals() const { return literals_; }

  bool isContradictory() const;
  bool excludes(const Literal& literal) const;
  bool implies(const Cube& other) const;

  /// Widens this to its union with `other`, if that is a cube.
  bool absorb(const Cube& other);
  void drop(SubjectId subject);

private:
  std::vector<Literal> literals_;
};

/// The subjects of one point's conditions, with the way that its source writes them.
class Subjects {
public:
  /// `mayBeNan` tells of a float expression whether the opposite of `<` on it is more than `>=`.
  Subjects(TypeOf types, std::function<bool(const model::Expr&)> mayBeNan);

  Literal literal(const model::Expr& condition, bool truth);
  /// `value` equals one of the integer literals `cases`.
  Literal among(const model::Expr& value, std::span<const model::Expr> cases);
  Literal opposite(const Literal& literal) const;

  /// The subject without a constant: `a - b` for `a > b + 1`.
  const model::Expr& expression(SubjectId id) const { return subjects_[id].expression; }
  bool isAlwaysTrue(const Literal& literal) const { return opposite(literal).values.empty(); }

  model::Expr render(const Literal& literal) const;
  model::Expr render(const Cube& cube) const;

private:
  struct Subject {
    model::Expr expression;
    /// The subject is `left - right`. For floats it is the sign of that.
    Linear left;
    Linear right;
    Sort sort = Sort::Integer;
    bool isTruthValue = false;
    ValueSet domain;
    std::optional<model::Type> type;
    /// The constants that the source compares it with.
    std::map<Int, std::string> constants;
  };

  Literal compare(const model::Expr& left, model::Op op, const model::Expr& right);
  Literal compareFloats(const model::Expr& left, model::Op op, const model::Expr& right);
  Literal truthOf(const model::Expr& condition);
  std::pair<SubjectId, bool> intern(const model::Expr& key);
  void describe(Subject& subject, const Linear& sum) const;
  static bool isShortAsList(const Subject& subject, Interval interval);
  model::Expr relation(const Subject& subject, model::Op op, Int bound) const;
  std::vector<model::Expr> limits(const Subject& subject, Interval interval) const;

  TypeOf types_;
  std::function<bool(const model::Expr&)> mayBeNan_;
  std::vector<Subject> subjects_;
  std::unordered_map<model::Expr, SubjectId> ids_;
};

} // namespace tacit::logic
