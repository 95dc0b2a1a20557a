// Puts the assertions into one function.
//
// The body becomes an inner block. Preconditions and saved values come before it, and every
// `return` jumps to the postconditions after it, where the body's names are out of scope and its
// destructors have run. A body whose result cannot be assigned becomes a lambda instead.
#pragma once

#include "annotate/duties.h"
#include "annotate/edits.h"
#include "annotate/prelude.h"
#include "annotate/translator.h"

namespace tacit::annotate {

struct Written {
  Edits edits;
  std::vector<const Duty*> placed;
  std::vector<Omission> omissions;
  /// The exits that skip the postconditions.
  std::size_t uncheckedExits = 0;
};

Written writeFunction(const Setting& setting, const Directives& directives,
                      std::span<const Duty> duties);

} // namespace tacit::annotate
