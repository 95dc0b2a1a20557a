// Where the lines of contracts apply in an exploration, and the conditions under which they break.
#pragma once

#include "refine/engine.h"
#include "refine/symbolic/claim_reader.h"

namespace tacit::symbolic {

/// Whether `point` is the function or loop of `contract`, or an operation of its type.
bool isAbout(const model::Contract& contract, const model::Point& point);

/// The line as it reads at the observation: a type's once for each object, or not at all.
std::vector<model::Invariant> linesAt(const refine::Candidate& candidate,
                                      const Observation& observation);

/// The inputs on which the line may break, if `lemmas` hold wherever an induction assumes them.
/// Throws `Unreadable`.
Term goalOf(World& world, const Trace& trace, const refine::Candidate& candidate,
            Instances& instances, std::span<const refine::Candidate> lemmas = {});

/// The inputs that take a path which was not followed exactly, under the same `lemmas`.
Term gapsOf(World& world, const Trace& trace, std::span<const refine::Candidate> lemmas = {});

/// That no line is broken at the observation. Lines that cannot be read are left out.
Term keeps(World& world, const Observation& observation, std::span<const refine::Candidate> lines,
           Instances& instances);

} // namespace tacit::symbolic
