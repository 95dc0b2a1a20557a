// Finds a spec's entries in another version of the program.
#pragma once

#include "spec/spec.h"

#include <span>
#include <vector>

namespace tacit::spec {

Subject subjectOf(const model::Point& point);
Subject subjectOf(const model::TypeView& view);

struct Match {
  enum class Fit : std::uint8_t {
    Exact,   ///< The same file and the same types in the signature.
    Moved,   ///< Another file.
    Retyped, ///< Other types in the signature.
  };

  /// Positions in `Spec::entries` and among the subjects.
  std::size_t entry = 0;
  std::size_t subject = 0;
  Fit fit = Fit::Exact;
};

/// By name, after the spec's renames; the signature and the file tell namesakes apart. A fit that
/// is not exact is made only if nothing fits better and there is no doubt, so give all the subjects
/// in sight: among those of one file, a static can look like its namesake that has moved.
/// Equal subjects may repeat. An entry with no signature fits every overload. In order of entry.
std::vector<Match> match(const Spec& spec, std::span<const Subject> subjects);

/// For an entry that found no subject: the cause and the remedy, with the nearest name.
std::string whyUnmatched(const Spec& spec, const Entry& entry, std::span<const Subject> subjects);

/// A function's or type's name after the spec's renames.
std::string currentName(const Spec& spec, const std::string& name);
/// Without its classes and namespaces.
std::string unqualified(const std::string& name);

/// Whether the signatures differ in nothing but the names of the functions and their parameters.
bool haveSameTypes(const Subject& a, const Subject& b);

} // namespace tacit::spec
