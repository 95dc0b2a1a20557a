// The text of the files that a profile names.
#pragma once

#include "profile/outline.h"

namespace tacit::html {

struct SourceOptions {
  /// Where to look for a file that is no longer where it was compiled.
  std::string folder = ".";
  bool omitted = false;
};

struct Source {
  std::optional<std::string> text;
  /// Why there is no text.
  std::string problem;
  /// Whether it differs from the file that was compiled.
  bool changed = false;
};

Source readSource(const std::string& path, const profile::Outline& outline,
                  const SourceOptions& options);

} // namespace tacit::html
