// Chooses the sequences that each point of a function records.
#pragma once

#include "instrument/sequence_reader.h"

namespace tacit::instrument {

class SequencePlanner {
public:
  explicit SequencePlanner(Subject& subject);

  /// Fills in `draft.tail`, once the other fixed columns are planned. The loops come first.
  void plan(Draft& draft) {
    draft.region->kind == Region::Kind::Loop ? planLoop(draft) : planFunction(draft);
  }

private:
  void planLoop(Draft& draft);
  void planFunction(Draft& draft);
  bool isUsedIn(const Region& region, llvm::ArrayRef<const Instruction*> instructions) const;
  bool mayChange(const Walk& walk, const Region& region);
  bool isKnownAtHead(const Walk& walk, const Region& loop) const;
  bool isGiven(const Walk& walk) const;
  bool holdsDataOnEntry(const Walk& walk);
  Value* entryValueOf(const Walk& walk) const;
  static model::Column lengthOf(const Walk& walk, model::Column::Time time);
  std::uint32_t newStage(const Walk& walk);
  std::uint32_t entryStage(const Walk& walk);
  void addAtHead(Draft& draft, const Walk& walk);
  void addPast(Draft& draft, const Walk& walk);
  void addExit(Draft& draft, const Walk& walk);

  Subject& subject_;
  std::vector<Walk> walks_;
  /// Where the function keeps a sequence as it was on entry, which its loops read too.
  std::map<const Walk*, std::uint32_t> entryStages_;
  /// Those that a loop has read from there.
  std::set<const Walk*> recalled_;
  std::uint32_t stageWords_ = 0;
};

} // namespace tacit::instrument
