// Branches, jumps, and the way into and out of functions.
#include "base/hash.h"
#include "refine/symbolic/executor.h"

namespace tacit::symbolic {
namespace {

constexpr std::size_t kDeepestStack = 200;
constexpr unsigned kCheckedIterations = 3;
/// Later iterations count as one, when a guided run names its ways.
constexpr unsigned kDistinctIterations = 24;

std::uint64_t hashOf(const Routine& routine, const llvm::Instruction* instruction) {
  return mixHash(stableHash(routine.original().getName()), routine.slotOf(instruction));
}

std::uint64_t& wayOf(Frame& frame) {
  return frame.laps.empty() ? frame.way : frame.laps.back().way;
}

bool staysIn(const Frame& frame, const Lap& lap, const llvm::BasicBlock* target) {
  return llvm::is_contained(frame.routine->blockOf(target).cycles, lap.cycle);
}

} // namespace

void Executor::terminate(const llvm::Instruction& end) {
  if (const auto* result = llvm::dyn_cast<llvm::ReturnInst>(&end))
    return leave(result->getReturnValue() != nullptr ? valueOf(result->getReturnValue()) : nullptr);
  if (const auto* fork = llvm::dyn_cast<llvm::BranchInst>(&end)) {
    if (end.getParent()->isEntryBlock()) finishPrologue();
    if (fork->isUnconditional()) return jump(fork->getSuccessor(0));
    const Term condition = valueOf(fork->getCondition());
    return branch(
        {{condition, fork->getSuccessor(0)}, {negation(condition), fork->getSuccessor(1)}});
  }
  if (llvm::isa<llvm::UnreachableInst>(end))
    stop(Event::Kind::Undefined, "reaches code that is marked as unreachable");
  const auto* choice = llvm::dyn_cast<llvm::SwitchInst>(&end);
  if (choice == nullptr) stop(Event::Kind::Unknown, "jumps to a computed label");
  const Term value = valueOf(choice->getCondition());
  llvm::MapVector<const llvm::BasicBlock*, Term> targets;
  const auto add = [&](const llvm::BasicBlock* target, Term condition) {
    Term& known = targets[target];
    known = known == nullptr ? condition : either(known, condition);
  };
  Term isListed = truth(false);
  for (const auto& label : choice->cases()) {
    const Term matches = equal(value, valueOf(label.getCaseValue()));
    add(label.getCaseSuccessor(), matches);
    isListed = either(isListed, matches);
  }
  add(choice->getDefaultDest(), negation(isListed));
  Ways ways;
  for (const auto& [target, condition] : targets) ways.emplace_back(condition, target);
  branch(ways);
}

void Executor::branch(const Ways& ways) {
  if (guide_ != nullptr) {
    const auto [condition, target] = ways[pick(llvm::to_vector(llvm::make_first_range(ways)))];
    state_.path = paths_.extended(state_.path, Paths::simplified(state_.path, condition));
    trace_.blocks.insert({target, state_.path->whole});
    return jump(target);
  }
  struct Open {
    Term condition;
    const llvm::BasicBlock* target;
    std::shared_ptr<Valuation> witness;
  };
  llvm::SmallVector<Open, 2> open;
  // Late in a loop the solver is slow, and following a way that no input takes does no harm.
  const bool isUnchecked = !state_.top().laps.empty() &&
                           state_.top().laps.back().forks >= kCheckedIterations &&
                           llvm::all_of(ways, [&](const auto& way) {
                             return staysIn(state_.top(), state_.top().laps.back(), way.second);
                           });
  for (const auto& [condition, target] : ways) {
    const Term simple = Paths::simplified(state_.path, condition);
    const bool isWitnessed = state_.witness && state_.witness->holds(simple);
    auto witness = isUnchecked && !simple->isZero() && !isWitnessed ? std::shared_ptr<Valuation>()
                                                                    : witnessFor(simple);
    if (!witness) continue;
    if (*witness) trace_.blocks.insert({target, both(state_.path->whole, condition)});
    open.push_back({condition, target, std::move(*witness)});
  }
  if (open.size() == 1) {
    state_.witness = open[0].witness;
    return jump(open[0].target);
  }
  for (Lap& lap : state_.changeTop().laps)
    lap.hasForked |= llvm::any_of(
        open, [&](const Open& way) { return !staysIn(state_.top(), lap, way.target); });
  const State before = state_;
  for (const Open& way : open) try {
      state_ = before;
      state_.path = paths_.extended(before.path, way.condition);
      state_.witness = way.witness;
      jump(way.target);
      park(std::move(state_));
    } catch (const Ended&) { // NOLINT(bugprone-empty-catch): the other ways go on.
    }
  throw Ended{};
}

/// In a guided run, gives the index of the condition that holds, and notes the others.
std::size_t Executor::pick(llvm::ArrayRef<Term> conditions) {
  std::uint64_t context = 0;
  for (const auto& frame : state_.frames) {
    context = mixHash(context, hashOf(*frame->routine, frame->next));
    for (const Lap& lap : frame->laps)
      context = mixHash(context, std::min(lap.iteration, kDistinctIterations));
  }
  Frame& frame = state_.changeTop();
  const std::uint64_t site = hashOf(*frame.routine, frame.next);
  const bool isPoint = frame.routine->pointOf(nullptr) != nullptr;
  const auto namesOf = [&](std::size_t index) {
    const std::uint64_t edge = mixHash(site, index);
    return std::array{edge, isPoint ? mixHash(wayOf(frame), edge) : edge, mixHash(context, edge)};
  };
  std::size_t taken = 0;
  for (const auto& [index, condition] : llvm::enumerate(conditions)) {
    if (guide_->holds(condition))
      taken = index;
    else if (!Paths::simplified(state_.path, condition)->isZero())
      trace_.alternatives.push_back({both(state_.path->whole, condition), namesOf(index)});
  }
  trace_.taken.push_back(namesOf(taken));
  wayOf(frame) = trace_.taken.back()[1];
  return taken;
}

void Executor::jump(const llvm::BasicBlock* target) {
  const Routine& routine = *state_.top().routine;
  const llvm::BasicBlock* source = state_.top().next->getParent();
  const Routine::Block& block = routine.blockOf(target);
  for (Frame& frame = state_.changeTop();
       !frame.laps.empty() && !llvm::is_contained(block.cycles, frame.laps.back().cycle);) {
    frame.laps.pop_back();
    wayOf(frame) = mixHash(wayOf(frame), block.order);
  }
  if (block.order <= routine.blockOf(source).order) repeat();

  llvm::SmallVector<Term> incoming;
  for (const llvm::PHINode& phi : target->phis())
    incoming.push_back(valueOf(phi.getIncomingValueForBlock(source)));
  Frame& frame = state_.changeTop();
  for (const auto& [phi, value] : llvm::zip(target->phis(), incoming))
    frame.registers[routine.slotOf(&phi)] = value;
  for (const Region* cycle : llvm::drop_begin(block.cycles, frame.laps.size()))
    frame.laps.push_back({.cycle = cycle});
  frame.next = target->getFirstNonPHI();
  hasMoved_ = true;
}

void Executor::enter(const Routine& routine, llvm::ArrayRef<Term> arguments) {
  const auto depth =
      llvm::count_if(state_.frames, [&](const auto& frame) { return frame->routine == &routine; });
  if (depth > bound_ || state_.frames.size() > kDeepestStack)
    stop(Event::Kind::Bound,
         "calls " + routine.name() + " more than " + std::to_string(depth) + " deep");
  setting_.entered(routine);
  Frame frame{.routine = &routine,
              .serial = ++serials_,
              .next = &routine.body().getEntryBlock().front(),
              .registers = std::vector<Term>(routine.slots()),
              .internals = std::vector<Frame::Captured>(routine.internals().size())};
  llvm::copy(arguments, frame.registers.begin());
  state_.frames.push_back(std::make_shared<Frame>(std::move(frame)));
}

void Executor::finishPrologue() {
  const bool isEntry = state_.frames.size() == 1;
  if (!isEntry && (guide_ != nullptr || state_.top().routine->pointOf(nullptr) == nullptr)) return;
  if (isEntry) {
    assume(setting_.call.condition);
    assume(setting_.assumed(observe(Observation::Moment::Entry, nullptr), guide_));
  }
  Observation entry = observe(Observation::Moment::Entry, nullptr);
  state_.changeTop().entry = entry.times[0];
  record(std::move(entry));
}

void Executor::leave(Term result) {
  if (guide_ == nullptr && state_.top().entry)
    record(observe(Observation::Moment::Exit, nullptr, result));
  if (state_.frames.size() == 1) {
    trace_.returns = either(trace_.returns, state_.path->whole);
    throw Ended{};
  }
  for (const ObjectId local : state_.top().locals) state_.memory.erase(local);
  state_.frames.pop_back();
  finishCall(result);
}

void Executor::finishCall(Term result) {
  Frame& frame = state_.changeTop();
  const unsigned bits = world_.bitsOf(frame.next->getType());
  if (bits != 0)
    frame.registers[frame.routine->slotOf(frame.next)] =
        result != nullptr && result->bits == bits ? result : unknown(bits);
  if (const auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(frame.next))
    return jump(invoke->getNormalDest());
  frame.next = frame.next->getNextNode();
  hasMoved_ = true;
}

} // namespace tacit::symbolic
