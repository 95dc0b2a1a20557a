#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tacit::import {

/// What an import took in.
struct Report {
  std::uint64_t points = 0;
  /// An entry and its exit count as one.
  std::uint64_t samples = 0;
  /// Of those, the calls that never returned.
  std::uint64_t unfinished = 0;
  /// Of logs of events.
  std::uint64_t events = 0;
  std::uint64_t eventKinds = 0;
  std::uint64_t traces = 0;
  std::uint64_t skippedLines = 0;
  /// What was cut off or left out, a line each.
  std::vector<std::string> warnings;
};

} // namespace tacit::import
