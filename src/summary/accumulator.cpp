#include "summary/accumulator.h"

#include "model/encoding.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace tacit::summary {

KnownModule::KnownModule(model::ModulePtr described)
    : module(std::move(described)), digest(stableHash(module->name)) {
  for (const model::SourceFile& source : module->sources)
    digest = mixHash(mixHash(digest, stableHash(source.path)), stableHash(source.checksum));
  for (const model::PointPtr& point : module->points) {
    fingerprints.push_back(model::fingerprint(*point));
    digest = mixHash(digest, fingerprints.back());
    imported |= point->imported;
  }
}

Accumulator::Accumulator(const FolderOptions& options)
    : workshop_{.batched = options.batched, .maxGroups = options.maxGroups},
      shortcuts_(std::size_t{1} << kShortcutBits) {}

void Accumulator::bind(const Binding& binding) {
  bindings_.push_back(binding);
  if (binding.firstPoint >= routes_.size()) return;
  routes_.resize(binding.firstPoint);
  dropShortcuts();
}

void Accumulator::rebind(const std::vector<Binding>& bindings) {
  if (bindings == bindings_) return;
  bindings_ = bindings;
  routes_.clear();
  dropShortcuts();
}

Accumulator::Shortcut& Accumulator::shortcutFor(Word header, Word key) {
  return shortcuts_[((header * kFinalWeight) + (key * 0x9e3779b97f4a7c15ULL)) >>
                    (64 - kShortcutBits)];
}

void Accumulator::dropShortcuts() {
  std::ranges::fill(shortcuts_, Shortcut());
  workshop_.regrouped = false;
}

PointFolder* Accumulator::resolve(std::uint32_t id) {
  for (const Binding& binding : std::views::reverse(bindings_)) {
    if (id < binding.firstPoint || id >= binding.endPoint()) continue;
    const std::size_t index = id - binding.firstPoint;
    std::unique_ptr<PointFolder>& folder = points_[binding.known->fingerprints[index]];
    if (!folder)
      folder = std::make_unique<PointFolder>(binding.known->module->points[index], workshop_);
    if (id >= routes_.size()) routes_.resize(std::size_t{id} + 1);
    return routes_[id] = folder.get();
  }
  return nullptr;
}

/// Takes rows off `rest` and gives their number. Finding a group is a chain of loads; in a loop of
/// their own, the chains of many rows overlap.
std::size_t Accumulator::lookAhead(std::span<const Word>& rest, std::span<Stop> stops) {
  constexpr std::size_t kPrefetchWords = 128;
  std::span<const Word> rows = rest;
  std::size_t count = 0;
  for (; count < stops.size() && !rows.empty(); ++count) {
    auto fields = std::bit_cast<wire::RowHeader>(readOnce(rows[0]));
    if (!hasSoundLength(fields, rows)) {
      ++tally_.lostRows;
      rows = {};
      break;
    }
    fields.depth = 0;
    const auto header = std::bit_cast<Word>(fields);
    GroupFolder* group = nullptr;
    if (fields.words + GroupFolder::kStride <= rows.size()) [[likely]] {
      __builtin_prefetch(&rows[std::min(kPrefetchWords, rows.size() - 1)]);
      const Word key = readOnce(rows[1]);
      const Shortcut& shortcut = shortcutFor(header, key);
      if (shortcut.header == header && shortcut.key == key) group = shortcut.group;
    }
    stops[count] = {rows.data(), header, group};
    rows = rows.subspan(fields.words);
  }
  rest = rows;
  return count;
}

void Accumulator::addSlowly(const Stop& stop) {
  const auto header = std::bit_cast<wire::RowHeader>(stop.header);
  const std::span<const Word> row(stop.row + 1, header.words - 1U);
  PointFolder* folder = header.point < routes_.size() ? routes_[header.point] : nullptr;
  if (folder == nullptr) folder = resolve(header.point);
  const bool finished = header.unfinished == 0;
  if (folder == nullptr || !(finished ? folder->addFinished(row) : folder->addUnfinished(row))) {
    --tally_.rows;
    ++tally_.lostRows;
    return;
  }
  if (!finished) return;
  const Word key = readOnce(row[0]);
  GroupFolder* group = folder->directGroupFor(key);
  if (group != nullptr && group->width() < row.size())
    shortcutFor(stop.header, key) = {stop.header, key, group};
}

void Accumulator::addRows(std::span<const Word> rows) {
  constexpr std::size_t kValuesAt = 2;
  std::array<Stop, 32> room;
  while (!rows.empty()) {
    const std::span<Stop> stops(room.data(), lookAhead(rows, room));
    tally_.rows += stops.size();
    for (const Stop& stop : stops) {
      if (stop.group != nullptr) [[likely]] {
        stop.group->appendQuickly(stop.row + kValuesAt);
        continue;
      }
      addSlowly(stop);
      if (!workshop_.regrouped) continue;
      dropShortcuts();
      for (Stop& other : stops) other.group = nullptr;
    }
  }
  if (batchWords() > kMaxBatchWords) release();
}

void Accumulator::release() {
  for (const auto& [fingerprint, folder] : points_) folder->release();
}

void Accumulator::finishInto(Recording& recording) && {
  Summaries summaries;
  for (auto& [fingerprint, folder] : points_) {
    PointSummary summary = std::move(*folder).finish();
    folder.reset();
    if (!summary.groups.empty()) summaries.emplace(fingerprint, std::move(summary));
  }
  merge(recording.summaries, std::move(summaries), workshop_.maxGroups);
  recording.tally += tally_;
}

} // namespace tacit::summary
