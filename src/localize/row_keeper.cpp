#include "localize/row_keeper.h"

#include "base/hash.h"

#include <algorithm>
#include <bit>

namespace tacit::localize {
namespace {

constexpr std::uint64_t kRowsOfEachPath = 16;
/// A body with many conditions in a row can have a new path on every call.
constexpr std::size_t kMostBodyPaths = std::size_t{1} << 16U;

/// Of the outcomes alone, without the flags for absent values.
std::uint64_t hashOfPath(std::span<const wire::Word> key, std::uint32_t flagBits) {
  std::uint64_t hash = 1;
  for (std::size_t i = flagBits / 64; i < key.size(); ++i)
    hash = mixHash(hash, i == flagBits / 64 ? key[i] >> (flagBits % 64) : key[i]);
  return hash;
}

} // namespace

void RowKeeper::addModule(const std::string& /*program*/, std::uint32_t firstPoint,
                          const model::ModulePtr& module) {
  points_.resize(std::max(points_.size(), firstPoint + module->points.size()));
  std::ranges::copy(module->points, points_.begin() + firstPoint);
}

void RowKeeper::addRows(std::uint32_t /*thread*/, std::span<const wire::Word> rows) {
  while (!rows.empty()) {
    const auto header = std::bit_cast<wire::RowHeader>(rows.front());
    if (header.words == 0 || header.words > rows.size()) return;
    addRow(header, rows.subspan(1, header.words - 1));
    rows = rows.subspan(header.words);
  }
}

void RowKeeper::addRow(wire::RowHeader header, std::span<const wire::Word> rest) {
  const model::Point* point = header.point < points_.size() ? points_[header.point].get() : nullptr;
  if (point == nullptr || rest.size() < point->keyWords) return;
  bool isEarly = header.unfinished != 0;
  if (!isEarly) {
    const std::uint64_t hash = hashOfPath(rest.first(point->keyWords), point->flagBits);
    const std::uint64_t key = mixHash(hash, header.point);
    if (paths_.size() < kMostBodyPaths)
      paths_.try_emplace(key, BodyPath{static_cast<std::uint32_t>(header.point), hash});
    const auto path = paths_.find(key);
    isEarly = path != paths_.end() && ++path->second.rows <= kRowsOfEachPath;
  }
  if (!keepsValues_) return;
  if (rows_.size() >= (isEarly ? kMostWords : kWholeWords)) {
    isThinned_ = true;
    return;
  }
  rows_.push_back(std::bit_cast<wire::Word>(header));
  rows_.insert(rows_.end(), rest.begin(), rest.end());
}

} // namespace tacit::localize
