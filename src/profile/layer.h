// A layer is what some runs of one build taught. It is merged or superseded as a whole.
#pragma once

#include "profile/part.h"
#include "summary/folder.h"

#include <compare>
#include <map>
#include <set>
#include <span>
#include <string>

namespace tacit::profile {

/// What can change between builds: a source file, or a module of a program.
struct Subject {
  /// Empty for a source file.
  std::string program;
  std::string name;

  friend auto operator<=>(const Subject&, const Subject&) = default;
};

/// Hashes of a subject's content. One run may hold several, such as a file compiled in two ways.
using Versions = std::set<std::uint64_t>;

struct Layer {
  std::uint64_t build = 0;
  /// When the newest of its runs was learned, in nanoseconds since 1970. Once a run has passed,
  /// failing ones do not count.
  std::uint64_t learnedAt = 0;
  std::map<Subject, Versions> subjects;
  std::set<model::Skipped> skipped;
  /// By a random id, each batch of runs that went into it.
  std::map<std::uint64_t, summary::Tally> batches;
  /// All but the description above, still compressed.
  std::map<Section, std::string> sections;
  /// The file that it was read from, if any.
  std::string source;

  summary::Tally tally() const;
  /// Whether a later release put in data that this one cannot merge.
  bool hasUnknownSections() const;
};

/// Takes those of `parts` that are of the recording's build.
Layer layerOf(const summary::Recording& recording, std::uint64_t learnedAt,
              std::span<const Part> parts = {});

/// Each once, in an order that does not depend on that of the layers.
std::vector<Part> partsOf(std::span<const Layer> layers, Section section);

/// The summaries of layers of one build, with each batch counted once.
summary::Summaries summariesOf(std::span<const Layer> layers);

/// One layer in place of several of one build.
Layer combine(std::span<const Layer> layers);

std::uint64_t randomId();

} // namespace tacit::profile
