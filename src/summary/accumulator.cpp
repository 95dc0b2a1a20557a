#include "summary/accumulator.h"

#include "model/encoding.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace tacit::summary {
namespace {

/// The word need not exist.
void prefetch(const Word* from, std::size_t ahead) {
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(from) +
                                                   (ahead * sizeof(Word))));
}

} // namespace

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

Accumulator::Shortcut& Accumulator::shortcutFor(std::uint32_t point, Word key) {
  return shortcuts_[((point * kFinalWeight) + (key * 0x9e3779b97f4a7c15ULL)) >>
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

/// Takes rows off `rest` until one needs more, and gives its group if all that it needs is room.
/// The copying waits for a loop of its own, where a wrong guess at a width holds up no look-up.
GroupFolder* Accumulator::takeShortcuts(std::span<const Word>& rest) {
  constexpr std::size_t kValuesAt = 2;
  constexpr std::size_t kLineWords = 8;
  constexpr std::size_t kReadAhead = 48 * kLineWords;
  auto& copies = copies_;
  std::size_t count = 0;
  GroupFolder* full = nullptr;
  const Word* row = rest.data();
  for (const Word* end = row + rest.size(); row != end;) {
    const auto header = std::bit_cast<wire::RowHeader>(readOnce(row[0]));
    const std::size_t words = header.words;
    if (words + kCopySlack > static_cast<std::size_t>(end - row) || header.unfinished != 0) break;
    for (const std::size_t line : {0, 1, 2}) prefetch(row, kReadAhead + (line * kLineWords));
    const Word key = readOnce(row[1]);
    const Shortcut& shortcut = shortcutFor(header.point, key);
    if (shortcut.point != header.point || shortcut.key != key ||
        words - shortcut.words > shortcut.spareWords)
      break;
    GroupFolder& group = *shortcut.group;
    if (!group.hasRoom()) {
      full = &group;
      break;
    }
    if (shortcut.tails != nullptr &&
        (shortcut.tails->isIdle() || !shortcut.tails->add({row + kValuesAt, words - kValuesAt})))
      break;
    Word* to = group.claimRow();
    // The batches of all groups together are too large for the nearest caches.
    for (const std::size_t line : {1, 2}) prefetch(to, group.width() + (line * kLineWords));
    copies[count++] = {row + kValuesAt, to, group.width()};
    row += words;
    if (count < copies.size()) continue;
    kernels_->copyRows(copies.data(), count);
    tally_.rows += std::exchange(count, 0);
  }
  kernels_->copyRows(copies.data(), count);
  tally_.rows += count;
  rest = rest.subspan(row - rest.data());
  return full;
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
  if (group == nullptr || group->width() >= row.size()) return;
  // After coarsening, a group meets its first tail the slow way.
  if (folder->hasTails() && !group->hasSeenTail()) return;
  shortcutFor(header.point, key) = {
      .key = key,
      .group = group,
      .tails = group->tailObserver(),
      .point = static_cast<std::uint32_t>(header.point),
      .words = static_cast<std::uint16_t>(2 + group->width()),
      .spareWords = static_cast<std::uint16_t>(folder->hasTails() ? wire::kMaxRowWords : 0)};
}

void Accumulator::addRows(std::span<const Word> rows) {
  while (!rows.empty()) {
    if (GroupFolder* full = takeShortcuts(rows))
      full->makeRoom();
    else if (!rows.empty())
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
