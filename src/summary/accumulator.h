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
};

/// Calls `visit(header, row)`, where the row includes its header. Says whether it reached the end:
/// after a wrong length nothing tells where the next row starts.
template <typename Visit>
bool forEachRow(std::span<const Word> rows, const Visit& visit) {
  constexpr std::size_t kPrefetchWords = 128;
  while (!rows.empty()) {
    const auto header =
        std::bit_cast<wire::RowHeader>(__atomic_load_n(rows.data(), __ATOMIC_RELAXED));
    if (header.words == 0 || header.words > rows.size()) return false;
    if (rows.size() > kPrefetchWords) __builtin_prefetch(rows.data() + kPrefetchWords);
    visit(header, rows.first(header.words));
    rows = rows.subspan(header.words);
  }
  return true;
}

class Accumulator {
public:
  /// Beyond this, all batches are folded and freed.
  static constexpr std::size_t kMaxBatchWords = std::size_t{12} << 20U;

  explicit Accumulator(const FolderOptions& options);

  void bind(const Binding& binding);
  void unbindAll();
  void addRows(std::span<const Word> rows);

  std::size_t batchWords() const { return workshop_.batchWords; }
  /// Folds the rows that wait, and frees their room.
  void release();
  /// Adds its summaries and its counts of rows to `recording`.
  void finishInto(Recording& recording) &&;

private:
  PointFolder* resolve(std::uint32_t id);

  Workshop workshop_;
  Tally tally_;
  std::vector<Binding> bindings_;
  /// By point id. Null until the first row.
  std::vector<PointFolder*> routes_;
  /// By fingerprint.
  std::unordered_map<std::uint64_t, std::unique_ptr<PointFolder>> points_;
};

} // namespace tacit::summary
