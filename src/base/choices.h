#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tacit {

/// The words of a list with commas between them. Throws `Error`, naming `option`, for one that is
/// not among `choices`.
std::vector<std::string> chosenAmong(std::string_view option, std::string_view list,
                                     const std::vector<std::string>& choices);

} // namespace tacit
