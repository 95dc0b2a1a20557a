// Routes rows to the folders of their points, on one thread.
#pragma once

#include "summary/folder.h"
#include "summary/point_folder.h"

#include <bit>
#include <unordered_map>

namespace tacit::summary {

/// A module with what is slow to work out about it.
struct KnownModule {
  explicit KnownModule(model::ModulePtr described);

  model::ModulePtr module;
  std::vector<std::uint64_t> fingerprints;
  std::uint64_t digest = 0;
  bool imported = false;
};

/// Gives point ids their meaning.
struct Binding {
  std::uint32_t firstPoint = 0;
  std::shared_ptr<const KnownModule> known;

  std::size_t endPoint() const { return firstPoint + known->fingerprints.size(); }
  friend bool operator==(const Binding&, const Binding&) = default;
};

/// Says whether the row that starts `rest` ends within it. If not, nothing tells where the next
/// one starts.
inline bool hasSoundLength(wire::RowHeader header, std::span<const Word> rest) {
  return header.words != 0 && header.words <= rest.size();
}

class Accumulator {
public:
  /// Beyond this, all batches are folded and freed.
  static constexpr std::size_t kMaxBatchWords = std::size_t{12} << 20U;

  explicit Accumulator(const FolderOptions& options);

  void bind(const Binding& binding);
  /// In place of all earlier ones. That is free if they are the same, as from run to run.
  void rebind(const std::vector<Binding>& bindings);
  void addRows(std::span<const Word> rows);

  std::size_t batchWords() const { return workshop_.batchWords; }
  /// Folds the rows that wait, and frees their room.
  void release();
  /// Adds its summaries and its counts of rows to `recording`.
  void finishInto(Recording& recording) &&;

private:
  void dropShortcuts();
  void addSlowly(std::span<const Word>& rest);
  PointFolder* resolve(std::uint32_t id);

  Workshop workshop_;
  Tally tally_;
  std::vector<Binding> bindings_;
  Shortcuts shortcuts_;
  /// By point id. Null until the first row.
  std::vector<PointFolder*> routes_;
  /// By fingerprint.
  std::unordered_map<std::uint64_t, std::unique_ptr<PointFolder>> points_;
};

} // namespace tacit::summary
