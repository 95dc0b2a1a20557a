// Chooses which state goes next, and keeps the account of what was seen.
#include "refine/symbolic/executor.h"

#include "base/files.h"
#include "instrument/source_names.h"

namespace tacit::symbolic {
namespace {

constexpr std::uint64_t kMostGuidedSteps = 60'000;
/// Of the branches that depend on the input.
constexpr unsigned kLongestGuidedPath = 400;
constexpr std::uint64_t kMostExploringSteps = 400'000;
/// A question to the solver counts as this many instructions.
constexpr std::uint64_t kStepsOfAQuestion = 200;

/// The innermost line that is the user's.
std::string placeOf(const State& state) {
  for (const auto& frame : llvm::reverse(state.frames)) {
    const model::Point* point = frame->routine->pointOf(nullptr);
    if (point == nullptr) continue;
    const llvm::DILocation* location = frame->next->getDebugLoc().get();
    if (location == nullptr || location->getLine() == 0)
      return displayPath(point->file) + ':' + std::to_string(point->line);
    return displayPath(instrument::pathOf(location->getFile())) + ':' +
           std::to_string(location->getLine());
  }
  return {};
}

} // namespace

Trace Executor::explore(const Setting& setting, unsigned bound, Footprints& inductions) {
  for (;;) {
    Executor executor(setting, bound, &inductions, nullptr);
    executor.run(std::make_shared<Valuation>(setting.world));
    executor.trace_.isCut |= executor.footprintsGrew_ && setting.budget.isSpent();
    if (!executor.footprintsGrew_ || executor.trace_.isCut) return std::move(executor.trace_);
  }
}

Trace Executor::follow(const Setting& setting, const std::shared_ptr<Valuation>& inputs) {
  Executor executor(setting, UINT32_MAX, nullptr, inputs.get());
  executor.run(inputs);
  executor.trace_.path = executor.state_.path->whole;
  return std::move(executor.trace_);
}

void Executor::run(std::shared_ptr<Valuation> inputs) {
  state_ = {.path = paths_.empty(), .witness = std::move(inputs)};
  enter(setting_.call.routine, setting_.call.arguments);
  for (;;) {
    try {
      advance();
    } catch (const Ended&) { // NOLINT(bugprone-empty-catch): its events say why.
    }
    if (waiting_.empty() || trace_.isCut) return;
    state_ = takeEarliest();
  }
}

/// Merges the closest relatives first, whose conditions then cancel out.
State Executor::takeEarliest() {
  std::vector<State> states;
  const auto end = waiting_.upper_bound(waiting_.begin()->first);
  for (auto each = waiting_.begin(); each != end; each = waiting_.erase(each))
    states.push_back(std::move(each->second));
  while (states.size() > 1) {
    std::tuple<unsigned, std::size_t, std::size_t> best{0, 0, 1};
    for (std::size_t a = 0; a < states.size(); ++a)
      for (std::size_t b = a + 1; b < states.size(); ++b)
        best = std::max(best, {Paths::commonStart(states[a].path, states[b].path)->length, a, b});
    const auto [length, kept, merged] = best;
    states[kept].merge(world_, paths_, states[merged]);
    states.erase(states.begin() + static_cast<std::ptrdiff_t>(merged));
  }
  return std::move(states.front());
}

void Executor::park(State state) {
  std::vector<std::uint64_t> position = state.position();
  waiting_.emplace(std::move(position), std::move(state));
}

void Executor::advance() {
  for (hasMoved_ = false; !hasMoved_ || waiting_.empty();) {
    hasMoved_ = false;
    ++steps_;
    if (steps_ > (guide_ != nullptr ? kMostGuidedSteps : kMostExploringSteps) ||
        (guide_ != nullptr && state_.path->length > kLongestGuidedPath) ||
        (steps_ % 64 == 0 && setting_.budget.isSpent())) {
      trace_.isCut = true;
      return;
    }
    if (!state_.top().laps.empty() && state_.top().laps.back().serial == 0) startIteration();
    const Routine& routine = *state_.top().routine;
    const llvm::Instruction& instruction = *state_.top().next;
    if (const Routine::Captures* captures = routine.capturesAt(&instruction))
      for (const auto& [index, value] : *captures)
        state_.changeTop().internals[index] = {valueOf(value), truth(true)};
    if (const auto* site = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
      call(*site);
    } else if (instruction.isTerminator()) {
      terminate(instruction);
    } else {
      const Term value = compute(instruction);
      Frame& frame = state_.changeTop();
      frame.registers[routine.slotOf(&instruction)] = value;
      frame.next = instruction.getNextNode();
    }
  }
  park(std::move(state_));
}

/// Nothing if no input meets `condition` here. Null if the solver cannot tell.
std::optional<std::shared_ptr<Valuation>> Executor::witnessFor(Term condition) {
  if (condition->isZero()) return std::nullopt;
  if (condition->isTrue() || (state_.witness && state_.witness->holds(condition)))
    return state_.witness;
  if (guide_ != nullptr) return std::nullopt;
  steps_ += kStepsOfAQuestion;
  Solution solution =
      setting_.solver.solve(both(state_.path->whole, condition), Solver::Effort::Glance);
  if (solution.isImpossible()) return std::nullopt;
  if (!solution.inputs) steps_ += 20 * kStepsOfAQuestion;
  return std::move(solution.inputs);
}

void Executor::assume(Term condition) {
  condition = Paths::simplified(state_.path, condition);
  if (guide_ != nullptr && !condition->isConstant()) {
    if (guide_->holds(condition)) {
      state_.path = paths_.extended(state_.path, condition);
      return;
    }
    pick({condition, negation(condition)});
  }
  auto witness = state_.witness || condition->isZero() ? witnessFor(condition) : state_.witness;
  if (!witness) throw Ended{};
  state_.witness = std::move(*witness);
  state_.path = paths_.extended(state_.path, condition);
}

/// Whether any input meets the condition is left to whoever needs to know.
void Executor::note(Event::Kind kind, Term condition, std::string what, const Region* cycle) {
  condition = Paths::simplified(state_.path, condition);
  if (condition->isZero() || (guide_ != nullptr && !guide_->holds(condition))) return;
  trace_.events.push_back({kind, both(state_.path->whole, condition), std::move(what),
                           placeOf(state_), cycle, trace_.hypotheses.size()});
}

void Executor::exclude(Event::Kind kind, Term condition, const std::string& what) {
  if (condition->isZero()) return;
  note(kind, condition, what);
  assume(negation(condition));
}

void Executor::stop(Event::Kind kind, std::string what, const Region* cycle) {
  note(kind, truth(true), std::move(what), cycle);
  throw Ended{};
}

Observation Executor::observe(Observation::Moment moment, const Region* loop, Term result) {
  Observation observation{.moment = moment,
                          .loop = loop,
                          .path = state_.path->whole,
                          .frame = state_.frames.back(),
                          .times = {std::make_shared<Memory>(state_.memory)},
                          .result = result,
                          .hypotheses = trace_.hypotheses.size()};
  if (moment == Observation::Moment::Repeat)
    observation.times.push_back(state_.top().laps.back().start);
  if (moment != Observation::Moment::Entry) observation.times.push_back(state_.top().entry);
  return observation;
}

void Executor::record(Observation observation) {
  if (observation.frame->routine->pointOf(observation.loop) == nullptr) return;
  const bool isHypothesis = observation.moment == Observation::Moment::Hypothesis;
  (isHypothesis ? trace_.hypotheses : trace_.observations).push_back(std::move(observation));
}

} // namespace tacit::symbolic
