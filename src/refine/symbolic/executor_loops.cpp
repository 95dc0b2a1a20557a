// Loops are unrolled up to a bound, or closed by induction: what the loop may change is forgotten,
// and one iteration then stands for all.
#include "refine/symbolic/executor.h"

namespace tacit::symbolic {
namespace {

/// For a loop whose end does not depend on the input.
constexpr unsigned kMostFixedIterations = 1100;

/// The objects that a pointer may lead into. Empty if it may be no pointer.
std::set<ObjectId> homesOf(World& world, Term pointer) {
  std::set<ObjectId> homes;
  for (const Target& target : world.targetsOf(pointer)) homes.insert(target.object);
  return homes;
}

Term rootOf(Term pointer) { return pointer->is(Kind::Advance) ? pointer->operands[0] : pointer; }

/// Whether `later` is `start` plus some offset, so that both lead into one object.
bool staysWith(World& world, Term start, Term later) {
  if (rootOf(later) == rootOf(start)) return true;
  if (later->is(Kind::Choice))
    return staysWith(world, start, later->operands[1]) &&
           staysWith(world, start, later->operands[2]);
  if (later->is(Kind::Advance)) return staysWith(world, start, later->operands[0]);
  const std::set<ObjectId> homes = homesOf(world, start);
  return later->isConstant() && homes.size() == 1 && homes == homesOf(world, later);
}

/// Whether the object is a variable that holds one pointer.
bool holdsPointer(const Object& object) {
  const auto* local = llvm::dyn_cast_or_null<llvm::AllocaInst>(object.origin);
  return local != nullptr && local->getAllocatedType()->isPointerTy() &&
         !local->isArrayAllocation();
}

} // namespace

void Executor::repeat() {
  const Lap lap = state_.top().laps.back();
  const bool isObserved = guide_ == nullptr && state_.top().routine->pointOf(lap.cycle) != nullptr;
  if (isObserved) record(observe(Observation::Moment::Repeat, lap.cycle));
  if (lap.firstOwn != 0) {
    if (isObserved) record(observe(Observation::Moment::Head, lap.cycle));
    checkPointers(lap);
    throw Ended{};
  }
  const unsigned forks = lap.forks + (lap.hasForked ? 1 : 0);
  if (guide_ == nullptr && (forks > bound_ || lap.iteration >= kMostFixedIterations))
    stop(Event::Kind::Bound,
         "goes round a loop more than " + std::to_string(lap.iteration) + " times", lap.cycle);
  state_.changeTop().laps.back() = {
      .cycle = lap.cycle, .iteration = lap.iteration + 1, .forks = forks};
}

void Executor::startIteration() {
  const Region* cycle = state_.top().laps.back().cycle;
  state_.changeTop().laps.back().serial = ++serials_;
  if (guide_ != nullptr) return;
  const Routine& routine = *state_.top().routine;
  for (const auto& [internal, captured] :
       llvm::zip(routine.internals(), state_.changeTop().internals))
    if (internal.region == cycle) captured = {};
  const bool isObserved = routine.pointOf(cycle) != nullptr;
  if (isObserved) record(observe(Observation::Moment::Head, cycle));

  if (const auto induction = inductions_->find(cycle); induction != inductions_->end()) {
    forget(induction->second);
    Frame& frame = state_.changeTop();
    frame.laps.back().firstOwn = world_.count();
    for (const llvm::PHINode& phi : cycle->head->phis())
      frame.registers[routine.slotOf(&phi)] = unknown(valueOf(&phi)->bits);
    if (isObserved) record(observe(Observation::Moment::Hypothesis, cycle));
  } else if (!isObserved) {
    return;
  }
  state_.changeTop().laps.back().start = std::make_shared<Memory>(state_.memory);
}

std::pair<const llvm::Value*, ObjectId> Executor::keyOf(ObjectId id) const {
  if (world_[id].isAllocated()) return {world_[id].origin, 0};
  return {nullptr, id};
}

void Executor::forget(const Footprint& footprint) {
  std::set<ObjectId> ids;
  for (const ObjectId id : state_.memory.ids()) ids.insert(id);
  for (const auto& [key, part] : footprint.parts)
    if (key.second != 0) ids.insert(key.second);
  for (const ObjectId id : ids) {
    const auto found = footprint.parts.find(keyOf(id));
    if (found == footprint.parts.end()) continue;
    const Footprint::Part& part = found->second;
    Content& content = state_.memory.change(world_, id);
    if (holdsPointer(world_[id]) && !part.isWild) {
      // Any address is some offset from the first, but only that object is looked in.
      content.write(word(0), apply(Kind::Advance, content.read(word(0), 8), unknown(64)));
    } else if (part.isWhole) {
      content = world_.unknownContent(granuleOf(world_[id].type));
    } else {
      for (const auto& [offset, bytes] : part.cells)
        content.write(word(offset), unknown(8 * bytes));
    }
  }
}

void Executor::checkPointers(const Lap& lap) {
  for (const ObjectId id : lap.start->ids()) {
    const auto found = inductions_->at(lap.cycle).parts.find(keyOf(id));
    if (!holdsPointer(world_[id]) || found == inductions_->at(lap.cycle).parts.end() ||
        found->second.isWild)
      continue;
    if (!staysWith(world_, lap.start->contentOf(world_, id)->read(word(0), 8),
                   state_.memory.contentOf(world_, id)->read(word(0), 8)))
      footprintsGrew_ = found->second.isWild = true;
  }
}

void Executor::noteWrite(ObjectId id, Term offset, Term bytes) {
  if (inductions_ == nullptr || inductions_->empty()) return;
  constexpr unsigned kLargestCell = 16;
  const bool isCell = offset->isConstant() && bytes->isConstant() && !bytes->isZero() &&
                      bytes->value.ule(kLargestCell);
  for (const auto& frame : state_.frames) {
    for (const Lap& lap : frame->laps) {
      if (lap.firstOwn == 0 || (world_[id].isAllocated() && id >= lap.firstOwn)) continue;
      Footprint::Part& part = inductions_->at(lap.cycle).parts[keyOf(id)];
      if (part.isWhole) continue;
      part.isWhole = !isCell;
      footprintsGrew_ |= !isCell || part.cells.emplace(offset->number(), bytes->number()).second;
    }
  }
}

} // namespace tacit::symbolic
