#include "spec/cursor.h"

#include "base/text.h"
#include "model/spelling.h"
#include "model/syntax.h"

#include <algorithm>
#include <charconv>

namespace tacit::spec {

std::string_view Cursor::skip(std::size_t bytes) {
  const std::string_view passed = rest().substr(0, bytes);
  at_ = std::min(line_.find_first_not_of(" \t", at_ + passed.size()), line_.size());
  return passed;
}

void Cursor::fail(const std::string& message) const { throw model::SyntaxError(message, at_); }

std::string_view Cursor::peek() const { return rest().substr(0, model::identifierLength(rest())); }

bool Cursor::take(std::string_view token) {
  const bool isWord = model::identifierLength(token) != 0;
  if (isWord ? peek() != token : !rest().starts_with(token)) return false;
  skip(token.size());
  return true;
}

void Cursor::expect(std::string_view token) {
  if (!take(token)) fail("expected '" + std::string(token) + "'");
}

std::string Cursor::identifier(std::string_view what) {
  if (peek().empty()) fail("expected " + std::string(what));
  return std::string(skip(peek().size()));
}

std::uint32_t Cursor::positiveNumber(std::string_view what) {
  std::uint32_t value = 0;
  const char* end = std::from_chars(rest().begin(), rest().end(), value).ptr;
  if (value == 0) fail("expected " + std::string(what) + ", from 1 up");
  skip(static_cast<std::size_t>(end - rest().begin()));
  return value;
}

model::Expr Cursor::expression() { return model::parsePrefix(line_, at_); }

std::string Cursor::text(std::string_view what, std::string_view stop) {
  if (rest().starts_with('`')) {
    std::string quoted = model::readQuoted(line_, at_);
    skip(0);
    return quoted;
  }
  const std::string_view plain =
      trimmed(rest().substr(0, std::min(rest().find(stop), rest().find('#'))));
  if (plain.empty()) fail("expected " + std::string(what));
  skip(rest().find(plain) + plain.size());
  return std::string(plain);
}

std::string Cursor::functionName() {
  const std::string_view all = trimmed(rest().substr(0, rest().find('#')));
  const std::size_t list = all.rfind('(');
  if (all.starts_with('`') || !all.ends_with(')') || all.ends_with("operator()") || list == 0 ||
      list == std::string::npos)
    return text("a function's name");
  return std::string(trimmed(skip(rest().find(all) + list)));
}

std::string_view Cursor::code() {
  std::size_t end = at_;
  while (end < line_.size() && line_[end] != '#' && line_[end] != '@') {
    if (line_[end] == '"' || line_[end] == '\'' || line_[end] == '`')
      model::readQuoted(line_, end);
    else
      ++end;
  }
  return trimmed(skip(end - at_));
}

std::string Cursor::tag() {
  if (!take("@")) return {};
  const std::size_t length = rest().find_first_not_of("0123456789abcdef");
  if (length == 0 || rest().empty()) fail("expected a tag such as @1f0c; remove the '@'");
  return std::string(skip(length));
}

std::string Cursor::comment() {
  if (!atEnd()) fail("unexpected text; start a comment with '#'");
  return std::string(trimmed(skip(std::string::npos)));
}

std::string writtenText(const std::string& text, std::string_view stop) {
  const bool plain = !text.empty() && trimmed(text) == text && harmless(text) == text &&
                     text.find_first_of("#`") == std::string::npos &&
                     (text + ' ').find(stop) == std::string::npos;
  return plain ? text : model::quotedText(text, '`');
}

} // namespace tacit::spec
