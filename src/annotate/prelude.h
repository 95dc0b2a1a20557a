// The definitions that assertions need, and where in a file they go.
#pragma once

#include "annotate/edits.h"

namespace tacit::annotate {

/// The directives of a text.
class Directives {
public:
  explicit Directives(std::string_view text);

  /// Whether every build that has the code at `inner` has that at `outer`.
  bool encloses(std::size_t outer, std::size_t inner) const;
  /// The start of a line outside any declaration, from which a definition reaches all of `span`.
  /// It is as late as can be, since feature macros must come before any header.
  std::size_t placeBefore(Span span, std::span<const Span> declarations) const;

private:
  struct Directive {
    std::string_view name;
    std::size_t end = 0;
    /// The branches of `#if` that are open after it, by where they start.
    std::vector<std::size_t> branches;
  };
  std::vector<std::size_t> branchesAt(std::size_t offset) const;

  std::vector<Directive> directives_;
};

/// What `code` uses of them.
std::vector<std::string> preludeFor(std::string_view code);

} // namespace tacit::annotate
