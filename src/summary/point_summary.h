#pragma once

#include "model/path.h"
#include "model/point.h"
#include "summary/facts.h"
#include "summary/polynomial_facts.h"
#include "summary/sequence_facts.h"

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
  SequenceFacts sequences;

  /// Both have the same key.
  void merge(const Group& other);
};

struct PointSummary {
  model::PointPtr point;
  /// The low bits of the keys that were kept. A point with too many paths keeps fewer.
  std::uint32_t keptBits = model::kWholeKey;
  /// In order of key (as a number), the unfinished ones last.
  std::vector<Group> groups;
  /// Whether some calls or iterations were passed over.
  bool sampled = false;
  PolynomialFacts polynomials;

  void merge(PointSummary other, std::size_t maxGroups = kMaxGroups);
  /// Keeps fewer bits, step by step, until there are at most `maxGroups` finished groups or only
  /// the absence flags are left.
  void limitGroups(std::size_t maxGroups);
};

/// The order of `PointSummary::groups`.
bool comesBefore(const Group& a, const Group& b);

/// Clears the bits from `keptBits` on.
void cutKey(std::span<Word> key, std::uint32_t keptBits);

/// By the fingerprint of the point.
using Summaries = std::map<std::uint64_t, PointSummary>;

void merge(Summaries& into, Summaries from, std::size_t maxGroups = kMaxGroups);

} // namespace tacit::summary
