// Rules on the order of events, for people and for programs.
#pragma once

#include "report/page.h"
#include "temporal/rules.h"

namespace tacit::report {

std::string rulesAsText(const temporal::Rules& rules, const temporal::Query& query, Style style);
std::string rulesAsJson(const temporal::Rules& rules);

/// Rounded down, so that only a rule that holds reads 100%.
std::string percentText(double share);
/// "pool.c:41 in take", or a log's "server.log:120". Empty if the place is not known.
std::string eventPlaceText(const model::EventPlace& place);
/// "lock is not followed by unlock on object 0x4052a0".
std::string breachText(const model::Rule& rule, const model::Breach& breach);
/// What the breach's other place is: "again at", "last at" or "after".
std::string_view otherPlaceLabel(model::Fault fault);

} // namespace tacit::report
