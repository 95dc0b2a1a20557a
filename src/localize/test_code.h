// Tells the tests from the code that they test. A test's own `if (got != wanted)` predicts its
// failure perfectly, and is never the fault.
#pragma once

#include "model/sites.h"

namespace tacit::localize {

/// Globs for a function's name, a file's name or the end of its path.
struct Scope {
  /// Left out besides the tests.
  std::vector<std::string> excluded;
  /// Ranked even if it looks like a test.
  std::vector<std::string> included;
};

/// By function of the table, whether it is left out.
std::vector<bool> findTestCode(const model::SiteTable& table, const Scope& scope);

} // namespace tacit::localize
