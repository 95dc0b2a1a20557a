// Proves lines for any number of iterations. Of the loops' own invariants it keeps the largest set
// whose members hold on arrival and imply each other after one more iteration.
#pragma once

#include "refine/symbolic/goals.h"

namespace tacit::symbolic {

class Induction {
public:
  /// Closes the loops that went beyond the bound in `unrolled`. `lemmas` must outlive this.
  Induction(const Setting& setting, const Trace& unrolled, unsigned bound,
            std::span<const refine::Candidate> lemmas);

  bool proves(const refine::Candidate& line);

private:
  bool exploreClosingLoops(const Trace& unrolled, unsigned bound);
  bool follows(const refine::Candidate& line);

  const Setting& setting_;
  Trace trace_;
  std::vector<refine::Candidate> inductive_;
  /// Whether every path was followed exactly, given those lines.
  bool isComplete_ = false;
};

} // namespace tacit::symbolic
