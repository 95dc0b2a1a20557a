// The results of `tacit show`.
#pragma once

#include "model/contract.h"
#include "profile/proofs.h"
#include "report/page.h"

#include <string>
#include <vector>

namespace tacit::report {

struct Findings {
  std::vector<model::Contract> contracts;
  std::vector<model::Skipped> skipped;
  /// About the profile as a whole.
  std::vector<std::string> notes;
  profile::Proofs proofs;
};

enum class Detail : std::uint8_t {
  /// Leaves out points with nothing to say, and only counts long lists of outputs and of skipped
  /// functions.
  Digest,
  Complete,
};

std::string contractsAsText(const Findings& findings, Detail detail, Style style);
std::string contractsAsJson(const Findings& findings);

/// The line that names a point: its place, its signature and how often it ran.
void addHeading(Page& page, const model::Contract& contract);

} // namespace tacit::report
