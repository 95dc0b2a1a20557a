#pragma once

#include "model/expr.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace tacit::spec {

/// Reads one line of a spec from left to right, passing over spaces. A mistake throws
/// `model::SyntaxError` with its offset in the line.
class Cursor {
public:
  explicit Cursor(std::string_view line) : line_(line) { skip(0); }

  std::size_t offset() const { return at_; }
  /// Whether nothing but a comment is left.
  bool atEnd() const { return rest().empty() || rest().starts_with('#'); }

  /// The next identifier, which may be empty, without taking it.
  std::string_view peek() const;
  /// Takes a symbol, or a whole word, if it is next.
  bool take(std::string_view token);
  void expect(std::string_view token);

  std::string identifier(std::string_view what);
  std::uint32_t positiveNumber(std::string_view what);
  model::Expr expression();
  /// Text in backticks, or else plain text up to `stop`, a comment or the end.
  std::string text(std::string_view what, std::string_view stop = "#");
  /// A function's name, which ends before its list of parameters if there is one.
  std::string functionName();
  /// All up to a tag or a comment that is outside quotes.
  std::string_view code();
  /// What follows an `@`, if one is next.
  std::string tag();
  /// Takes the rest of the line, which must be a comment or nothing.
  std::string comment();

  [[noreturn]] void fail(const std::string& message) const;

private:
  std::string_view rest() const { return line_.substr(at_); }
  std::string_view skip(std::size_t bytes);

  std::string_view line_;
  std::size_t at_ = 0;
};

/// As `Cursor::text` reads it back, with that `stop`.
std::string writtenText(const std::string& text, std::string_view stop = "#");

} // namespace tacit::spec
