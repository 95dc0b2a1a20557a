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
/// Without the details, which only `tacit check` and `tacit diff` need. Throws `Error`.
Spec readSpec(const std::string& path);
Spec readSpecWithDetails(const std::string& path);

/// In an order of its own, so that equal specs give equal text.
std::string specText(const Spec& spec);

/// Where `word` stands in a line that was read from the spec, or else where the line starts.
std::size_t offsetOf(const Source& source, std::string_view word);
/// Points there.
SourceError mistakeAt(const Spec& spec, const Source& source, std::string_view word,
                      const std::string& message);

std::string_view renameKindName(Rename::Kind kind);

} // namespace tacit::spec
