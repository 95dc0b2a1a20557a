// What the commands that translate a spec share.
#pragma once

#include "spec/spec.h"

namespace tacit::cli {

/// The spec at `specPath`. If that is empty, tacit.spec, or else what the profile would save.
spec::Spec chosenSpec(const std::string& specPath, const std::string& profileFolder);

/// How many lines each reason left out, the commonest first.
void sayReasons(const std::map<std::string, std::size_t>& counts);

} // namespace tacit::cli
