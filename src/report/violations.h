// What `tacit check` found, for people and for programs.
#pragma once

#include "check/result.h"
#include "report/page.h"

#include <string>
#include <vector>

namespace tacit::report {

/// With `strict`, a line that was not checked is an error.
std::string violationsAsText(const check::Result& result, bool strict, Style style);
std::string violationsAsJson(const check::Result& result);
std::string violationsAsSarif(const check::Result& result, bool strict, std::string_view version);
std::string violationsAsJunit(const check::Result& result, bool strict);

/// "ring_push breaks a postcondition".
std::string headlineOf(const check::Violation& violation);
/// What follows the headline, as labels and their text. A label is empty where it would repeat.
std::vector<std::pair<std::string, std::string>> detailsOf(const check::Violation& violation,
                                                           const std::string& specPath);
/// The same as plain lines.
std::string detailsAsText(const check::Violation& violation, const std::string& specPath);

} // namespace tacit::report
