// `called(...)` and `repeats()`, which a row's path decides.
#pragma once

#include "check/compiler.h"

namespace tacit::check {

/// Whether the path calls the function with each of the values among its arguments.
NodeId compileCalled(Compiler& compiler, const logic::Trace& trace, const model::Expr& claim);

/// Whether the iteration goes round again.
NodeId compileRepeats(ProgramBuilder& builder, const logic::Trace& trace);

/// For a report: "a call of grow(v, 3)", or "no call of grow".
std::string callsInWords(const logic::Trace& trace, const std::string& callee);

} // namespace tacit::check
