// `called(...)`, `repeats()` and the like, which a row's path decides.
#pragma once

#include "check/compiler.h"
#include "model/conduct.h"

namespace tacit::check {

/// Whether the path has such a step, with each of the values among those that go into it.
/// `moment` is that of the values.
NodeId compileAct(Compiler& compiler, const logic::Trace& trace, const model::Act& act,
                  Moment moment);

/// Whether the iteration goes round again.
NodeId compileRepeats(ProgramBuilder& builder, const logic::Trace& trace);

/// For a report: "call of grow with v, 3", or "no call of grow".
std::string actsInWords(const logic::Trace& trace, const std::string& step);

} // namespace tacit::check
