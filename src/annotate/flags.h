// The flags that a source file is compiled with.
#pragma once

#include <string>
#include <vector>

namespace tacit::annotate {

/// From the compile_commands.json in `buildFolder`, or if that is empty, in a folder above the file
/// or in the `build` of one. A header borrows the flags of a source file near it.
std::vector<std::string> recordedFlags(const std::string& path, const std::string& buildFolder);

/// Without those that write files, stop at warnings or are meant for `tacit-cc`.
std::vector<std::string> flagsForParsing(const std::vector<std::string>& flags);

} // namespace tacit::annotate
