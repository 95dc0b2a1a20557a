// Lines of separated values, as spreadsheets save them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tacit::import {

/// Splits `line` into `fields`, without padding or quotes. A blank as the separator means any run
/// of blanks. Stops after `limit` fields. Says whether every quote was closed.
bool splitFields(std::string_view line, char separator, std::size_t limit,
                 std::vector<std::string_view>& fields);

/// The line less the separators, quotes and blanks at both ends: empty for a blank row.
std::string_view bareText(std::string_view line);

/// If the line is a row of `i`, `p` and `o`, gives its separator.
std::optional<char> separatorOfRoles(std::string_view line);

} // namespace tacit::import
