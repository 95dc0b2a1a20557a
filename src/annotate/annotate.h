// Writes a spec's lines into C and C++ source, as assertions or as ACSL.
#pragma once

#include "spec/spec.h"

#include <span>
#include <string>
#include <vector>

namespace tacit::annotate {

enum class Notation : std::uint8_t { Assertions, Acsl };

struct Compilation {
  /// Has the compile_commands.json. If this and `flags` are empty, one is sought near each file.
  std::string buildFolder;
  std::vector<std::string> flags;
};

/// A name that a person wrote, and that the code lacks.
struct Misspelling {
  spec::Source source;
  std::string name;
  /// With the nearest known name.
  std::string message;
};

/// A line that was left out.
struct Omission {
  /// "loop 2 of ring_push".
  std::string title;
  std::string claim;
  std::string reason;
  std::optional<Misspelling> misspelling{};
};

struct AnnotatedFile {
  std::string path;
  std::string text;
  bool changed = false;
  /// A type's line counts at each place where it is due.
  std::size_t placed = 0;
  std::vector<Omission> omissions;
  /// The functions and loops that got no `assigns` clause in ACSL.
  std::vector<Omission> gaps;
  /// The functions with exits that skip their postconditions, and how many each has.
  std::vector<std::pair<std::string, std::size_t>> uncheckedExits;
};

/// Replaces any earlier annotations, and writes no file. Throws `Error`.
std::vector<AnnotatedFile> annotated(const spec::Spec& spec, std::span<const std::string> paths,
                                     const Compilation& compilation, Notation notation);

} // namespace tacit::annotate
