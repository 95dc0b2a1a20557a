// Reads the evidence in a profile.
#pragma once

#include "localize/evidence.h"

#include <filesystem>

namespace tacit::localize {

struct Loaded {
  Evidence evidence;
  /// For the user: the runs of other builds that were left out, and the builds that were mixed.
  std::vector<std::string> notes;
};

/// Of the newest version of each source file. Throws `Error` if the profile is absent or damaged.
Loaded loadEvidence(const std::filesystem::path& folder);

/// Throws `Error` if no run has recorded paths.
void expectPaths(const Loaded& loaded, const std::filesystem::path& folder);

} // namespace tacit::localize
