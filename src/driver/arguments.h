#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tacit::driver {

using Arguments = std::vector<std::string>;

/// Splits a response file as clang does on Unix: at white space, with quotes and backslashes.
Arguments splitResponseFile(std::string_view text);

/// Replaces each `@FILE` by its contents. One that is not a regular file stays as it is, since
/// reading a pipe would leave nothing for clang.
Arguments expandResponseFiles(const Arguments& arguments);

} // namespace tacit::driver
