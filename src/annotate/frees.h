// Which memory a call may free, judged by the types of the pointers that are handed on.
#pragma once

#include "annotate/outline.h"

#include <span>

namespace tacit::annotate {

struct Freed {
  /// By `SourceType::name`.
  std::set<std::string> types;
  bool self = false;
  /// Whether code that is out of sight runs, which may free whatever memory points to.
  bool reachable = false;

  friend bool operator==(const Freed&, const Freed&) = default;
};

/// By `Function::identity`. The more files there are, the fewer callees are out of sight.
std::map<std::string, Freed> whatIsFreed(std::span<const Outline> outlines);

} // namespace tacit::annotate
