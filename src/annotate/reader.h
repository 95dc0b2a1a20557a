// Parses source files with Clang.
#pragma once

#include "annotate/outline.h"

namespace tacit::annotate {

/// Texts to read in place of the files, by absolute path.
using Overlay = std::map<std::string, std::string>;

/// Throws `Error` if the file does not compile. Only C has listings.
Outline readOutline(const std::string& path, const std::vector<std::string>& flags,
                    const Overlay& overlay, bool withListings);

/// What Clang would say if the file had this text, with assertions enabled.
std::vector<Diagnostic> diagnosticsWith(const Outline& outline, const std::string& text,
                                        Overlay overlay);

} // namespace tacit::annotate
