// The entry under one set of bounds: its exploration, and what that says of each line.
#pragma once

#include "refine/symbolic/goals.h"
#include "refine/symbolic/path_search.h"

namespace tacit::symbolic {

struct Depth {
  unsigned loopBound = 0;
  bool allowsAliases = false;
  bool isFirst = false;
};

/// What all depths share.
struct Subject {
  Program& program;
  const Routine& entry;
  const refine::Target& target;
  const refine::Budget& budget;
  /// The user's, and the learned lines that are taken for granted.
  std::vector<Expr> assumptions;
  History history;
  std::set<const Routine*> reached;
  /// The places and kinds of the faults that have an input.
  std::set<std::string> faults;
  /// The lines on which the solver has given up, as it would again with longer loops.
  std::set<std::string> hardLines;
};

class Study {
public:
  Study(Subject& subject, Depth depth);

  /// Whether the expression has a meaning on entry.
  bool canAssume(const Expr& claim);
  std::vector<refine::Input> explore(bool searchesPaths);
  std::vector<refine::Answer> check(std::span<const refine::Candidate> lines,
                                    std::span<const refine::Candidate> lemmas);
  std::vector<refine::Input> findFaults(std::span<const refine::Candidate> preconditions);

  /// Nothing if no deeper study could see more.
  std::optional<Depth> nextDepth() const;

private:
  /// What the unrolled exploration says of a line.
  struct Finding {
    bool isProved = false;
    /// Whether an induction may still prove it.
    bool isOpen = false;
    std::string reason;
  };

  Term assumed(const Observation& entry, Valuation* guide);
  Finding examine(const refine::Candidate& line, std::vector<refine::Input>& inputs);
  std::shared_ptr<Valuation> counterexample(Term goal, Term preference, bool& isImpossible);
  Finding withinGaps(const refine::Candidate& line);
  std::string gapUnder(Term condition, bool& isOnlyLoops);
  std::string obstacleTo(const refine::Candidate& line) const;
  const Routine* routineOf(const model::Contract& contract) const;
  std::vector<std::string> assumptionsOf(const refine::Candidate& line) const;

  Subject& subject_;
  Depth depth_;
  World world_;
  Solver solver_;
  EntryCall call_;
  Setting setting_;
  InputMaker maker_;
  PathSearch search_;
  Trace trace_;
  /// What the solver had spent when the exploration began.
  std::uint64_t stepsOfSearch_ = 0;
  /// By the id of the line.
  std::map<std::string, Finding> findings_;
  std::map<Term, std::pair<std::string, bool>> gaps_;
  /// Inputs that broke other lines, which often break the next one too.
  std::deque<std::shared_ptr<Valuation>> breakers_;
};

} // namespace tacit::symbolic
