// Text for standard error, made without the heap or the program's streams.
#pragma once

#include <array>
#include <cstdarg>
#include <cstdio>

namespace tacit::runtime {

/// What does not fit is cut off.
template <std::size_t kBytes>
class Message {
public:
  Message() { text_[0] = '\0'; }

  // NOLINTNEXTLINE(modernize-avoid-variadic-functions): the compiler checks the format.
  [[gnu::format(printf, 2, 3)]] void add(const char* format, ...) {
    std::va_list arguments;
    va_start(arguments, format);
    const int bytes = std::vsnprintf(&text_[size_], kBytes - size_, format, arguments);
    va_end(arguments);
    if (bytes > 0) size_ = size_ + bytes < kBytes ? size_ + bytes : kBytes - 1;
  }

  const char* text() const { return text_.data(); }
  std::size_t size() const { return size_; }

private:
  std::array<char, kBytes> text_;
  std::size_t size_ = 0;
};

/// No longer than a pipe takes in one piece, so the reports of two threads do not mix.
using Report = Message<4096>;

} // namespace tacit::runtime
