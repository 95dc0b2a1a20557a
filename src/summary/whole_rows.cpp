#include "summary/whole_rows.h"

#include "model/path.h"

#include <algorithm>

namespace tacit::summary {
namespace {

constexpr unsigned kKnownPathBits = 11;

struct TypesOnPath {
  const model::Type& operator[](std::size_t position) const {
    return point->columns[columns[position]].type;
  }

  const model::Point* point;
  std::span<const model::ColumnId> columns;
};

} // namespace

bool WholeRows::read(const model::Point& point, std::span<const Word> key,
                     std::span<const Word> values) {
  paths_.resize(std::size_t{1} << kKnownPathBits);
  KnownPath& known = paths_[(digestOf(key) * kFinalWeight) >> (64 - kKnownPathBits)];
  if (!std::ranges::equal(known.key, key)) {
    std::optional<model::Path> path = model::followKey(point, key);
    if (!path) return false;
    known.key.assign(key.begin(), key.end());
    known.columns = std::move(path->columns);
  }
  if (values.size() < known.columns.size()) return false;
  const TypesOnPath types{&point, known.columns};
  numbers_.resize(known.columns.size());
  for (std::size_t i = 0; i < numbers_.size(); ++i) numbers_[i] = numberOf(types[i], values[i]);
  sampleKey_ = sampleKeyOf(types, numbers_);
  return true;
}

} // namespace tacit::summary
