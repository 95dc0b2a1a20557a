// One line on a terminal that says how far the runs have come, and is gone afterwards.
#pragma once

#include "collect/collect.h"

#include <chrono>

namespace tacit::cli {

inline constexpr const char* kEraseLine = "\r\x1b[K";

bool canRedrawErrorStream();

class ProgressLine {
public:
  /// A run that shares the terminal gets no line, which would garble its output.
  explicit ProgressLine(std::span<const collect::Run> runs);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void update(const collect::Progress& progress);

private:
  bool enabled_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point lastShown_ = start_;
};

} // namespace tacit::cli
