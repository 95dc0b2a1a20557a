// The results of `tacit inject`.
#pragma once

#include "inject/result.h"
#include "report/page.h"

namespace tacit::report {

/// Lists only the first few functions and detectors, unless `all`.
std::string injectionAsText(const inject::Result& result, bool all, Style style);
/// Lists each fault too if `all`.
std::string injectionAsJson(const inject::Result& result, bool all);

/// `setting` has the runs, sites and detectors that the fault refers to.
std::string faultAsText(const inject::Result& setting, const inject::Fault& fault,
                        const std::string& difference, Style style);
std::string faultAsJson(const inject::Result& setting, const inject::Fault& fault,
                        const std::string& difference);

/// Those that detected most come first.
std::vector<const inject::Detector*> bestDetectorsFirst(const inject::Result& result);

/// Those of the build whose checks the campaign had.
std::vector<std::string> flagsOf(const inject::Result& result);

} // namespace tacit::report
