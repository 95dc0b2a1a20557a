// Specs as text.
#pragma once

#include "base/error.h"
#include "spec/spec.h"

#include <string>
#include <string_view>

namespace tacit::spec {

inline constexpr unsigned kVersion = 1;

/// From a file's bytes, in any encoding that `decodeText` knows. Throws `SourceError`.
Spec parseSpec(std::string_view bytes, const std::string& path);
/// Without the details, which only `tacit check` needs. Throws `Error`.
Spec readSpec(const std::string& path);
Spec readSpecWithDetails(const std::string& path);

/// In an order of its own, so that equal specs give equal text.
std::string specText(const Spec& spec);

/// Points at `word` in a line that was read from the spec, or else at the line's start.
SourceError mistakeAt(const Spec& spec, const Source& source, std::string_view word,
                      const std::string& message);

std::string_view renameKindName(Rename::Kind kind);

} // namespace tacit::spec
