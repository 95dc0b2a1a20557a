#pragma once

#include "model/point.h"
#include "summary/sequence_facts.h"
#include "summary/sequence_plan.h"
#include "wire/row.h"

#include <span>
#include <vector>

namespace tacit::summary {

/// Folds the tails of one group's rows into facts. A falsified candidate costs nothing more.
class SequenceObserver {
public:
  /// `point` and `plan` outlive the observer. Only the absence flags of `key` are read.
  SequenceObserver(const model::Point& point, const SequencePlan& plan,
                   std::span<const wire::Word> key);

  /// `values` is all of a finished row after its key. The tail is found from the end, so the path
  /// need not be known. Says whether the row was long enough for it.
  bool add(std::span<const wire::Word> values);

  const SequenceFacts& facts() const { return facts_; }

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

  void unpack(std::size_t sequence, std::span<const wire::Word> packed);
  void noteContent(std::size_t sequence);
  void testCandidates(std::span<const wire::Word> values);
  Outcomes test(const SequenceCandidate& candidate, std::span<const wire::Word> values) const;
  Outcomes testRange(const SequenceCandidate& candidate, std::size_t from, std::size_t to,
                     std::span<const wire::Word> values) const;

  const model::Point* point_;
  const SequencePlan* plan_;
  std::vector<Current> current_;
  /// For each case, the candidates that are alive and whose columns are present.
  std::array<std::vector<std::uint16_t>, std::size_t{1} << kMaxSequenceFlags> live_;
  SequenceFacts facts_;
};

} // namespace tacit::summary
