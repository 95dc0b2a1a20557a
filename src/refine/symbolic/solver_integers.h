// A second way to find that a question has no answer. Chains of comparisons and sums, as in a
// maximum or a sort, are hard bit by bit and easy over the integers.
#pragma once

#include "refine/symbolic/term.h"

namespace z3 {
class solver;
} // namespace z3

namespace tacit::symbolic {

/// Each term becomes its signed value. One that linear arithmetic cannot express may be any value
/// of its width, so only the answer "unsatisfiable" carries over.
void addOverIntegers(z3::solver& solver, llvm::ArrayRef<Term> conditions);

} // namespace tacit::symbolic
