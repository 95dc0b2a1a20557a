#include "import/daikon_sample.h"

#include "base/hash.h"

#include <fmt/core.h>

#include <bit>

namespace tacit::import {
namespace {

bool isValueless(std::string_view text) {
  return isOneOf(text, {"nonsensical", "uninit", "missing"});
}

std::optional<Word> parseScalar(Representation representation, std::string_view text) {
  if (representation == Representation::Real) {
    const auto real = parseReal(text);
    return real ? std::optional(std::bit_cast<Word>(*real)) : std::nullopt;
  }
  const auto integer = parseInteger(text);
  if (!integer) return sameWord(text, "null") ? std::optional<Word>(0) : std::nullopt;
  if (representation == Representation::Boolean) return *integer != 0 ? 1 : 0;
  return static_cast<Word>(*integer);
}

/// The length of the quoted string that opens `text`, quotes included, or 0 if it is not closed.
std::size_t quotedLength(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '"') return at + 1;
    if (text[at] == '\\') ++at;
  }
  return 0;
}

void unescapeString(std::string_view text, std::string& result) {
  constexpr std::string_view kEscapes = "\"\\nrt";
  constexpr std::string_view kMeanings = "\"\\\n\r\t";
  result.clear();
  for (std::size_t at = text.find('\\'); at != std::string_view::npos && at + 1 < text.size();
       at = text.find('\\')) {
    const std::size_t escape = kEscapes.find(text[at + 1]);
    const bool known = escape != std::string_view::npos;
    result += text.substr(0, at);
    result += known ? kMeanings[escape] : '\\';
    text.remove_prefix(at + (known ? 2 : 1));
  }
  result += text;
}

std::string_view lineOfSample(LineReader& lines) {
  const auto line = lines.nextFilled();
  if (!line) throw CutOff{};
  return *line;
}

void readName(LineReader& lines, const Variable& variable, const Declaration& declaration) {
  const std::string_view line = lineOfSample(lines);
  if (line == variable.name || unescapeName(line) == unescapeName(variable.name)) return;
  if (lines.lineIsOpen() && variable.name.starts_with(line)) throw CutOff{};
  lines.fail(fmt::format("expected the variable {} of {} but found {}; check that the trace and "
                         "its declarations belong together",
                         shown(variable.name), shown(declaration.name()), shown(line)));
}

/// Says whether the flag lets the variable have a value.
bool readModifiedFlag(LineReader& lines) {
  if (lines.skip("1") || lines.skip("0")) return true;
  const std::string_view flag = lineOfSample(lines);
  if (flag != "0" && flag != "1" && flag != "2") {
    lines.fail(fmt::format("{} is no modified flag; write 0, 1 or 2", shown(flag)));
  }
  return flag != "2";
}

} // namespace

void Sample::read(LineReader& lines, const Declaration& declaration) {
  cells_.clear();
  elements_.clear();
  for (const Variable& variable : declaration.variables) {
    if (variable.constant) {
      add(variable, *variable.constant);
      continue;
    }
    if (!lines.skip(variable.name)) readName(lines, variable, declaration);
    const std::string_view value = lineOfSample(lines);
    if (!add(variable, value)) {
      if (lines.lineIsOpen()) throw CutOff{};
      lines.fail(badValueMessage(variable, value));
    }
    if (!readModifiedFlag(lines)) cells_.back() = {};
  }
}

bool Sample::add(const Variable& variable, std::string_view text) {
  if (!variable.isSequence()) {
    if (const auto word = parseScalar(variable.representation, text)) {
      cells_.push_back({.word = *word, .present = true});
      return true;
    }
  }
  if (isValueless(text) || sameWord(text, "null")) {
    cells_.emplace_back();
    return true;
  }
  if (variable.isArray) return addArray(variable.representation, text);
  return variable.isSequence() && addString(text);
}

bool Sample::addString(std::string_view text) {
  // The oldest front ends wrote no quotes.
  if (text.starts_with('"')) {
    if (text.size() < 2 || !text.ends_with('"')) return false;
    text = text.substr(1, text.size() - 2);
  }
  unescapeString(text, unescaped_);
  const Cell cell{.word = unescaped_.size(),
                  .present = true,
                  .hasElements = true,
                  .firstWord = static_cast<std::uint32_t>(elements_.size()),
                  .words = static_cast<std::uint32_t>((unescaped_.size() + 7) / 8)};
  elements_.resize(elements_.size() + cell.words);
  unescaped_.copy(reinterpret_cast<char*>(elements_.data() + cell.firstWord), unescaped_.size());
  cells_.push_back(cell);
  return true;
}

bool Sample::addArray(Representation representation, std::string_view text) {
  if (!text.starts_with('[') || !text.ends_with(']')) return false;
  text = trimmed(text.substr(1, text.size() - 2));
  Cell cell{.present = true,
            .hasElements = true,
            .firstWord = static_cast<std::uint32_t>(elements_.size())};
  for (; !text.empty(); ++cell.words) {
    if (!addElement(representation, text, cell)) return false;
  }
  cell.word = cell.words;
  cells_.push_back(cell);
  return true;
}

bool Sample::addElement(Representation representation, std::string_view& text, Cell& cell) {
  if (representation == Representation::Text && text.starts_with('"')) {
    const std::size_t length = quotedLength(text);
    // A row has one dimension, so a string in an array is known only by its identity.
    elements_.push_back(stableHash(text.substr(0, length)) | 1U);
    text = trimmed(text.substr(length));
    return length != 0;
  }
  const std::string_view token = takeWord(text);
  // Old front ends for Java write the strings of an array as hashcodes.
  const auto word = parseScalar(representation, token);
  elements_.push_back(word.value_or(0));
  if (!word) cell.hasElements = false;
  return word || isValueless(token) || sameWord(token, "null");
}

std::string badValueMessage(const Variable& variable, std::string_view text) {
  const char* form = "an integer of at most 64 bits";
  if (variable.representation == Representation::Boolean) form = "true or false";
  if (variable.representation == Representation::Real) form = "a number";
  if (variable.representation == Representation::Text) form = "a string in double quotes";
  return fmt::format("{} is no value for {}; write {}{}, or nonsensical", shown(text),
                     shown(variable.name), variable.isArray ? "[a b c], each element " : "", form);
}

} // namespace tacit::import
