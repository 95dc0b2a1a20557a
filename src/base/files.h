// Whole files. Each function throws `Error` with the path, the cause and the remedy.
#pragma once

#include <string>
#include <string_view>

namespace tacit {

std::string readFile(const std::string& path);

/// Leaves the old content or the new, never a part. Keeps the file's mode, and a symbolic link to
/// it. A device or pipe is written in place.
void replaceFile(const std::string& path, std::string_view bytes);

/// UTF-8 with `\n` line ends, from what editors save: a byte-order mark, UTF-16 with or without
/// one, CRLF or CR. Other bytes are kept as they are.
std::string decodeText(std::string_view bytes);

inline std::string readTextFile(const std::string& path) { return decodeText(readFile(path)); }

/// Relative to the working directory, unless the two share nothing but the root.
std::string displayPath(const std::string& path);

/// Throws "cannot <action> '<path>': <cause>; <remedy>" for an `errno` value.
[[noreturn]] void throwFileError(std::string_view action, const std::string& path, int error);

} // namespace tacit
