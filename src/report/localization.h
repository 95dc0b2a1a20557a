// What `tacit localize` prints.
#pragma once

#include "localize/result.h"
#include "report/page.h"

namespace tacit::report {

std::string localizationAsJson(const localize::Result& result);
/// The first `top` of each list that the method is about.
std::string localizationAsText(const localize::Result& result, std::size_t top, Style style);
/// The selected points, as `--tacit-screen` reads them.
std::string selectedPointsAsText(const localize::Result& result);

} // namespace tacit::report
