#pragma once

#include "import/byte_source.h"
#include "import/text.h"

#include <cstdint>
#include <cstring>
#include <optional>
#include <vector>

namespace tacit::import {

/// Reads text in any usual encoding and with any usual line ends, without copying lines.
/// A view that it gives lasts until the next call that moves on.
class LineReader {
public:
  /// `name` is what messages call the file.
  LineReader(std::unique_ptr<ByteSource> source, std::string name);

  /// The next line as it stands, less its end. Nothing at the end of the file.
  std::optional<std::string_view> nextRaw() {
    const char* stop = findLineEnd();
    return stop == nullptr ? nextAfterRefill() : takeLine(stop);
  }

  /// The next line without its padding.
  std::optional<std::string_view> next() {
    const auto line = nextRaw();
    return line ? std::optional(trimmed(*line)) : std::nullopt;
  }

  std::optional<std::string_view> nextFilled() {
    auto line = next();
    while (line && line->empty()) line = next();
    return line;
  }

  /// A short cut: passes the next line if it is at hand and is exactly `expected`.
  bool skip(std::string_view expected) {
    if (rest_.size() <= expected.size() || rest_[expected.size()] != lineEnd_ ||
        !rest_.starts_with(expected)) {
      return false;
    }
    takeLine(rest_.data() + expected.size());
    return true;
  }

  /// Makes the line just read the next one again.
  void putBack();

  /// Text that is yet to be read: at first, the opening of the file.
  std::string_view ahead() const { return rest_; }
  const std::string& name() const { return name_; }
  std::uint64_t lineNumber() const { return lineNumber_; }
  /// Whether the line just read stops at the end of the file, with no line end.
  bool lineIsOpen() const { return lineIsOpen_; }
  bool truncated() const { return source_->truncated(); }

  /// `file:line`, of the line just read.
  std::string place() const;
  [[noreturn]] void fail(std::string_view message) const;

private:
  const char* findLineEnd() const {
    return static_cast<const char*>(std::memchr(rest_.data(), lineEnd_, rest_.size()));
  }

  std::string_view takeLine(const char* stop) {
    lineStart_ = rest_.data();
    const std::string_view line(lineStart_, stop);
    rest_.remove_prefix(line.size() + 1);
    ++lineNumber_;
    return line;
  }

  std::optional<std::string_view> nextAfterRefill();
  bool refill();

  std::string name_;
  std::unique_ptr<ByteSource> source_;
  std::vector<char> buffer_;
  std::string_view rest_;
  const char* lineStart_ = nullptr;
  std::uint64_t lineNumber_ = 0;
  char lineEnd_ = '\n';
  bool lineIsOpen_ = false;
};

} // namespace tacit::import
