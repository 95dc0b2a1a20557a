// `tacit report`: the page in web/, with one JSON document inside it. web/types.d.ts describes
// that document.
#pragma once

#include "html/sources.h"
#include "profile/profile.h"
#include "report/contracts.h"

namespace tacit::html {

struct Contents {
  std::string title;
  profile::Profile profile;
  profile::Outline outline;
  /// With the suppressed invariants.
  report::Findings findings;
  /// By command, such as `check`, the document that its `--format json` prints.
  std::map<std::string, std::string> results;
  /// What the profile lacks, if `localize` is not among them.
  std::string whyNoSuspects;
  SourceOptions sources;
};

struct Report {
  std::string html;
  /// What it lacks, for the user. The page says the same.
  std::vector<std::string> warnings;
};

Report reportOf(const Contents& contents);

/// The page without its data. The build makes it from web/.
std::string_view blankPage();

} // namespace tacit::html
