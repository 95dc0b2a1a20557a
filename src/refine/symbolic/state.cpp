#include "refine/symbolic/state.h"

namespace tacit::symbolic {
namespace {

/// What `path` has beyond `start`.
Term restOf(const Path* path, const Path* start) {
  llvm::SmallVector<Term> parts;
  for (; path != start; path = path->before) parts.push_back(path->last);
  Term rest = truth(true);
  for (const Term part : llvm::reverse(parts)) rest = both(rest, part);
  return rest;
}

/// A value that only one side has is never read on the other.
Term mergedValue(Term condition, Term ifTrue, Term ifFalse) {
  if (ifTrue == nullptr || ifFalse == nullptr) return ifTrue != nullptr ? ifTrue : ifFalse;
  return ifTrue == ifFalse ? ifTrue : choose(condition, ifTrue, ifFalse);
}

void mergeFrame(Frame& into, Term condition, const Frame& other) {
  for (const auto& [own, theirs] : llvm::zip(into.registers, other.registers))
    own = mergedValue(condition, theirs, own);
  for (const auto& [own, theirs] : llvm::zip(into.internals, other.internals))
    own = {mergedValue(condition, theirs.value, own.value),
           mergedValue(condition, theirs.isPresent, own.isPresent)};
  for (const auto& [own, theirs] : llvm::zip(into.laps, other.laps)) {
    own.forks = std::max(own.forks, theirs.forks);
    own.hasForked |= theirs.hasForked;
  }
  for (const ObjectId local : other.locals)
    if (!llvm::is_contained(into.locals, local)) into.locals.push_back(local);
}

} // namespace

ContentPtr Memory::contentOf(World& world, ObjectId id) const {
  if (const auto held = objects_.find(id); held != objects_.end()) return held->second.content;
  return world[id].isAllocated() ? nullptr : world.firstContent(id);
}

Term Memory::isAlive(World& world, ObjectId id) const {
  const auto held = objects_.find(id);
  return held != objects_.end() ? held->second.isAlive : truth(!world[id].isAllocated());
}

Content& Memory::change(World& world, ObjectId id) {
  ContentPtr& content = objects_[id].content;
  if (content.use_count() != 1)
    content = std::make_shared<Content>(content ? *content : *world.firstContent(id));
  return const_cast<Content&>(*content);
}

void Memory::free(World& world, ObjectId id, Term condition) {
  set(id, contentOf(world, id));
  objects_[id].isAlive = both(objects_[id].isAlive, negation(condition));
}

std::vector<ObjectId> Memory::ids() const {
  const auto keys = llvm::make_first_range(objects_);
  return {keys.begin(), keys.end()};
}

void Memory::merge(World& world, Term condition, const Memory& other) {
  for (const auto& [id, theirs] : other.objects_)
    if (!objects_.contains(id))
      objects_[id] = world[id].isAllocated() ? theirs : Held{world.firstContent(id)};
  for (auto& [id, own] : objects_) {
    const ContentPtr theirs = other.contentOf(world, id);
    if (theirs == nullptr) continue;
    own = {Content::merged(condition, theirs, own.content),
           mergedValue(condition, other.isAlive(world, id), own.isAlive)};
  }
}

const Path* Paths::extended(const Path* path, Term condition) {
  if (condition->isTrue()) return path;
  return &paths_.emplace_back(condition, both(path->whole, condition), path, path->length + 1);
}

Term Paths::simplified(const Path* path, Term condition) {
  constexpr unsigned kMostLookedAt = 200;
  if (condition->isConstant()) return condition;
  const Term opposite = negation(condition);
  for (unsigned seen = 0; path != nullptr && seen < kMostLookedAt; path = path->before, ++seen)
    if (path->last == condition || path->last == opposite) return truth(path->last == condition);
  return condition;
}

const Path* Paths::commonStart(const Path* a, const Path* b) {
  while (a != b) {
    const Path*& longer = a->length > b->length ? a : b;
    longer = longer->before;
  }
  return a;
}

Frame& State::changeFrame(std::size_t index) {
  if (frames[index].use_count() != 1) frames[index] = std::make_shared<Frame>(*frames[index]);
  return *frames[index];
}

std::vector<std::uint64_t> State::position() const {
  std::vector<std::uint64_t> key;
  for (const auto& frame : frames) {
    const Routine& routine = *frame->routine;
    key.push_back(frame->serial);
    for (const Lap& lap : frame->laps)
      key.insert(key.end(), {routine.orderOf(lap.cycle), lap.iteration, lap.serial});
    key.insert(key.end(),
               {routine.blockOf(frame->next->getParent()).order, routine.slotOf(frame->next)});
  }
  return key;
}

void State::merge(World& world, Paths& paths, const State& other) {
  const Path* start = Paths::commonStart(path, other.path);
  const Term own = restOf(path, start);
  const Term theirs = restOf(other.path, start);
  // No input takes both paths, so either's rest tells them apart.
  const Term condition = other.path->length <= path->length ? theirs : negation(own);
  path = paths.extended(start, either(own, theirs));
  memory.merge(world, condition, other.memory);
  for (std::size_t i = 0; i < frames.size(); ++i)
    if (frames[i] != other.frames[i]) mergeFrame(changeFrame(i), condition, *other.frames[i]);
  if (!witness) witness = other.witness;
}

} // namespace tacit::symbolic
