// Expressions as text.
#pragma once

#include "base/error.h"
#include "model/expr.h"
#include "model/type.h"

#include <string>
#include <string_view>

namespace tacit::model {

/// With the parentheses that C needs, and those that compilers warn about when they are missing.
/// A name that C++ could not spell, as other tools' traces have, stands in backticks. The result
/// is one line of printable UTF-8.
std::string print(const Expr& expr);

/// A constant as a person writes one of that type: `NULL`, `true`, `'\n'`, an enumerator.
/// Not for floats.
Expr literalOf(Int value, const Type& type);

/// Whether it prints without backticks: `count`, `größe`, `ns::Pool<int>::size`.
bool isPlainName(std::string_view text);

class SyntaxError : public Error {
public:
  SyntaxError(const std::string& message, std::size_t offset) : Error(message), offset_(offset) {}
  /// Of the byte where the mistake was noticed.
  std::size_t offset() const { return offset_; }

private:
  std::size_t offset_;
};

/// The inverse of `print`, except that an enumerator comes back as a name and `x + -1` as `x - 1`.
/// Throws `SyntaxError`.
Expr parse(std::string_view text);

/// Parses from `offset` as far as the expression goes, and moves `offset` to the next token.
Expr parsePrefix(std::string_view text, std::size_t& offset);

} // namespace tacit::model
