// Expressions as text.
#pragma once

#include "base/error.h"
#include "model/expr.h"

#include <string>
#include <string_view>

namespace tacit::model {

/// With the parentheses that C needs, and those that compilers warn about when they are missing.
std::string print(const Expr& expr);

class SyntaxError : public Error {
public:
  SyntaxError(const std::string& message, std::size_t offset) : Error(message), offset_(offset) {}
  /// Of the byte where the mistake was noticed.
  std::size_t offset() const { return offset_; }

private:
  std::size_t offset_;
};

/// The inverse of `print`, except that an enumerator comes back as a name. Throws `SyntaxError`.
Expr parse(std::string_view text);

} // namespace tacit::model
