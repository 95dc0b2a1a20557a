// Everything that is kept of the sequences in a set of rows. Merging is associative and
// commutative.
#pragma once

#include "base/bytes.h"
#include "base/integer.h"
#include "model/point.h"
#include "summary/sequence_plan.h"

#include <array>
#include <cstdint>
#include <vector>

namespace tacit::summary {

/// A group whose sequences hold more elements than this in all is given up.
inline constexpr std::uint64_t kMaxScannedElements = std::uint64_t{1} << 24U;

/// The distinct items in order, until there are more than three.
template <typename Item>
struct FewItems {
  static constexpr std::size_t kLimit = 3;

  std::vector<Item> items;
  bool many = false;

  void add(const Item& item);
  void merge(const FewItems& other);
  void overflow();
  friend bool operator==(const FewItems&, const FewItems&) = default;
};

/// How the comparisons of one candidate came out.
struct Outcomes {
  static constexpr unsigned kLess = 1;
  static constexpr unsigned kEqual = 2;
  static constexpr unsigned kGreater = 4;
  static constexpr unsigned kAnyOrder = kLess | kEqual | kGreater;
  /// On some row no element was equal.
  static constexpr unsigned kMissing = 8;
  static constexpr unsigned kDead = kAnyOrder | kMissing;

  unsigned seen = 0;
  /// The rows with something to compare. Zero once dead.
  std::uint64_t support = 0;

  bool dead() const { return seen == kDead; }
  void merge(const Outcomes& other) {
    seen |= other.seen;
    support = dead() ? 0 : support + other.support;
  }
  friend bool operator==(const Outcomes&, const Outcomes&) = default;
};

/// Of one sequence. Floats are `orderedFloat`s.
struct ContentFacts {
  static constexpr std::size_t kMaxHashes = 16;

  /// The rows on which it was present, and those on which it was too long.
  std::uint64_t rows = 0;
  std::uint64_t tooLong = 0;
  /// Of the elements. A NaN makes these the ends of `Int`.
  Int min = kIntMax;
  Int max = kIntMin;
  FewItems<Int> elements;
  FewItems<std::vector<Int>> wholes;
  /// The smallest hashes of its contents, in order, which count how varied it was.
  std::vector<std::uint64_t> hashes;

  void addHash(std::uint64_t hash);
  void merge(const ContentFacts& other);
  friend bool operator==(const ContentFacts&, const ContentFacts&) = default;
};

struct SequenceFacts {
  std::uint64_t scanned = 0;
  /// For each sequence of the point, or empty with no rows and once given up.
  std::vector<ContentFacts> contents;
  /// For each case of the plan's flags: one for each candidate, or empty likewise.
  std::array<std::vector<Outcomes>, std::size_t{1} << kMaxSequenceFlags> cases;

  bool gaveUp() const { return scanned > kMaxScannedElements; }
  /// Frees what is of no use once given up.
  void giveUp();
  /// Both are of one point.
  void merge(const SequenceFacts& other);

  void encode(ByteWriter& writer) const;
  static SequenceFacts decode(ByteReader& reader, const model::Point& point);
  friend bool operator==(const SequenceFacts&, const SequenceFacts&) = default;
};

} // namespace tacit::summary
