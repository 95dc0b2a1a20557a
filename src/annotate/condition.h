#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace tacit::annotate {

/// Tests joined by `&&` and `||`, in the order in which they are safe to evaluate.
class Condition {
public:
  Condition() = default;
  explicit Condition(bool truth) : kind_(truth ? Kind::All : Kind::Any) {}
  /// Both are code that binds tighter than `&&`.
  Condition(std::string test, std::string opposite);

  friend Condition operator&&(const Condition& a, const Condition& b) {
    return join(Kind::All, {a, b});
  }
  friend Condition operator||(const Condition& a, const Condition& b) {
    return join(Kind::Any, {a, b});
  }
  Condition operator!() const;

  bool isConstant(bool truth) const {
    return parts_.empty() && kind_ == (truth ? Kind::All : Kind::Any);
  }
  /// Without the tests that earlier ones have settled.
  Condition simplified() const { return given({}); }
  std::string code() const;
  /// In parentheses if it has parts.
  std::string operand() const;

private:
  enum class Kind : std::uint8_t { Test, All, Any };

  static Condition join(Kind kind, const std::vector<Condition>& parts);
  Condition given(std::set<std::string> known) const;

  Kind kind_ = Kind::All;
  std::string test_;
  std::string opposite_;
  std::vector<Condition> parts_;
};

} // namespace tacit::annotate
