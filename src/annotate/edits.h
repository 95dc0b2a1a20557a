// Changes to a source file that can be undone exactly. Added text stands between two comments that
// tag it, and the only other change is to the spelling of `return`.
#pragma once

#include "annotate/outline.h"

#include <span>
#include <string_view>

namespace tacit::annotate {

struct Edit {
  std::size_t offset = 0;
  std::size_t removed = 0;
  std::string text;
  /// The place that was asked for, which orders edits that moved to the start of one line.
  std::size_t wanted = 0;
};

class Edits {
public:
  explicit Edits(std::string_view text) : text_(text) {}

  /// As whole lines, if `offset` is at either end of one. Directives are not indented.
  void addLines(std::size_t offset, std::span<const std::string> lines, std::string_view indent);
  void addWords(std::size_t offset, std::string_view words);
  /// Makes it a jump to the postconditions.
  void divert(const Return& statement);
  void append(const Edits& others);

  bool empty() const { return edits_.empty(); }
  std::string applied() const;
  /// Where a byte of the applied text comes from, or where it was put.
  std::size_t originOf(std::size_t offset) const;

private:
  std::vector<Edit> inOrder() const;

  std::string_view text_;
  std::vector<Edit> edits_;
};

/// Undoes all edits. Throws `Error` if a tag has lost its partner.
std::string withoutAssertions(std::string_view text, const std::string& path);

std::string_view indentAt(std::string_view text, std::size_t offset);

} // namespace tacit::annotate
