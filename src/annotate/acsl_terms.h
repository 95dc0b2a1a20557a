// From the spec's expressions to ACSL's terms and predicates.
#pragma once

#include "annotate/frees.h"
#include "annotate/term.h"

#include <span>

namespace tacit::annotate {

struct AcslTerm {
  enum class Sort : std::uint8_t { Integer, Float, Double, Pointer, Object };
  /// Higher binds tighter. Those between are C's binary operators.
  enum Level : std::uint8_t { Binder = 0, Or = 1, And = 2, Relation = 7, Unary = 11, Atom = 12 };

  std::string code;
  Sort sort = Sort::Integer;
  /// What a pointer points to, or an object's own type. Null for `\null` and after a cast.
  const SourceType* type = nullptr;
  int level = Atom;

  /// In parentheses, if it binds less tightly than `least`.
  std::string at(int least) const { return level >= least ? code : '(' + code + ')'; }
  bool isReal() const { return sort == Sort::Float || sort == Sort::Double; }
};

/// The place of a clause, which decides what it can name.
struct AcslScope {
  enum class Kind : std::uint8_t { Entry, Exit, LoopHead };

  const Outline& outline;
  const Function& function;
  Kind kind = Kind::Entry;
  /// Outermost first.
  std::span<const Variable> variables = function.parameters;
  /// If not null, memory of these types is not read, except on entry.
  const Freed* freed = nullptr;
};

/// Also knows the ranges of intervals.h, and `start(e)` for `e` when a loop began. Every function
/// throws `Obstacle`.
class AcslTranslator {
public:
  explicit AcslTranslator(const AcslScope& scope) : scope_(scope) {}

  AcslTerm predicate(const model::Expr& expr);
  AcslTerm value(const model::Expr& expr);
  /// An object if `expr` names one, and else its value.
  AcslTerm place(const model::Expr& expr);

private:
  AcslTerm quantified(const model::Expr& expr);
  AcslTerm compared(const model::Expr& expr);
  AcslTerm arithmetic(const model::Expr& expr);
  AcslTerm converted(const model::Expr& expr);
  AcslTerm chosen(const model::Expr& expr);
  AcslTerm called(const model::Expr& expr);
  AcslTerm integer(const model::Expr& expr);
  AcslTerm text(const model::Expr& expr);

  // These are in acsl_places.cpp.
  AcslTerm named(const std::string& name) const;
  AcslTerm global(const std::string& name) const;
  AcslTerm field(const model::Expr& expr);
  AcslTerm element(const model::Expr& base, const model::Expr& index);
  AcslTerm pointee(const AcslTerm& pointer) const;
  AcslTerm earlier(const model::Expr& expr);
  AcslTerm atEntry(AcslTerm term) const;
  bool isSteady(const model::Expr& expr) const;

  AcslScope scope_;
  bool isInOld_ = false;
  /// The variables of the open quantifiers, outermost first.
  std::vector<std::string> bound_;
};

/// The guard of a postcondition that names the result, as its claim would say it.
model::Expr guardOnExit(const model::Expr& guard);

} // namespace tacit::annotate
