#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace tacit {

/// A wrong call or bad input. The message is one line that names the cause and the remedy;
/// `tacit` prints it and exits with status 2.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// A mistake in a file that a person wrote. The message starts with `file:line:column:`.
class SourceError : public Error {
public:
  /// `offset` is the byte of `text`, the whole line, at which the mistake is.
  SourceError(const std::string& file, std::size_t line, std::string_view text, std::size_t offset,
              const std::string& message);

  /// Two lines, safe to print: the text and a caret under the mistake.
  const char* excerpt() const { return excerpt_.what(); }

private:
  /// Unlike a string, this is copied without throwing.
  std::runtime_error excerpt_;
};

} // namespace tacit
