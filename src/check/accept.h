#pragma once

#include "check/result.h"

namespace tacit::check {

struct Accepted {
  spec::Spec spec;
  std::size_t dropped = 0;
  std::size_t learned = 0;
};

/// Whether `accept` drops the line: it was learned, and a passing run broke it.
bool isAcceptable(const Violation& violation);

/// `saved` without the acceptable lines that `result` found false, and with the lines of
/// `relearned` that speak of the same values. All else stays as it was.
Accepted accept(const spec::Spec& saved, const Result& result, const spec::Spec& relearned);

} // namespace tacit::check
