#include "import/line_reader.h"

#include "base/error.h"
#include "import/input_limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace tacit::import {

LineReader::LineReader(std::unique_ptr<ByteSource> source, std::string name)
    : name_(std::move(name)), source_(decodeText(std::move(source), name_)),
      buffer_(std::size_t{1} << 17U), rest_(buffer_.data(), buffer_.data()) {
  refill();
  if (findLineEnd() == nullptr && rest_.find('\r') != std::string_view::npos) lineEnd_ = '\r';
}

void LineReader::putBack() {
  rest_ = {lineStart_, rest_.data() + rest_.size()};
  lineIsOpen_ = false;
  --lineNumber_;
}

std::string LineReader::place() const { return fmt::format("{}:{}", name_, lineNumber_); }

void LineReader::fail(std::string_view message) const {
  throw Error(fmt::format("{}: {}", place(), message));
}

std::optional<std::string_view> LineReader::nextAfterRefill() {
  while (refill()) {
    if (const char* stop = findLineEnd()) return takeLine(stop);
  }
  if (rest_.empty()) return std::nullopt;
  ++lineNumber_;
  lineIsOpen_ = true;
  lineStart_ = rest_.data();
  return std::exchange(rest_, rest_.substr(rest_.size()));
}

bool LineReader::refill() {
  const std::size_t kept = rest_.size();
  if (kept > kMaxLineBytes) {
    ++lineNumber_;
    fail(fmt::format("the line is longer than the limit of {} MiB; check that this is a trace",
                     kMaxLineBytes >> 20U));
  }
  std::memmove(buffer_.data(), rest_.data(), kept);
  if (kept == buffer_.size()) {
    buffer_.resize(2 * kept < kMaxLineBytes ? 2 * kept : kMaxLineBytes + 1);
  }
  const std::size_t added = source_->read(std::span(buffer_).subspan(kept));
  rest_ = {buffer_.data(), kept + added};
  return added > 0;
}

} // namespace tacit::import
