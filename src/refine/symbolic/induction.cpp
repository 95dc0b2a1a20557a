#include "refine/symbolic/induction.h"

namespace tacit::symbolic {
namespace {

using model::Op;

/// What a line needs of the solver. A lemma that needs more than the goal would only slow it.
unsigned difficultyOf(const Expr& expr) {
  const bool isNonlinear = (expr.is(Op::Mul) || expr.is(Op::Div) || expr.is(Op::Rem)) &&
                           !expr[0].is(Op::Integer) && !expr[1].is(Op::Integer);
  unsigned difficulty = isNonlinear ? 2 : model::isQuantifier(expr) ? 1 : 0;
  for (const Expr& operand : expr.operands())
    difficulty = std::max(difficulty, difficultyOf(operand));
  return difficulty;
}

unsigned difficultyOf(const refine::Candidate& line) {
  const model::Invariant& invariant = *line.invariant;
  return std::max(difficultyOf(invariant.holds),
                  invariant.when ? difficultyOf(*invariant.when) : 0);
}

std::vector<refine::Candidate> upTo(unsigned difficulty, std::vector<refine::Candidate> lines) {
  std::erase_if(lines, [&](const auto& line) { return difficultyOf(line) > difficulty; });
  return lines;
}

/// Says whether there were new ones. A cycle with several ways in has no head to start from.
bool addLongLoops(const Trace& trace, Footprints& loops) {
  const std::size_t before = loops.size();
  for (const Event& event : trace.events)
    if (event.cycle != nullptr && event.cycle->kind != Region::Kind::Tangle) loops[event.cycle];
  return loops.size() != before;
}

} // namespace

Induction::Induction(const Setting& setting, const Trace& unrolled, unsigned bound,
                     std::span<const refine::Candidate> lemmas)
    : setting_(setting) {
  if (!exploreClosingLoops(unrolled, bound)) return;
  for (const refine::Candidate& lemma : lemmas)
    if (llvm::any_of(trace_.hypotheses,
                     [&](const auto& each) { return !linesAt(lemma, each).empty(); }))
      inductive_.push_back(lemma);
  // Easy lines never lean on harder ones, so each kind is settled before the next.
  for (unsigned difficulty = 0; difficulty <= 2; ++difficulty) {
    for (bool hasShrunk = true; hasShrunk;) {
      hasShrunk = false;
      for (std::size_t i = inductive_.size(); i-- > 0;) {
        if (difficultyOf(inductive_[i]) != difficulty || follows(inductive_[i])) continue;
        inductive_.erase(inductive_.begin() + static_cast<std::ptrdiff_t>(i));
        hasShrunk = true;
      }
    }
  }
  const Term gaps = gapsOf(setting_.world, trace_, upTo(1, inductive_));
  isComplete_ = setting_.solver.solve(gaps, Solver::Effort::Full).isImpossible();
}

bool Induction::exploreClosingLoops(const Trace& unrolled, unsigned bound) {
  Footprints loops;
  if (!addLongLoops(unrolled, loops)) return false;
  do trace_ = Executor::explore(setting_, bound, loops);
  while (!trace_.isCut && addLongLoops(trace_, loops));
  return !trace_.isCut;
}

bool Induction::follows(const refine::Candidate& line) try {
  Instances instances{.reach = 0};
  const Term goal =
      goalOf(setting_.world, trace_, line, instances, upTo(difficultyOf(line), inductive_));
  return setting_.solver
      .solve(goal, difficultyOf(line) == 2 ? Solver::Effort::Glance : Solver::Effort::Full)
      .isImpossible();
} catch (const Unreadable&) {
  return false;
}

bool Induction::proves(const refine::Candidate& line) {
  if (!isComplete_) return false;
  if (llvm::any_of(inductive_, [&](const auto& each) { return each.invariant == line.invariant; }))
    return true;
  if (follows(line)) return true;
  if (upTo(difficultyOf(line), inductive_).size() == inductive_.size()) return false;
  // What a function returns often follows from what its loop knows of a whole array.
  Instances instances{.reach = 0};
  return setting_.solver
      .solve(goalOf(setting_.world, trace_, line, instances, inductive_), Solver::Effort::Glance)
      .isImpossible();
}

} // namespace tacit::symbolic
