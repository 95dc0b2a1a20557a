#include "summary/accumulator.h"

#include "model/encoding.h"

#include <algorithm>
#include <ranges>
#include <utility>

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
    : workshop_{.batched = options.batched, .maxGroups = options.maxGroups} {}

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

void Accumulator::dropShortcuts() {
  shortcuts_.clear();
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

/// Takes one row off `rest`, and makes a shortcut for the next of its kind.
void Accumulator::addSlowly(std::span<const Word>& rest) {
  const auto header = std::bit_cast<wire::RowHeader>(readOnce(rest[0]));
  if (!hasSoundLength(header, rest)) {
    ++tally_.lostRows;
    rest = {};
    return;
  }
  const std::span<const Word> row = rest.first(header.words).subspan(1);
  rest = rest.subspan(header.words);
  PointFolder* folder = header.point < routes_.size() ? routes_[header.point] : nullptr;
  if (folder == nullptr) folder = resolve(header.point);
  const bool finished = header.unfinished == 0;
  const bool isSound =
      folder != nullptr && (finished ? folder->addFinished(row) : folder->addUnfinished(row));
  ++(isSound ? tally_.rows : tally_.lostRows);
  if (workshop_.regrouped) dropShortcuts();
  if (!isSound || !finished) return;
  const Word key = readOnce(row[0]);
  GroupFolder* group = folder->directGroupFor(key);
  // The key has been read anew, and may no longer be that of the row that was checked.
  if (group == nullptr || group->width() >= row.size()) return;
  // After coarsening, a group meets its first tail the slow way.
  if (folder->hasTails() && !group->hasSeenTail()) return;
  shortcuts_.add(std::bit_cast<Word>(header), key, group->intake(), group->tailObserver());
}

void Accumulator::addRows(std::span<const Word> rows) {
  while (!rows.empty()) {
    const auto [next, taken, full] = shortcuts_.take(rows);
    tally_.rows += taken;
    rows = rows.subspan(next - rows.data());
    // Shortcuts never take the last row, which has no slack after it.
    if (full != nullptr)
      GroupFolder::owning(*full).makeRoom();
    else
      addSlowly(rows);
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
