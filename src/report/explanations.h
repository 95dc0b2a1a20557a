// The results of `tacit why`.
#pragma once

#include "infer/infer.h"
#include "model/claim.h"
#include "report/page.h"

#include <span>

namespace tacit::report {

struct PointExplanations {
  const model::Contract* contract = nullptr;
  std::vector<infer::Explanation> explanations;
};

std::string explanationsAsText(const model::Claim& claim, std::span<const PointExplanations> points,
                               Style style);
std::string explanationsAsJson(const model::Claim& claim,
                               std::span<const PointExplanations> points);

struct VerdictWords {
  /// For programs.
  std::string_view name;
  std::string_view sentence;
  /// Unset where that is not known.
  std::optional<bool> held;
};

VerdictWords wordsFor(infer::Explanation::Verdict verdict);

} // namespace tacit::report
