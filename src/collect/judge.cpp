#include "collect/judge.h"

#include "base/text.h"

#include <algorithm>
#include <cstring>
#include <fmt/core.h>
#include <re2/re2.h>
#include <sys/wait.h>

namespace tacit::collect {
namespace {

std::string literal(char letter) {
  return fmt::format("\\x{:02x}", static_cast<unsigned char>(letter));
}

/// CMake has no counted repeats and no classes. A backslash makes the next byte literal, except in
/// brackets, where it is one itself.
std::string toRe2(std::string_view pattern) {
  std::string result;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const char letter = pattern[at];
    if (letter == '\\' && at + 1 < pattern.size()) {
      result += literal(pattern[++at]);
    } else if (letter == '[') {
      const std::size_t first = at + (pattern.substr(at).starts_with("[^") ? 2 : 1);
      const std::size_t end = std::min(pattern.find(']', first + 1), pattern.size());
      result += pattern.substr(at, first - at);
      for (const char member : pattern.substr(first, end - first))
        result += member == '-' ? "-" : literal(member);
      result += ']';
      at = end;
    } else {
      result += letter == '{' || letter == '}' ? literal(letter) : std::string(1, letter);
    }
  }
  return result;
}

const std::string* firstMatch(const std::vector<std::string>& patterns, const std::string& text) {
  const auto found =
      std::ranges::find_if(patterns, [&](const auto& pattern) { return matches(pattern, text); });
  return found == patterns.end() ? nullptr : &*found;
}

/// Empty if it did not fail.
std::string whyFailed(const PassRule& rule, const RunResult& result) {
  if (const std::string* pattern = firstMatch(rule.failPatterns, result.output))
    return fmt::format("its output matches '{}'", harmless(*pattern));
  if (rule.passPatterns.empty())
    return result.status == 0 ? "" : fmt::format("exit status {}", result.status);
  if (firstMatch(rule.passPatterns, result.output) != nullptr) return "";
  return fmt::format("its output does not match '{}'", harmless(rule.passPatterns.front()));
}

} // namespace

bool matches(const std::string& pattern, const std::string& text) {
  RE2::Options options(RE2::Latin1);
  options.set_dot_nl(true);
  options.set_log_errors(false);
  return RE2::PartialMatch(text, RE2(toRe2(pattern), options));
}

void judge(const PassRule& rule, int waitStatus, RunResult& result) {
  if (WIFSIGNALED(waitStatus)) {
    const int signal = WTERMSIG(waitStatus);
    const char* name = sigabbrev_np(signal);
    result.outcome = Outcome::Failed;
    result.status = 128 + signal;
    result.reason = name != nullptr ? fmt::format("killed by SIG{}", name)
                                    : fmt::format("killed by signal {}", signal);
    return;
  }
  result.status = WEXITSTATUS(waitStatus);
  if (rule.skipStatus == result.status || firstMatch(rule.skipPatterns, result.output) != nullptr) {
    result.outcome = Outcome::Skipped;
    result.reason = "it asked to be skipped";
    return;
  }
  result.reason = whyFailed(rule, result);
  if (rule.willFail) result.reason = result.reason.empty() ? "it was expected to fail" : "";
  result.outcome = result.reason.empty() ? Outcome::Passed : Outcome::Failed;
}

} // namespace tacit::collect
