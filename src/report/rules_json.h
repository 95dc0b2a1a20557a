// The parts of JSON documents that speak of rules.
#pragma once

#include "model/rule.h"
#include "report/json.h"

namespace tacit::report {

/// An object with `pattern`, `first`, `second` and `scope`.
Json jsonOf(const model::Rule& rule);
Json jsonOf(const model::Breach& breach, model::Scope scope);

} // namespace tacit::report
