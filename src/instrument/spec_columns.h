// Fixed columns for the places that a spec names, whether or not the code still touches them.
#pragma once

#include "instrument/draft.h"
#include "instrument/spec_names.h"
#include "spec/spec.h"

namespace tacit::instrument {

struct RecordedSpec {
  spec::Spec spec;
  SpecNames names;
};

/// For a function whose other columns are planned.
void planSpecColumns(const RecordedSpec& recorded, Subject& subject, Draft& draft);

} // namespace tacit::instrument
