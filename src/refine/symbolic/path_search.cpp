#include "refine/symbolic/path_search.h"

namespace tacit::symbolic {
namespace {

constexpr unsigned kMostTurns = 400;
/// Of those, for paths that are known but for their caller or iteration.
constexpr unsigned kMostTurnsInContext = 40;
/// A way that cannot be taken from one run may be from another.
constexpr unsigned kAttemptsAtAWay = 3;
constexpr unsigned kVariantsOfAPath = 3;
/// Inference says little of a function that has fewer calls.
constexpr std::size_t kFewestInputs = 40;
constexpr std::size_t kMostVariedInputs = 400;

} // namespace

bool PathSearch::noteWaysOf(const Trace& run) {
  bool isNew = false;
  for (const auto& names : run.taken) {
    isNew |= history_.ways.insert(names[1]).second;
    history_.ways.insert({names[0], names[2]});
  }
  for (const auto& [block, path] : run.blocks) history_.blocks.insert(block);
  return isNew;
}

void PathSearch::consider(Sample sample) {
  if (sample.run.observations.empty() && sample.run.alternatives.empty()) return;
  const Event* fault = sample.fault();
  // The ways of a run that teaches nothing are still to be taken by another.
  const bool teaches = !sample.run.isUnplayable && fault == nullptr;
  bool isNew = inputs_.empty();
  if (teaches) isNew |= noteWaysOf(sample.run);

  std::set<std::uint64_t> queued;
  for (const Alternative& alternative : sample.run.alternatives)
    if (!history_.ways.contains(alternative.names[2]) ||
        !history_.ways.contains(alternative.names[1]))
      if (queued.insert(alternative.names[1] ^ alternative.names[2]).second)
        turns_[0].push_back({alternative, sample.inputs});

  if (fault != nullptr) {
    if (!sample.run.isUnplayable)
      faults_.try_emplace(fault->place + fault->what, std::move(sample));
  } else if (teaches) {
    if (isNew || !sample.run.isCut) maker_.add(inputs_, sample);
    if (isNew && inputs_.size() < kMostVariedInputs)
      maker_.addVariants(inputs_, sample, truth(true), kVariantsOfAPath);
    if (sample.returns() && firstReturning_.size() < kFewestInputs)
      firstReturning_.push_back(std::move(sample));
  }
}

/// New edges come first, then new paths, then known paths in new surroundings.
std::optional<PathSearch::Turn> PathSearch::nextTurn() {
  for (std::size_t rank = 0; rank < turns_.size(); ++rank) {
    while (!turns_[rank].empty()) {
      Turn turn = std::move(turns_[rank].front());
      turns_[rank].pop_front();
      const std::uint64_t name = turn.alternative.names[rank];
      if (!history_.ways.contains(name) &&
          attempts_[name + rank]++ < (rank == 0 ? kAttemptsAtAWay : 1))
        return rank < 2 || turnsInContext_++ < kMostTurnsInContext ? std::optional(turn)
                                                                   : std::nullopt;
      if (rank + 1 < turns_.size()) turns_[rank + 1].push_back(std::move(turn));
    }
  }
  return std::nullopt;
}

void PathSearch::search() {
  // The candidates need most of the time.
  const double end = setting_.budget.secondsLeft() * 2 / 3;
  const auto hasTime = [&] {
    return !setting_.budget.isSpent() && setting_.budget.secondsLeft() > end;
  };
  consider(maker_.follow(Valuation(setting_.world)));
  for (unsigned count = 0; count < kMostTurns && hasTime(); ++count) {
    const std::optional<Turn> turn = nextTurn();
    if (!turn) break;
    const Term path = turn->alternative.path;
    if (const auto found = maker_.solve(path, turn->from.get()))
      consider(maker_.settle(path, *found));
  }
  if (inputs_.size() >= kFewestInputs) return;
  const std::size_t lacking = kFewestInputs - inputs_.size();
  for (const Sample& sample : firstReturning_)
    maker_.addVariants(inputs_, sample, truth(true),
                       llvm::divideCeil(lacking, firstReturning_.size()));
}

void PathSearch::addBlocksOf(const Trace& exploration) {
  for (const auto& [block, path] : exploration.blocks) {
    if (setting_.budget.isSpent() || !history_.blocks.insert(block).second) continue;
    if (const auto found = maker_.solve(path))
      consider(maker_.settle(path, *found, exploration.returns));
  }
}

} // namespace tacit::symbolic
