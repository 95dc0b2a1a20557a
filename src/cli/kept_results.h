// The latest results of the commands that run the program, kept in the profile's folder for
// `tacit report`.
#pragma once

#include <string>
#include <string_view>

namespace tacit::cli {

/// `json` is what `--format json` prints. Only warns if it cannot be written.
void keepResult(const std::string& profileFolder, std::string_view command, std::string_view json);

/// Where that goes.
std::string keptResultPath(const std::string& profileFolder, std::string_view command);

} // namespace tacit::cli
