// Lays out lines for a terminal or a file. All text passes through `harmless` here.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tacit::report {

struct Style {
  bool colour = false;
  unsigned width = 100;
};

enum class Ink : std::uint8_t { Plain, Bold, Faint, Keyword, Guard, Good, Bad };

struct Span {
  std::string text;
  Ink ink = Ink::Plain;
};

class Page {
public:
  explicit Page(Style style) : style_(style) {}

  /// `code` is broken at its weakest operators and goes on under its own start. `margin` stands at
  /// the right edge of its last line.
  void addCode(const Span& lead, const Span& code, std::string_view margin = {});
  /// Like `addCode`, but broken between any two words.
  void addProse(const Span& lead, const Span& prose);
  /// Never broken.
  void addLine(const std::vector<Span>& spans);
  /// An empty line, except at the top.
  void addGap();

  const std::string& text() const { return text_; }

private:
  void addLines(const Span& lead, const std::vector<std::string>& lines, Ink ink,
                std::string_view margin);
  void put(std::string_view text, Ink ink);
  std::size_t roomAfter(const Span& lead) const;

  Style style_;
  std::string text_;
};

/// "ring.c:14", relative to the working folder.
std::string placeText(const std::string& file, std::uint64_t line);

/// Labels and their text. A label is empty where it would repeat.
using Details = std::vector<std::pair<std::string, std::string>>;
/// One line for each, however long.
std::string plainLines(const Details& details);

/// An indented word, padded so that what follows it lines up: "  requires  ".
Span label(unsigned indent, std::string_view word, Ink ink = Ink::Keyword);

} // namespace tacit::report
