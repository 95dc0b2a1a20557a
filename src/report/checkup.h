// The results of `tacit doctor`.
#pragma once

#include "report/page.h"

#include <span>

namespace tacit::report {

struct Diagnosis {
  enum class State : std::uint8_t {
    Good,
    /// Only some uses are affected.
    Lacking,
    Broken,
  };

  std::string subject;
  State state = State::Good;
  std::string finding;
  /// Empty if all is well.
  std::string remedy = {};
};

std::string checkupAsText(std::span<const Diagnosis> diagnoses, Style style);
std::string checkupAsJson(std::span<const Diagnosis> diagnoses);

} // namespace tacit::report
