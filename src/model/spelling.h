// How operators, names and literals are written: what the printer and the parser must agree on.
#pragma once

#include "model/expr.h"

#include <array>
#include <string>
#include <string_view>

namespace tacit::model {

struct BinaryOperator {
  Op op;
  std::string_view symbol;
  /// Higher binds tighter.
  int precedence;
};

/// A symbol comes before any that it starts with.
inline constexpr auto kBinaryOperators = std::to_array<BinaryOperator>({
    {Op::Or, "||", 1},
    {Op::And, "&&", 2},
    {Op::BitOr, "|", 3},
    {Op::BitXor, "^", 4},
    {Op::BitAnd, "&", 5},
    {Op::Eq, "==", 6},
    {Op::Ne, "!=", 6},
    {Op::Shl, "<<", 8},
    {Op::Shr, ">>", 8},
    {Op::Le, "<=", 7},
    {Op::Ge, ">=", 7},
    {Op::Lt, "<", 7},
    {Op::Gt, ">", 7},
    {Op::Add, "+", 9},
    {Op::Sub, "-", 9},
    {Op::Mul, "*", 10},
    {Op::Div, "/", 10},
    {Op::Rem, "%", 10},
});

/// Null unless `op` is binary.
const BinaryOperator* binaryOperator(Op op);

/// The constant that a word such as `NULL` or `true` stands for, or `Unknown`.
Expr keywordConstant(std::string_view word);

/// These give the bytes that such a thing takes at the start of `text`, or zero.
std::size_t identifierLength(std::string_view text);
std::size_t qualifiedNameLength(std::string_view text);
/// Of the type in a cast, which must be followed by its `)`.
std::size_t castTypeLength(std::string_view text);

/// Between two `quote`s, with C's escapes.
std::string quotedText(std::string_view bytes, char quote);

/// Reads the quoted text at `offset` and moves past it. Throws `SyntaxError`.
std::string readQuoted(std::string_view text, std::size_t& offset);

/// Reads the number at `offset`, negated if asked, and moves past it. Throws `SyntaxError`.
Expr readNumber(std::string_view text, std::size_t& offset, bool negated);

} // namespace tacit::model
