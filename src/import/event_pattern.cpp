#include "import/event_pattern.h"

#include "base/error.h"
#include "base/text.h"
#include "import/text.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>

namespace tacit::import {
namespace {

/// Most dialects name a group with `(?<name>`, which this RE2 knows only as `(?P<name>`.
std::string withPythonGroups(const std::string& expression) {
  static const RE2 kToken(R"(\\Q.*?\\E|\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|(\(\?)<\w)");
  std::string result;
  re2::StringPiece rest = expression;
  const char* copied = expression.data();
  for (re2::StringPiece opening; RE2::FindAndConsume(&rest, kToken, &opening);) {
    if (opening.empty()) continue;
    result.append(copied, opening.end()) += 'P';
    copied = opening.end();
  }
  return result.append(copied, expression.data() + expression.size());
}

RE2::Options optionsFor(std::string_view expression) {
  RE2::Options options(RE2::Quiet);
  // Bytewise, `.` also passes over text that is not UTF-8.
  const bool needsUnicode =
      std::ranges::any_of(expression, [](unsigned char c) { return c >= 0x80; }) ||
      std::ranges::any_of(std::array{"\\p", "\\P", "\\x{"}, [&](std::string_view escape) {
        return expression.find(escape) != std::string_view::npos;
      });
  if (!needsUnicode) options.set_encoding(RE2::Options::EncodingLatin1);
  return options;
}

} // namespace

struct EventPattern::Compiled {
  explicit Compiled(const std::string& expression)
      : regex(withPythonGroups(expression), optionsFor(expression)) {}

  RE2 regex;
  /// The group of each field, or zero.
  std::array<int, 4> groups{};
  std::vector<re2::StringPiece> captures;
};

EventPattern::EventPattern(const std::string& expression)
    : compiled_(std::make_unique<Compiled>(expression)) {
  static const std::vector<std::string> kFields = {"event", "trace", "thread", "object"};
  const RE2& regex = compiled_->regex;
  if (!regex.ok())
    throw Error("--event-regex is not a valid expression (" + harmless(regex.error()) + ")");
  for (const auto& [name, group] : regex.NamedCapturingGroups()) {
    const auto field = std::ranges::find(kFields, name);
    if (field != kFields.end())
      compiled_->groups[field - kFields.begin()] = group;
    else if (const std::string hint = suggestion(name, kFields); !hint.empty())
      warnings_.push_back("--event-regex has a group " + shown(name) + " that means nothing" +
                          hint);
  }
  if (compiled_->groups[0] == 0)
    throw Error("--event-regex has no group named 'event'; put (?P<event>...) round the event's "
                "name");
  compiled_->captures.resize(std::ranges::max(compiled_->groups) + 1);
}

EventPattern::EventPattern(EventPattern&&) noexcept = default;
EventPattern::~EventPattern() = default;

std::optional<EventFields> EventPattern::match(std::string_view line) {
  auto& [regex, groups, captures] = *compiled_;
  if (!regex.Match(line, 0, line.size(), RE2::UNANCHORED, captures.data(),
                   static_cast<int>(captures.size())))
    return std::nullopt;
  const auto field = [&](std::size_t index) {
    const re2::StringPiece text = compiled_->captures[compiled_->groups[index]];
    return compiled_->groups[index] == 0 ? "" : import::trimmed({text.data(), text.size()});
  };
  if (field(0).empty()) return std::nullopt;
  return EventFields{field(0), field(1), field(2), field(3)};
}

} // namespace tacit::import
