// Values as C code, with arithmetic that is exact and never overflows.
#pragma once

#include "annotate/condition.h"
#include "annotate/outline.h"
#include "model/expr.h"

#include <memory>
#include <stdexcept>

namespace tacit::annotate {

/// Why a line cannot become an assertion.
class Obstacle : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// In a line that a person wrote, it may be misspelt.
class UnknownName : public Obstacle {
public:
  UnknownName(const std::string& reason, const std::string& name, std::vector<std::string> known)
      : Obstacle(reason), names_(std::make_shared<const Names>(name, std::move(known))) {}

  const std::string& name() const { return names_->first; }
  const std::vector<std::string>& known() const { return names_->second; }

private:
  using Names = std::pair<std::string, std::vector<std::string>>;
  /// Shared, so that it is copied without throwing.
  std::shared_ptr<const Names> names_;
};

struct Term {
  enum class Kind : std::uint8_t {
    Signed,
    Unsigned,
    Wide,    ///< 128 bits, of which `low` and `high` leave two spare.
    Nominal, ///< An enumeration or wide bit-field, which compilers compare only with its like.
    Real,
    Pointer,
    Address, ///< A pointer held as an integer, which cannot be followed.
    Object,
  };
  /// For a pointer, what tells whether it can be followed.
  enum class Origin : std::uint8_t { Self, Result, Parameter, Memory, Union };

  Kind kind = Kind::Signed;
  /// Safe as an operand of any binary operator.
  std::string code;
  /// When it has a value. The code must not run otherwise.
  Condition present;
  Int low = 0;
  Int high = 0;
  bool isLiteral = false;
  /// Of an object or enumeration, or what a pointer points to. May be null for an address.
  const SourceType* type = nullptr;
  /// What pointer arithmetic scales by, or zero.
  std::uint64_t stride = 0;
  Origin origin = Origin::Memory;
  bool neverNull = false;
  /// For an object that is `*p`, the code of `p`.
  std::string pointer;

  bool isInteger() const { return kind <= Kind::Nominal; }
  bool isPointer() const { return kind == Kind::Pointer || kind == Kind::Address; }
};

/// Each side excludes the other, and neither holds where a value is absent.
struct Truth {
  Condition yes;
  Condition no;
};

Term integerTerm(Int value);
Term realTerm(double value);
Term nullTerm();
/// An integer of that width.
Term sizedTerm(std::string code, unsigned bits, bool isSigned);
Term widened(Term term);
Term addressOf(Term pointer);
/// Absent unless it fits a `long`.
Term narrowed(Term term);

Term arithmetic(model::Op op, Term left, Term right);
/// `type` is the text of a cast.
Term converted(const std::string& type, Term term);
/// The low bits of `code`, which may have wrapped at 128.
Term wrapped(const std::string& code, unsigned bits, bool isSigned);
Term chosen(const Truth& condition, Term ifTrue, Term ifFalse);

Truth compared(model::Op op, Term left, Term right);
Truth truthOf(const Term& term);
Term termOf(const Truth& truth);

/// A C string literal that no byte of `text` can end, nor turn into a trigraph or a tag.
std::string stringCode(std::string_view text);

} // namespace tacit::annotate
