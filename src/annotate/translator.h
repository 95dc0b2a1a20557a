// From the spec's expressions to C code that is safe to run at one place in a function.
#pragma once

#include "annotate/frees.h"
#include "annotate/keepsakes.h"

namespace tacit::annotate {

struct Setting {
  const Outline& outline;
  const Function& function;
  const Freed& freed;
  /// From the callers in sight.
  std::span<const RawArgument> rawArguments;
  /// Whether the line in hand was learned, and so never saw a long array or string.
  bool isLearned = false;
};

struct Moment {
  enum class Kind : std::uint8_t { Entry, Exit, LoopHead };

  Kind kind = Kind::Entry;
  std::span<const Variable> variables;
  /// What `old` refers to, and where its values are kept.
  const Moment* before = nullptr;
  Keepsakes* keepsakes = nullptr;
};

/// Every function throws `Obstacle`.
class Translator {
public:
  /// `guard` held at the moment before, and makes its memory safe to read. If the line has a
  /// further guard that was not known then, `isGuardWhole` is false.
  Translator(const Setting& setting, const Moment& moment, Condition guard = Condition(),
             bool isGuardWhole = true)
      : setting_(setting), moment_(moment), guard_(std::move(guard)), isGuardWhole_(isGuardWhole) {}

  Truth truth(const model::Expr& expr);

private:
  Term value(const model::Expr& expr);
  Term computed(const model::Expr& expr);
  Term called(const model::Expr& expr);
  Term earlier(const model::Expr& expr);
  Term cast(const model::Expr& expr);
  std::optional<Term> modular(const model::Expr& expr);
  Truth quantified(const model::Expr& expr);
  Term text(const model::Expr& expr);
  Term textOrder(const model::Expr& left, const model::Expr& right);

  // These are in places.cpp. They give objects, which `value` reads.
  Term place(const model::Expr& expr);
  Term named(const std::string& name);
  Term global(const std::string& name) const;
  Term member(const model::Expr& expr);
  Term element(const model::Expr& base, const model::Expr& index);
  Term pointee(const Term& pointer) const;
  bool isInParameter(const model::Expr& expr) const;
  /// Whether it is in a `const` parameter, which needs no copy.
  bool isConstant(const model::Expr& expr) const;
  void requireWholeFunction() const;
  void requireInitialised(const Term& object, const std::string& field) const;

  const Setting& setting_;
  const Moment& moment_;
  Condition guard_;
  bool isGuardWhole_;
  /// Whether a subscript with no known bound can be taken to be in range.
  bool trustsSubscripts_ = moment_.kind != Moment::Kind::LoopHead;
  /// The variables of the open quantifiers, outermost first.
  std::vector<std::pair<std::string, Term>> bound_;
};

/// The scalar in an object. Any other term stays as it is.
Term loaded(Term object);

} // namespace tacit::annotate
