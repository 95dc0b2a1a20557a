#include "report/page.h"

#include "base/files.h"
#include "base/text.h"

#include <algorithm>
#include <array>

namespace tacit::report {
namespace {

constexpr std::size_t kLabelWidth = 10;
constexpr std::size_t kLeastRoom = 30;
constexpr std::size_t kDeepestHang = 24;
constexpr std::size_t kCostOfNesting = 6;

/// A space at which a line may end. A lower cost reads better.
struct Break {
  std::size_t at = 0;
  std::size_t cost = 0;
};

std::size_t costOfBreak(std::string_view before, std::string_view after) {
  if (before.ends_with(',') || (before.ends_with(':') && !before.ends_with(" :"))) return 0;
  if (after.starts_with("|| ")) return 1;
  if (after.starts_with("&& ")) return 2;
  if (after.starts_with("+ ") || after.starts_with("- ")) return 4;
  return after.find_first_of("=<>!?:") == 0 ? 3 : 5;
}

std::vector<Break> breaksInCode(std::string_view code) {
  std::vector<Break> breaks;
  std::size_t depth = 0;
  char quote = 0;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const char c = code[at];
    if (quote != 0) {
      if (c == '\\') ++at;
      if (c == quote) quote = 0;
    } else if (c == '"' || c == '\'' || c == '`') {
      quote = c;
    } else if (c == '(' || c == '[') {
      ++depth;
    } else if ((c == ')' || c == ']') && depth > 0) {
      --depth;
    } else if (c == ' ') {
      const std::size_t cost = costOfBreak(code.substr(0, at), code.substr(at + 1));
      breaks.push_back({at, depth * kCostOfNesting + cost});
    }
  }
  return breaks;
}

std::vector<Break> breaksInProse(std::string_view prose) {
  std::vector<Break> breaks;
  for (std::size_t at = 0; at < prose.size(); ++at)
    if (prose[at] == ' ') breaks.push_back({.at = at});
  return breaks;
}

/// Takes the best break in the last two thirds of each line. A long word overflows. What goes on
/// inside brackets is indented.
std::vector<std::string> wrapped(std::string_view text, const std::vector<Break>& breaks,
                                 std::size_t room) {
  std::vector<std::string> lines;
  std::size_t start = 0;
  std::string indent;
  const auto widthTo = [&](std::size_t end) {
    return indent.size() + displayWidth(text.substr(start, end - start));
  };
  for (auto next = breaks.begin(); next != breaks.end() && widthTo(text.size()) > room;) {
    auto best = next;
    for (auto each = next; each != breaks.end() && widthTo(each->at) <= room; ++each)
      if (each->cost <= best->cost || widthTo(best->at) < room / 3) best = each;
    lines.push_back(indent + std::string(text.substr(start, best->at - start)));
    indent = best->cost >= kCostOfNesting ? "    " : "";
    start = best->at + 1;
    next = best + 1;
  }
  lines.push_back(indent + std::string(text.substr(start)));
  return lines;
}

std::size_t widthOf(const Span& span) { return displayWidth(harmless(span.text)); }

} // namespace

std::size_t Page::roomAfter(const Span& lead) const {
  return std::max<std::size_t>(style_.width, widthOf(lead) + kLeastRoom) - widthOf(lead);
}

void Page::addCode(const Span& lead, const Span& code, std::string_view margin) {
  const std::string text = harmless(code.text);
  addLines(lead, wrapped(text, breaksInCode(text), roomAfter(lead)), code.ink, margin);
}

void Page::addProse(const Span& lead, const Span& prose) {
  const std::string text = harmless(prose.text);
  addLines(lead, wrapped(text, breaksInProse(text), roomAfter(lead)), prose.ink, {});
}

void Page::addLine(const std::vector<Span>& spans) {
  for (const Span& span : spans) put(harmless(span.text), span.ink);
  text_ += '\n';
}

void Page::addGap() {
  if (!text_.empty()) text_ += '\n';
}

void Page::addLines(const Span& lead, const std::vector<std::string>& lines, Ink ink,
                    std::string_view margin) {
  put(harmless(lead.text), lead.ink);
  std::size_t indent = widthOf(lead);
  for (const std::string& line : lines) {
    if (&line != lines.data()) {
      indent = std::min(indent, kDeepestHang);
      text_ += '\n' + std::string(indent, ' ');
    }
    put(line, ink);
  }
  if (!margin.empty()) {
    const std::string note = harmless(margin);
    const std::size_t column =
        style_.width - std::min<std::size_t>(displayWidth(note), style_.width);
    const std::size_t used = indent + displayWidth(lines.back());
    text_ += used + 2 <= column ? std::string(column - used, ' ') : '\n' + std::string(column, ' ');
    put(note, Ink::Faint);
  }
  text_ += '\n';
}

void Page::put(std::string_view text, Ink ink) {
  constexpr auto kCodes = std::to_array<std::string_view>({"", "1", "2", "36", "33", "32", "31"});
  const bool inked = style_.colour && ink != Ink::Plain && !trimmed(text).empty();
  if (inked) text_.append("\x1b[").append(kCodes.at(static_cast<std::size_t>(ink))).append("m");
  text_ += text;
  if (inked) text_ += "\x1b[0m";
}

std::string placeText(const std::string& file, std::uint64_t line) {
  return displayPath(file) + ':' + std::to_string(line);
}

std::string plainLines(const Details& details) {
  std::string text;
  for (const auto& [word, detail] : details) text += label(0, word).text + harmless(detail) + '\n';
  return text;
}

Span label(unsigned indent, std::string_view word, Ink ink) {
  std::string text = std::string(indent, ' ').append(word);
  text.resize(indent + std::max(kLabelWidth, word.size() + 1), ' ');
  return {text, ink};
}

} // namespace tacit::report
