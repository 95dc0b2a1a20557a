// What `tacit check` found, for people and for programs.
#pragma once

#include "check/result.h"
#include "report/page.h"

#include <string>

namespace tacit::report {

/// With `strict`, a line that was not checked is an error.
std::string violationsAsText(const check::Result& result, bool strict, Style style);
std::string violationsAsJson(const check::Result& result);
std::string violationsAsSarif(const check::Result& result, bool strict, std::string_view version);
std::string violationsAsJunit(const check::Result& result, bool strict);

/// "ring_push breaks a postcondition".
std::string headlineOf(const check::Violation& violation);
/// "r->count = 5, v = 'a'".
std::string valuesText(const check::Evidence& evidence);
/// What follows the headline.
Details detailsOf(const check::Violation& violation, const std::string& specPath);
/// The same as plain lines.
std::string detailsAsText(const check::Violation& violation, const std::string& specPath);

} // namespace tacit::report
