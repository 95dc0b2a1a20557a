// Writes a spec's lines into C source as ACSL, the contract language of Frama-C.
#pragma once

#include "annotate/annotate.h"
#include "annotate/outline.h"

namespace tacit::annotate {

/// Completes one file for each outline. Throws `Error` for C++.
void writeAcsl(const spec::Spec& spec, std::span<const Outline> outlines,
               std::span<AnnotatedFile> files);

} // namespace tacit::annotate
