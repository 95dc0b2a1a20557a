// The regular expressions of `--event-regex`.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tacit::import {

/// What a line says. A part that it lacks is empty.
struct EventFields {
  std::string_view event;
  std::string_view trace{};
  std::string_view thread{};
  std::string_view object{};
};

class EventPattern {
public:
  /// Throws `Error` unless the expression is valid and has a group named `event`.
  explicit EventPattern(const std::string& expression);
  EventPattern(EventPattern&&) noexcept;
  ~EventPattern();

  /// The expression may match any part of the line.
  std::optional<EventFields> match(std::string_view line);

  /// Of groups whose names look like misspellings of ours.
  const std::vector<std::string>& warnings() const { return warnings_; }

private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
  std::vector<std::string> warnings_;
};

} // namespace tacit::import
