#include "base/error.h"

#include "base/text.h"

#include <algorithm>

namespace tacit {
namespace {

std::string excerptOf(std::string_view text, std::size_t offset) {
  constexpr std::size_t kContext = 60;
  offset = std::min(offset, text.size());
  const auto shown = [](std::string_view part) {
    std::string spaced(part);
    std::ranges::replace(spaced, '\t', ' ');
    return harmless(spaced);
  };
  const std::size_t start = offset - std::min(offset, kContext);
  const std::string before =
      (start > 0 ? "  ..." : "  ") + shown(text.substr(start, offset - start));
  return before + shown(text.substr(offset, kContext)) +
         (text.size() > offset + kContext ? "...\n" : "\n") +
         std::string(displayWidth(before), ' ') + "^\n";
}

} // namespace

SourceError::SourceError(const std::string& file, std::size_t line, std::string_view text,
                         std::size_t offset, const std::string& message)
    : Error(file + ':' + std::to_string(line) + ':' + std::to_string(offset + 1) + ": " + message),
      excerpt_(excerptOf(text, offset)) {}

} // namespace tacit
