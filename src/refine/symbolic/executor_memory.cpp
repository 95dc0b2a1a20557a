// Reads, writes and allocations, each with the ways in which it can go wrong.
#include "refine/symbolic/executor.h"

namespace tacit::symbolic {
namespace {

/// A replay would need more than this for an input or an allocation.
constexpr std::int64_t kLargestObject = 1 << 24;

} // namespace

/// Gives the places that the paths which go on may touch.
void Executor::excludeMisuse(const Target& target, Term applies, Term bytes, bool writes) {
  const std::string verb = writes ? "writes" : "reads";
  const Object& object = world_[target.object];
  exclude(Event::Kind::Undefined,
          both(applies, negation(state_.memory.isAlive(world_, target.object))),
          verb + " memory that is no longer in use");
  if (writes && object.isReadOnly) exclude(Event::Kind::Crash, applies, "writes to a constant");
  if (guide_ != nullptr && guide_->holds(applies)) noteExtent(target, bytes);
  if (object.size == nullptr) return;
  const Term fits = fitsIn(object.size, target.offset, bytes);
  exclude(Event::Kind::Undefined, both(applies, negation(fits)), verb + " outside its object");
}

Targets Executor::access(Term pointer, Term bytes, bool writes) {
  const Term touches = negation(isZero(bytes));
  const std::string verb = writes ? "writes" : "reads";
  Targets valid;
  for (Target target : world_.targetsOf(pointer)) {
    target.guard = Paths::simplified(state_.path, target.guard);
    const Term applies = both(touches, target.guard);
    if (applies->isZero()) continue;
    if (target.object == Target::kNull) {
      exclude(target.isFromInput ? Event::Kind::NullInput : Event::Kind::Crash, applies,
              verb + " through a null pointer");
      continue;
    }
    if (target.object == Target::kUnknown) {
      trace_.isUnplayable |= guide_ != nullptr && guide_->holds(applies);
      exclude(Event::Kind::Unknown, applies, verb + " through a pointer of unknown origin");
      continue;
    }
    excludeMisuse(target, applies, bytes, writes);
    if (state_.memory.contentOf(world_, target.object) != nullptr) valid.push_back(target);
  }
  if (guide_ != nullptr) {
    llvm::erase_if(valid, [&](const Target& target) { return !guide_->holds(target.guard); });
    for (Target& target : valid) assume(std::exchange(target.guard, truth(true)));
  }
  // With no bytes to touch, other targets may still be open.
  if (valid.size() == 1 && touches->isTrue()) valid[0].guard = truth(true);
  if (valid.empty() && touches->isTrue()) throw Ended{};
  return valid;
}

void Executor::noteExtent(const Target& target, Term bytes) {
  const Object& object = world_[target.object];
  if (!object.isInput) return;
  Trace::Extent& extent = trace_.extents[target.object];
  if (object.size != nullptr) return;
  for (const Term size : {target.offset, bytes})
    if (!size->isConstant()) trace_.sizes.insert(size);
  const APInt first = guide_->valueOf(target.offset);
  const APInt count = guide_->valueOf(bytes);
  if (first.abs().ugt(kLargestObject) || count.ugt(kLargestObject)) {
    trace_.isUnplayable = true;
    throw Ended{};
  }
  extent.first = std::min(extent.first, first.getSExtValue());
  extent.end = std::max(extent.end, (first + count).getSExtValue());
}

Term Executor::load(Term pointer, unsigned bits) {
  if (bits == 0) stop(Event::Kind::Unknown, "loads a kind of value that has no model");
  const unsigned bytes = llvm::divideCeil(bits, 8);
  Term value = nullptr;
  for (const Target& target : access(pointer, word(bytes), /*writes=*/false)) {
    const Term here = state_.memory.contentOf(world_, target.object)->read(target.offset, bytes);
    value = value == nullptr ? here : choose(target.guard, here, value);
  }
  // This tells the inputs which of them are used, whether or not a branch depends on them.
  if (guide_ != nullptr) guide_->settle(value);
  return extract(value, 0, bits);
}

void Executor::store(Term pointer, Term value) {
  value = resize(value, llvm::alignTo(value->bits, 8), false);
  for (const Target& target : access(pointer, word(bytesOf(value)), /*writes=*/true)) {
    noteWrite(target.object, target.offset, word(bytesOf(value)));
    Content& content = state_.memory.change(world_, target.object);
    content.write(target.offset,
                  target.guard->isTrue()
                      ? value
                      : choose(target.guard, value, content.read(target.offset, bytesOf(value))));
  }
}

void Executor::overwrite(Term to, Term bytes, const ContentPtr& source, Term sourceOffset) {
  for (const Target& target : access(to, bytes, /*writes=*/true)) {
    noteWrite(target.object, target.offset, bytes);
    state_.memory.change(world_, target.object)
        .copy(target.offset, choose(target.guard, bytes, word(0)), source, sourceOffset);
  }
}

void Executor::copy(Term to, Term from, Term bytes) {
  ContentPtr source;
  Term offset = nullptr;
  for (const Target& target : access(from, bytes, /*writes=*/false)) {
    const ContentPtr content = state_.memory.contentOf(world_, target.object);
    if (source == nullptr) {
      std::tie(source, offset) = std::pair(content, target.offset);
      continue;
    }
    auto mixed = std::make_shared<Content>(*source);
    mixed->copy(offset, choose(target.guard, bytes, word(0)), content, target.offset);
    source = mixed;
  }
  if (source != nullptr) overwrite(to, bytes, source, offset);
}

void Executor::fill(Term to, Term byte, Term bytes) {
  overwrite(to, bytes, std::make_shared<Content>(Content::filled(extract(byte, 0, 8))), word(0));
}

Term Executor::allocate(Object::Kind kind, Term bytes, bool isZeroed) {
  if (!bytes->isConstant() || kind == Object::Kind::Heap) {
    // Allocations that are too large do fail, and do so in a replay.
    const Term isHuge = negation(below(bytes, word(kLargestObject)));
    if (guide_ != nullptr) trace_.sizes.insert(bytes);
    trace_.isUnplayable |= guide_ != nullptr && guide_->holds(isHuge);
    exclude(Event::Kind::Unknown, isHuge, "allocates 16 MB or more, which may fail");
    if (kind == Object::Kind::Heap) world_.assumptions.insert("small allocations succeed");
  }
  const ObjectId id = world_.add({.kind = kind, .size = bytes, .origin = state_.top().next});
  state_.memory.set(id, std::make_shared<Content>(isZeroed ? Content::filled(constant(8, 0))
                                                           : Content::original(id, 1)));
  if (kind == Object::Kind::Local) state_.changeTop().locals.push_back(id);
  return World::addressOf(id);
}

/// Gives the blocks that `pointer` may be.
Targets Executor::release(Term pointer) {
  const bool isInInduction = llvm::any_of(state_.frames, [](const auto& frame) {
    return llvm::any_of(frame->laps, [](const Lap& lap) { return lap.firstOwn != 0; });
  });
  if (isInInduction) stop(Event::Kind::Unknown, "frees memory in a loop");
  Targets blocks;
  for (const Target& target : world_.targetsOf(pointer)) {
    if (target.object == Target::kNull) continue;
    if (target.object == Target::kUnknown) {
      trace_.isUnplayable |= guide_ != nullptr && guide_->holds(target.guard);
      exclude(Event::Kind::Unknown, target.guard, "frees a pointer of unknown origin");
      continue;
    }
    const Object::Kind kind = world_[target.object].kind;
    const bool isBlock = kind == Object::Kind::Heap || kind == Object::Kind::Pointee;
    const Term isWhole = both(truth(isBlock), isZero(target.offset));
    if (guide_ != nullptr && kind == Object::Kind::Pointee && guide_->holds(target.guard))
      trace_.extents[target.object].isFreed = true;
    exclude(Event::Kind::Undefined, both(target.guard, negation(isWhole)),
            "frees what malloc did not give");
    exclude(Event::Kind::Undefined,
            both(target.guard, negation(state_.memory.isAlive(world_, target.object))),
            "frees a block twice");
    if (state_.memory.contentOf(world_, target.object) == nullptr) continue;
    state_.memory.free(world_, target.object, target.guard);
    blocks.push_back(target);
  }
  return blocks;
}

/// The block may stay where it is, so a pointer that is compared with the old one proves nothing.
Term Executor::reallocate(Term pointer, Term bytes) {
  note(Event::Kind::Unknown, negation(isZero(pointer)), "calls realloc, which may move the block");
  exclude(Event::Kind::Unknown, isZero(bytes), "calls realloc for no bytes");
  const Term block = allocate(Object::Kind::Heap, bytes);
  for (const Target& old : release(pointer))
    state_.memory.change(world_, world_.decode(block->value)->first)
        .copy(word(0), choose(old.guard, bytes, word(0)),
              state_.memory.contentOf(world_, old.object), word(0));
  return block;
}

Term Executor::atomicOperation(const llvm::Instruction& operation) {
  const Term pointer = valueOf(operation.getOperand(0));
  const Term operand = valueOf(operation.getOperand(1));
  const Term old = load(pointer, operand->bits);
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&operation);
  if (update == nullptr) {
    const Term matches = equal(old, operand);
    store(pointer, choose(matches, valueOf(operation.getOperand(2)), old));
    return concat(resize(matches, world_.bitsOf(operation.getType()) - old->bits, false), old);
  }
  switch (update->getOperation()) {
  case llvm::AtomicRMWInst::Xchg: store(pointer, operand); break;
  case llvm::AtomicRMWInst::Add: store(pointer, apply(Kind::Add, old, operand)); break;
  case llvm::AtomicRMWInst::Sub: store(pointer, minus(old, operand)); break;
  case llvm::AtomicRMWInst::And: store(pointer, both(old, operand)); break;
  case llvm::AtomicRMWInst::Or: store(pointer, either(old, operand)); break;
  default: stop(Event::Kind::Unknown, "uses an atomic operation that has no model");
  }
  return old;
}

} // namespace tacit::symbolic
