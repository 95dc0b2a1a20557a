#include "annotate/edits.h"

#include "annotate/tokens.h"
#include "base/error.h"

namespace tacit::annotate {
namespace {

constexpr std::string_view kLinesBegin = "/* tacit begin */";
constexpr std::string_view kLinesEnd = "/* tacit end */";
constexpr std::string_view kWordsBegin = "/*tacit<*/";
constexpr std::string_view kWordsEnd = "/*>tacit*/";
constexpr std::string_view kReturn = "return";
constexpr std::string_view kReturnValue = "TACIT_RETURN";
constexpr std::string_view kReturnNothing = "TACIT_LEAVE";
constexpr std::string_view kAfterValue = "TACIT_EXIT";
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

bool isBlank(std::string_view text, std::size_t begin, std::size_t end) {
  return text.find_first_not_of(" \t\r\n", begin) >= end || begin >= end;
}

std::string_view lineEndOf(std::string_view text) {
  return text.substr(0, startOfNextLine(text, 0)).ends_with("\r\n") ? "\r\n" : "\n";
}

[[noreturn]] void failAtLoneTag(std::string_view text, const Token& tag, const std::string& path) {
  const auto line = std::ranges::count(text.substr(0, tag.begin), '\n') + 1;
  throw Error(path + ':' + std::to_string(line) + ": '" + std::string(tag.text) +
              "' has lost its partner; restore it, or remove these assertions by hand");
}

/// What to remove for the opening tag `begin`, none of it before `from`.
Span taggedSpan(std::string_view text, std::size_t from, const Token& begin,
                const std::string& path) {
  Token end = tokenAt(text, begin.end());
  for (; end.text != (begin.text == kLinesBegin ? kLinesEnd : kWordsEnd);
       end = tokenAt(text, end.end()))
    if (end.text.empty() || end.text == kLinesBegin || end.text == kWordsBegin)
      failAtLoneTag(text, begin, path);
  Span span{begin.begin, end.end()};
  if (begin.text == kWordsBegin) return span;
  if (const std::size_t line = std::max(from, startOfLine(text, span.begin));
      isBlank(text, line, span.begin))
    span.begin = line;
  if (const std::size_t next = startOfNextLine(text, span.end); isBlank(text, span.end, next))
    span.end = next;
  return span;
}

} // namespace

void Edits::addLines(std::size_t offset, std::span<const std::string> lines,
                     std::string_view indent) {
  const std::string end(lineEndOf(text_));
  std::string body = end;
  for (const std::string& line : lines)
    body.append(line.starts_with('#') ? "" : indent).append(line).append(end);
  body += indent;
  const std::string whole =
      std::string(indent).append(kLinesBegin).append(body).append(kLinesEnd) + end;
  const std::size_t start = startOfLine(text_, offset);
  const std::size_t next = startOfNextLine(text_, offset);
  if (offset == 0 && text_.starts_with(kByteOrderMark))
    edits_.push_back({kByteOrderMark.size(), 0, whole, offset});
  else if (isBlank(text_, start, offset))
    edits_.push_back({start, 0, whole, offset});
  else if (isBlank(text_, offset, next))
    edits_.push_back({next, 0, whole, offset});
  else
    addWords(offset, body);
}

void Edits::addWords(std::size_t offset, std::string_view words) {
  edits_.push_back({offset, 0, std::string(kWordsBegin).append(words).append(kWordsEnd), offset});
}

void Edits::divert(const Return& statement) {
  edits_.push_back({statement.keyword, kReturn.size(),
                    std::string(statement.valueEnd ? kReturnValue : kReturnNothing),
                    statement.keyword});
  if (statement.valueEnd)
    edits_.push_back({*statement.valueEnd, 0, ' ' + std::string(kAfterValue), *statement.valueEnd});
}

void Edits::append(const Edits& others) {
  edits_.insert(edits_.end(), others.edits_.begin(), others.edits_.end());
}

std::vector<Edit> Edits::inOrder() const {
  std::multimap<std::tuple<std::size_t, bool, std::size_t>, const Edit*> byPlace;
  for (const Edit& edit : edits_)
    byPlace.emplace(std::tuple(edit.offset, edit.removed != 0, edit.wanted), &edit);
  std::vector<Edit> sorted;
  sorted.reserve(byPlace.size());
  for (const auto& [place, edit] : byPlace) sorted.push_back(*edit);
  return sorted;
}

std::string Edits::applied() const {
  std::string result;
  std::size_t done = 0;
  for (const Edit& edit : inOrder()) {
    result.append(text_.substr(done, edit.offset - done)).append(edit.text);
    done = edit.offset + edit.removed;
  }
  return result.append(text_.substr(done));
}

std::size_t Edits::originOf(std::size_t offset) const {
  for (const Edit& edit : inOrder()) {
    if (offset < edit.offset) break;
    if (offset < edit.offset + edit.text.size()) return edit.wanted;
    offset = offset + edit.removed - edit.text.size();
  }
  return offset;
}

std::string withoutAssertions(std::string_view text, const std::string& path) {
  std::string result;
  std::size_t done = 0;
  const auto put = [&](Span span, std::string_view replacement) {
    result.append(text.substr(done, span.begin - done)).append(replacement);
    done = span.end;
  };
  for (Token token = tokenAt(text, 0); !token.text.empty();
       token = tokenAt(text, std::max(done, token.end()))) {
    if (token.text == kLinesBegin || token.text == kWordsBegin)
      put(taggedSpan(text, done, token, path), "");
    else if (token.text == kLinesEnd || token.text == kWordsEnd)
      failAtLoneTag(text, token, path);
    else if (done != 0 && (token.text == kReturnValue || token.text == kReturnNothing))
      put({token.begin, token.end()}, kReturn);
    else if (done != 0 && token.text == kAfterValue)
      put({token.begin - (text[token.begin - 1] == ' ' ? 1 : 0), token.end()}, "");
  }
  return result.append(text.substr(done));
}

std::string_view indentAt(std::string_view text, std::size_t offset) {
  const std::string_view line = text.substr(startOfLine(text, offset));
  return line.substr(0, line.find_first_not_of(" \t"));
}

} // namespace tacit::annotate
