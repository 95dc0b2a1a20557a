// The results of `tacit diff`.
#pragma once

#include "diff/diff.h"
#include "report/page.h"

namespace tacit::report {

std::string changesAsText(const diff::Comparison& comparison, Style style);
std::string changesAsJson(const diff::Comparison& comparison);

std::string_view verdictName(diff::Change::Verdict verdict);

} // namespace tacit::report
