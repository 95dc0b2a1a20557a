#pragma once

#include "model/point.h"
#include "summary/sequence_facts.h"
#include "summary/sequence_plan.h"
#include "wire/row.h"

#include <optional>
#include <span>
#include <vector>

namespace tacit::summary {

/// Folds the tails of one group's rows into facts. A falsified candidate costs nothing more, and a
/// row that repeats a recent one is only counted.
class SequenceObserver {
public:
  /// `point` and `plan` outlive the observer. Only the absence flags of `key` are read.
  SequenceObserver(const model::Point& point, const SequencePlan& plan,
                   std::span<const wire::Word> key);

  /// `values` is all of a finished row after its key. The tail is found from the end, so the path
  /// need not be known. Says whether the row was long enough for it.
  bool add(std::span<const wire::Word> values);

  const SequenceFacts& facts();

private:
  /// One sequence as the latest row has it.
  struct Current {
    bool recorded = false;
    bool present = false;
    bool hasNan = false;
    std::size_t length = 0;
    /// What `elements` was decoded from, if anything. A loop's rows mostly repeat it.
    std::vector<wire::Word> packed;
    bool decoded = false;
    std::vector<Int> elements;
  };

  /// Rows that are alike in all that candidates read, and that have not been tested yet.
  struct Waiting {
    std::uint64_t hash = 0;
    std::uint64_t rows = 0;
    /// The fixed columns and the tail.
    std::vector<wire::Word> words;
  };

  /// The elements that consecutive candidates have in common, on the row being tested.
  struct Range {
    const SequenceCandidate* of = nullptr;
    /// If so, this is how every candidate comes out.
    std::optional<Outcomes> verdict;
    std::size_t from = 0;
    std::size_t to = 0;
    Int min = 0;
    Int max = 0;
  };

  /// Sets the lengths and presence in `current_`, and gives the words of the tail.
  std::size_t measure(std::span<const wire::Word> values);
  void enqueue(std::span<const wire::Word> fixed, std::span<const wire::Word> tail);
  void settle(Waiting& waiting);
  void findInputs();
  void unpack(std::size_t sequence, std::span<const wire::Word> packed);
  void noteContent(std::size_t sequence);
  void testCandidates(std::span<const wire::Word> values, std::uint64_t rows);
  Range rangeOf(const SequenceCandidate& candidate) const;
  Outcomes test(const SequenceCandidate& candidate, const Range& range) const;
  Outcomes testValue(const SequenceCandidate& candidate, const Range& range, Int value) const;
  Outcomes testElements(const SequenceCandidate& candidate, std::size_t from, std::size_t to) const;

  const model::Point* point_;
  const SequencePlan* plan_;
  std::vector<Current> current_;
  /// For each case, the candidates that are alive and whose columns are present.
  std::array<std::vector<std::uint16_t>, std::size_t{1} << kMaxSequenceFlags> live_;
  /// The fixed columns that the tests read, and by column their numbers on the row being tested.
  std::vector<model::ColumnId> inputs_;
  std::vector<std::optional<Int>> numbers_;
  /// By hash. It has one entry until the group has shown itself to be hot.
  std::vector<Waiting> waiting_;
  /// Changes with `inputs_`, so that hashes of different columns do not agree.
  std::uint64_t seed_ = 0;
  std::uint64_t rows_ = 0;
  SequenceFacts facts_;
};

} // namespace tacit::summary
