// Tells the tests from the code that they test. A test's own `if (got != wanted)` predicts its
// failure perfectly, and is never the fault.
#pragma once

#include "model/sites.h"

#include <set>

namespace tacit::localize {

/// Globs for a function's name, a file's name or the end of its path.
struct Scope {
  /// Left out besides the tests.
  std::vector<std::string> excluded;
  /// Ranked even if it looks like a test.
  std::vector<std::string> included;
};

struct TestCode {
  /// By function of the table.
  std::vector<bool> leftOut;
  /// The functions that only their own names speak against, which is a guess that users should see.
  std::set<std::string> guessed;
  /// Those of the scope that match no function.
  std::vector<std::string> idleGlobs;
};

TestCode findTestCode(const model::SiteTable& table, const Scope& scope);

} // namespace tacit::localize
