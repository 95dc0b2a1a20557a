// What the profile keeps of some runs for `tacit localize`. Two such merge into one.
#pragma once

#include "localize/path_tree.h"
#include "localize/screener.h"

#include <map>

namespace tacit::localize {

/// As many failing runs have a `Story` in one save, and in one ranking.
inline constexpr std::size_t kMostStories = 100;

struct RunRecord {
  std::string name;
  /// Empty if it passed.
  std::string failure;
  /// The sites without a value that it passed, in rising order.
  std::vector<SiteId> covered;

  bool failed() const { return !failure.empty(); }
};

/// Something that was new to a run.
struct Event {
  SiteId site = 0;
  /// The last steps up to it. If it is a step, it is the last of them.
  NodeId path = PathTree::kRoot;
  std::int64_t value = 0;
};

/// Rows whose point ids are indexes into `points`, which holds fingerprints.
struct KeptRows {
  std::vector<std::uint64_t> points;
  std::vector<wire::Word> words;
  /// Whether some rows were left out.
  bool thinned = false;
};

/// A failing run in order of time.
struct Story {
  /// An index into the runs.
  std::uint32_t run = 0;
  std::vector<Event> events;
  /// For each thread that a crash, hang or abort cut short: oldest first.
  std::vector<std::vector<SiteId>> lastSteps;
  KeptRows rows;
};

/// The whole paths through one function or loop body.
struct BodyPaths {
  std::string file;
  std::string function;
  Runs entered;
  /// By a hash of the path.
  std::map<std::uint64_t, Runs> paths;
};

struct Evidence {
  Program program;
  PathTree tree;
  /// By site.
  std::vector<SiteValues> values;
  std::vector<RunRecord> runs;
  std::vector<Story> stories;
  /// By the point's fingerprint.
  std::map<std::uint64_t, BodyPaths> bodies;
  /// How many runs had more to log than there was room for.
  std::uint32_t cutRuns = 0;

  /// Like `Program::add`.
  std::vector<SiteId> addSites(const model::SiteTable& table);
  Runs totals() const;
  bool hasValues() const;
};

std::string encode(const Evidence& evidence);
/// Adds what `encode` wrote. Throws `Error` if that is malformed.
void mergeEncoded(Evidence& evidence, std::string_view bytes);

} // namespace tacit::localize
