// The results of `tacit refine`.
#pragma once

#include "refine/result.h"
#include "report/page.h"

namespace tacit::report {

std::string refinementAsText(const refine::Result& result, Style style);
std::string refinementAsJson(const refine::Result& result);

} // namespace tacit::report
