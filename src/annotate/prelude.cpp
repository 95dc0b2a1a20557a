#include "annotate/prelude.h"

#include "annotate/tokens.h"
#include "base/text.h"

namespace tacit::annotate {
namespace {

// Each part has its own guard, because an annotated file may include another. Testing a macro with
// `defined` counts as a use for -Wunused-macros.

// An assertion reads and tests what the code itself need not, and compilers remark on that.
constexpr std::string_view kChecks = R"c(#ifndef TACIT_QUIET
#include <assert.h>
#include <stddef.h>
#ifndef NDEBUG
#define TACIT_CHECKS
#endif
#define TACIT_PRAGMA(text) _Pragma(#text)
#define TACIT_ALLOW(warning) TACIT_PRAGMA(GCC diagnostic ignored warning)
#ifdef __clang__
#define TACIT_QUIET TACIT_PRAGMA(GCC diagnostic push) TACIT_ALLOW("-Wtautological-compare")
#else
#define TACIT_QUIET TACIT_PRAGMA(GCC diagnostic push) TACIT_ALLOW("-Wpragmas") \
  TACIT_ALLOW("-Wuninitialized") TACIT_ALLOW("-Wmaybe-uninitialized") TACIT_ALLOW("-Weffc++") \
  TACIT_ALLOW("-Wnonnull-compare") TACIT_ALLOW("-Waddress") TACIT_ALLOW("-Wuse-after-free")
#endif
#define TACIT_LOUD TACIT_PRAGMA(GCC diagnostic pop)
#if defined(TACIT_PRAGMA) + defined(TACIT_ALLOW) + defined(TACIT_QUIET) + defined(TACIT_LOUD)
#endif
#endif)c";

constexpr std::string_view kExits = R"c(#ifndef TACIT_RETURN
#ifdef TACIT_CHECKS
#define TACIT_RETURN do { tacit_return = (
#define TACIT_EXIT ); goto tacit_exit; } while (0)
#define TACIT_LEAVE goto tacit_exit
#else
#define TACIT_RETURN return
#define TACIT_EXIT
#define TACIT_LEAVE return
#endif
#if defined(TACIT_RETURN) + defined(TACIT_EXIT) + defined(TACIT_LEAVE)
#endif
#endif)c";

constexpr std::string_view kArithmetic = R"c(#if defined(TACIT_CHECKS) && !defined(TACIT_AS)
__extension__ typedef __int128 tacit_int;
__extension__ typedef unsigned __int128 tacit_bits;
#ifdef __cplusplus
#define TACIT_AS(type, x) static_cast<type>(x)
#define TACIT_ADDRESS(p) reinterpret_cast<size_t>(p)
#else
#define TACIT_AS(type, x) ((type)(x))
#define TACIT_ADDRESS(p) ((size_t)(p))
#endif
#define TACIT_WIDE(x) TACIT_AS(tacit_int, x)
#define TACIT_BITS(x) TACIT_AS(tacit_bits, x)
#define TACIT_INT(n, x) (TACIT_WIDE(TACIT_BITS(x) << (128 - n)) >> (128 - n))
#define TACIT_UINT(n, x) TACIT_WIDE(TACIT_BITS(x) << (128 - n) >> (128 - n))
#if defined(TACIT_AS) + defined(TACIT_ADDRESS) + defined(TACIT_WIDE) + defined(TACIT_BITS) + \
  defined(TACIT_INT) + defined(TACIT_UINT)
#endif
#endif)c";

/// Past the last line of the directive that starts at `hash`.
std::size_t endOfDirective(std::string_view text, Token hash) {
  for (Token last = hash;;) {
    const Token next = tokenAt(text, last.end());
    const std::size_t line = startOfNextLine(text, last.end());
    if (next.text.empty() || (next.begin >= line && last.text != "\\")) return line;
    last = next;
  }
}

} // namespace

Directives::Directives(std::string_view text) {
  std::vector<std::size_t> branches;
  for (Token token = tokenAt(text, 0); !token.text.empty();) {
    std::size_t end = token.end();
    if (token.text == "#") {
      const std::string_view name = codeAt(text, end).text;
      end = endOfDirective(text, token);
      if ((name.starts_with("el") || name == "endif") && !branches.empty()) branches.pop_back();
      if (name.starts_with("el") || name.starts_with("if")) branches.push_back(token.begin);
      directives_.push_back({name, end, branches});
    }
    token = tokenAt(text, end);
  }
}

std::vector<std::size_t> Directives::branchesAt(std::size_t offset) const {
  const auto later = std::ranges::upper_bound(directives_, offset, {}, &Directive::end);
  return later == directives_.begin() ? std::vector<std::size_t>() : std::prev(later)->branches;
}

bool Directives::encloses(std::size_t outer, std::size_t inner) const {
  return std::ranges::includes(branchesAt(inner), branchesAt(outer));
}

std::size_t Directives::placeBefore(Span span, std::span<const Span> declarations) const {
  std::size_t place = 0;
  for (const Directive& each : directives_) {
    const auto holdsIt = [&](Span declaration) { return declaration.contains(each.end - 1); };
    // A pragma may belong to the declaration after it.
    if (each.end <= span.begin && each.name != "pragma" && encloses(each.end, span.end) &&
        std::ranges::none_of(declarations, holdsIt))
      place = each.end;
  }
  return place;
}

std::vector<std::string> preludeFor(std::string_view code) {
  const auto usesAny = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view word) { return hasWord(code, word); });
  };
  std::vector<std::string> lines;
  const auto add = [&](std::string_view part) {
    for (const std::string_view line : splitLines(part)) lines.emplace_back(line);
  };
  add(kChecks);
  if (usesAny({"TACIT_RETURN", "TACIT_LEAVE"})) add(kExits);
  if (usesAny({"TACIT_AS", "TACIT_ADDRESS", "TACIT_WIDE", "TACIT_INT", "TACIT_UINT"}))
    add(kArithmetic);
  return lines;
}

} // namespace tacit::annotate
