// Finds an input for each path of each function and loop, by turning the branches of known inputs.
#pragma once

#include "refine/symbolic/input_maker.h"

namespace tacit::symbolic {

class PathSearch {
public:
  PathSearch(const Setting& setting, History& history, InputMaker& maker)
      : setting_(setting), history_(history), maker_(maker) {}

  /// Starts from the usual inputs, and goes on while there are new paths and effort left.
  void search();
  /// Adds the blocks that an exploration reached and no guided run did.
  void addBlocksOf(const Trace& exploration);

  std::vector<refine::Input> takeInputs() { return std::exchange(inputs_, {}); }
  /// The first run that went wrong in each way and place.
  const std::map<std::string, Sample>& faults() const { return faults_; }

private:
  struct Turn {
    Alternative alternative;
    std::shared_ptr<Valuation> from;
  };

  /// Says whether any is new.
  bool noteWaysOf(const Trace& run);
  void consider(Sample sample);
  std::optional<Turn> nextTurn();

  const Setting& setting_;
  History& history_;
  InputMaker& maker_;
  /// By which of their names is the first that is new.
  std::array<std::deque<Turn>, 3> turns_;
  std::map<std::uint64_t, unsigned> attempts_;
  unsigned turnsInContext_ = 0;
  std::vector<refine::Input> inputs_;
  std::vector<Sample> firstReturning_;
  std::map<std::string, Sample> faults_;
};

} // namespace tacit::symbolic
