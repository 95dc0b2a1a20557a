#pragma once

#include <string>

namespace tacit {

/// Whether `glob` matches the function's name, or the file's path from any folder on.
bool globMatches(const std::string& glob, const std::string& function, const std::string& path);

} // namespace tacit
