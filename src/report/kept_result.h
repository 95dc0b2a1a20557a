// A command's JSON document, in a form that can be read later and from another folder.
#pragma once

#include <string>
#include <string_view>

namespace tacit::report {

/// Adds `directory`, which its paths are relative to, and `time`, in seconds since 1970.
std::string withOrigin(std::string_view document);

} // namespace tacit::report
