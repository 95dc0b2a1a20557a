// What every JSON document shares. This header is slow to compile.
#pragma once

#include "model/contract.h"

#include <nlohmann/json.hpp>

namespace tacit::report {

using Json = nlohmann::ordered_json;

/// `fields` after `"format": 1`, as text. Bytes that are not UTF-8 become U+FFFD.
std::string jsonDocument(const Json& fields);

/// The printed expression, or null.
Json jsonOf(const std::optional<model::Expr>& expr);

} // namespace tacit::report
