// What every JSON document shares. This header is slow to compile.
#pragma once

#include "model/contract.h"

#include <nlohmann/json.hpp>

namespace tacit::report {

using Json = nlohmann::ordered_json;

/// JSON has no way to hold a byte that is not UTF-8, so such a byte is spelled `\xff`.
Json withStrayBytesSpelled(Json document);

/// `fields` after `"format": 1`, as text, with stray bytes spelled.
std::string jsonDocument(const Json& fields);

/// Null if it is empty.
inline Json orNull(const std::string& text) { return text.empty() ? Json() : Json(text); }
template <class Value>
Json orNull(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

/// The printed expression, or null.
Json jsonOf(const std::optional<model::Expr>& expr);

} // namespace tacit::report
