#pragma once

#include "model/path.h"
#include "model/point.h"
#include "summary/facts.h"

#include <map>
#include <vector>

namespace tacit::summary {

inline constexpr std::size_t kMaxGroups = 256;

/// The rows of a point that share a path and a set of absent values.
struct Group {
  std::vector<Word> key;
  /// Unfinished rows have only their entry columns; the others read as absent.
  bool unfinished = false;
  /// Position `i` is column `i` of the path that the key gives.
  Facts facts;
};

struct PointSummary {
  model::PointPtr point;
  /// The low bits of the keys that were kept. A point with too many paths keeps fewer.
  std::uint32_t keptBits = model::kWholeKey;
  /// In order of key, the unfinished ones last.
  std::vector<Group> groups;
  /// Whether some calls or iterations were passed over.
  bool sampled = false;

  void merge(const PointSummary& other);
};

/// By the fingerprint of the point.
using Summaries = std::map<std::uint64_t, PointSummary>;

} // namespace tacit::summary
