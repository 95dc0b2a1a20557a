// Folds the rows of one run after another into summaries.
#pragma once

#include "model/row_sink.h"
#include "summary/point_summary.h"

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace tacit::summary {

struct Tally {
  std::uint64_t passedRuns = 0;
  std::uint64_t failedRuns = 0;
  /// The rows of passing runs that were folded.
  std::uint64_t rows = 0;
  /// The rows of passing runs that were malformed or never arrived.
  std::uint64_t lostRows = 0;

  Tally& operator+=(const Tally& other);
  friend bool operator==(const Tally&, const Tally&) = default;
};

struct LoadedModule {
  std::string program;
  model::ModulePtr module;
  /// Equal for modules with the same name, sources and points.
  std::uint64_t digest = 0;
  bool imported = false;
};

/// What some runs that all loaded the same code have taught.
struct Recording {
  /// Equal for the same set of modules. Imported traces do not count.
  std::uint64_t build = 0;
  std::vector<LoadedModule> modules;
  Tally tally;
  Summaries summaries;
};

struct FolderOptions {
  /// False folds row by row: the slow reference, which gives the same result.
  bool batched = true;
  /// Further threads, over which the points of a long run are spread.
  unsigned extraThreads = 0;
  /// A run's first rows wait unfolded, up to this many words, so that a short run needs no
  /// summaries of its own.
  std::size_t heldWords = std::size_t{1} << 20U;
  /// A point with more paths than this keeps only a prefix of each.
  std::size_t maxGroups = kMaxGroups;
};

/// A run is the calls of `addModule` and `addRows` up to an `endRun`. Point ids last for one run.
class Folder final : public model::RowSink {
public:
  explicit Folder(const FolderOptions& options = {});
  ~Folder() override;

  void addModule(const std::string& program, std::uint32_t firstPoint,
                 const model::ModulePtr& module) override;
  void addRows(std::uint32_t thread, std::span<const Word> rows) override;

  /// Keeps the run's rows only if it passed. `lostRows` are those that the source could not give.
  void endRun(bool passed, std::uint64_t lostRows = 0);
  /// The `Recording::build` of the run in progress, given the modules that it has loaded so far.
  std::uint64_t build() const;
  /// Forgets the run, which counts as neither passed nor failed.
  void abandonRun();

  /// Gives, and forgets, what the runs that have ended taught. A run in progress goes on.
  std::vector<Recording> take();
  /// Ends the run as passed, and takes the summaries of all builds as one.
  Summaries finish();

private:
  class State;
  std::unique_ptr<State> state_;
};

} // namespace tacit::summary
