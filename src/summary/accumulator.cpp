#include "summary/accumulator.h"

#include "model/encoding.h"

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
    : workshop_{.batched = options.batched, .maxGroups = options.maxGroups} {}

void Accumulator::bind(const Binding& binding) {
  bindings_.push_back(binding);
  if (binding.firstPoint < routes_.size()) routes_.resize(binding.firstPoint);
}

void Accumulator::unbindAll() {
  bindings_.clear();
  routes_.clear();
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

void Accumulator::addRows(std::span<const Word> rows) {
  const bool whole = forEachRow(rows, [&](wire::RowHeader header, std::span<const Word> row) {
    PointFolder* folder = header.point < routes_.size() ? routes_[header.point] : nullptr;
    if (folder == nullptr) folder = resolve(header.point);
    const bool sound =
        folder != nullptr && (header.unfinished != 0 ? folder->addUnfinished(row.subspan(1))
                                                     : folder->addFinished(row.subspan(1)));
    ++(sound ? tally_.rows : tally_.lostRows);
  });
  if (!whole) ++tally_.lostRows;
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
