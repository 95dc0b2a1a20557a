#include "refine/symbolic/world.h"

#include "instrument/bitcode_copy.h"
#include "instrument/source_names.h"

namespace tacit::symbolic {
namespace {

constexpr unsigned kRangeBits = 40;
/// The ranges start high up, where no number is likely to be mistaken for an address.
constexpr std::uint64_t kFirstRange = 0x400000;
constexpr std::uint64_t kNullPage = 4096;
constexpr std::size_t kMostAliases = 5;
/// How many elements an input array of pointers can have when its index is not constant.
constexpr std::int64_t kIndexedPointers = 6;

constexpr const char* kTargetLayout =
    "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";

/// Adds targets that hold under `guard`, and joins those with one object.
void addTargets(Targets& into, const Targets& from, Term guard) {
  for (Target target : from) {
    target.guard = both(guard, target.guard);
    if (target.guard->isZero()) continue;
    auto* same = llvm::find_if(into, [&](const Target& each) {
      return each.object == target.object && each.isFromInput == target.isFromInput;
    });
    if (same == into.end()) {
      into.push_back(target);
      continue;
    }
    same->offset = choose(target.guard, target.offset, same->offset);
    same->guard = either(same->guard, target.guard);
  }
}

Targets only(ObjectId object, std::int64_t offset = 0) {
  return {{truth(true), object, word(offset)}};
}

} // namespace

World::World(Program& program, Options options)
    : program_(program), options_(options), layout_(kTargetLayout), objects_(1) {}

ObjectId World::add(const Object& object) {
  objects_.push_back(object);
  return objects_.size() - 1;
}

ObjectId World::addFixed(const ContentPtr& content) {
  const ObjectId id = add({.kind = Object::Kind::Parameter});
  contents_[id] = content;
  return id;
}

ObjectId World::idOf(const llvm::GlobalValue& global) {
  const llvm::GlobalValue& bound = program_.resolve(global);
  if (const ObjectId known = globals_.lookup(&bound)) return known;
  Object object{.kind = Object::Kind::Function, .size = word(0), .origin = &bound};
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&bound)) {
    object.kind = Object::Kind::Global;
    object.isReadOnly = variable->isConstant();
    const std::uint64_t size =
        variable->getValueType()->isSized()
            ? layout_.getTypeAllocSize(variable->getValueType()).getFixedValue()
            : 0;
    object.size = word(static_cast<std::int64_t>(size));
    if (const llvm::DIGlobalVariable* declaration = instrument::declarationOf(bound))
      object.type = declaration->getType();
    object.isInput = options_.hasSymbolicGlobals && !variable->isDeclaration() &&
                     instrument::canVary(*variable) && !program_.isModel(bound);
  }
  return globals_[&bound] = add(object);
}

ContentPtr World::firstContent(ObjectId id) {
  if (const auto known = contents_.find(id); known != contents_.end()) return known->second;
  const Object& object = objects_[id];
  Content content = Content::original(id, granuleOf(object.type));
  const auto* variable = llvm::dyn_cast_or_null<llvm::GlobalVariable>(object.origin);
  const bool isFixed =
      variable != nullptr && !object.isInput && (object.isReadOnly || !program_.isModel(*variable));
  if (variable != nullptr && variable->hasInitializer() && !variable->hasWeakAnyLinkage()) {
    if (isFixed) content = Content::filled(constant(8, 0));
    writeConstant(content, 0, *variable->getInitializer(), /*onlyFunctions=*/!isFixed);
  }
  return contents_[id] = std::make_shared<Content>(std::move(content));
}

Term World::addressOf(ObjectId id) {
  return word(
      static_cast<std::int64_t>(((kFirstRange + id) << kRangeBits) + (1ULL << (kRangeBits - 1))));
}

std::optional<std::pair<ObjectId, std::int64_t>> World::decode(const APInt& address) const {
  const std::uint64_t id = (address.getZExtValue() >> kRangeBits) - kFirstRange;
  if (id == 0 || id >= objects_.size()) return std::nullopt;
  return std::pair<ObjectId, std::int64_t>(id, (address - addressOf(id)->value).getSExtValue());
}

void World::restrict(ObjectId parameter, bool isNeverNull, bool isUnique) {
  if (isNeverNull) neverNull_.insert(parameter);
  if (isUnique) unique_.insert(parameter);
}

Term World::firstWord(ObjectId id, Term offset) const {
  return initial(id, granuleOf(objects_[id].type), offset, 8);
}

const World::Pointer* World::typedPointerAt(ObjectId id, std::int64_t offset) {
  if (const auto known = pointers_.find({id, offset}); known != pointers_.end())
    return &known->second;
  const auto leaf = objects_[id].isInput ? leafAt(objects_[id].type, offset) : std::nullopt;
  if (!leaf || leaf->offset != offset || !isPointerType(leaf->type) ||
      isFunctionPointer(leaf->type) || leaf->library != nullptr)
    return nullptr;
  return &addPointer(id, offset, leaf->type);
}

const World::Pointer& World::addPointer(ObjectId id, std::int64_t offset, const DIType* type) {
  const Term value = firstWord(id, word(offset));
  const DIType* pointee = instrument::pointeeOf(type);
  const ObjectId own =
      add({.kind = Object::Kind::Pointee, .type = pointee, .isInput = true, .holder = id});
  Pointer pointer{.targets = {{equal(value, addressOf(own)), own, word(0)}},
                  .usual = addressOf(own)};
  if (!unique_.contains(id)) addAliases(pointer, value, own);
  if (!instrument::isReference(type) && !neverNull_.contains(id)) {
    pointer.targets.push_back({isZero(value), Target::kNull, word(0), /*isFromInput=*/true});
    // A linked structure has to end somewhere.
    for (ObjectId up = objects_[id].holder; up != 0; up = objects_[up].holder)
      if (instrument::bare(objects_[up].type) == instrument::bare(pointee)) pointer.usual = word(0);
  }
  Term isKnown = truth(false);
  for (const Target& target : pointer.targets) isKnown = either(isKnown, target.guard);
  if (type == nullptr) {
    pointer.targets.push_back({negation(isKnown), Target::kUnknown, word(0)});
  } else {
    pointer.constraint = isKnown;
    if (pointer.targets.size() == 1) pointer.targets[0].guard = truth(true);
    if (pointer.targets.size() == 2) pointer.targets[0].guard = negation(pointer.targets[1].guard);
  }
  return pointers_[{id, offset}] = pointer;
}

/// Two pointers to records are equal or apart. Two into arrays of scalars may be at any distance.
void World::addAliases(Pointer& pointer, Term value, ObjectId own) {
  const DIType* type = objects_[own].type;
  const std::string name = instrument::asRecord(type) != nullptr
                               ? instrument::recordName(type)
                               : instrument::declarationOf(instrument::bare(type), "", false);
  std::vector<ObjectId>& earlier = namesakes_[name];
  const std::size_t allowed = options_.allowsAliases ? kMostAliases : 0;
  leavesOutAliases_ |= earlier.size() > allowed;
  for (const ObjectId other : llvm::ArrayRef(earlier).take_front(allowed)) {
    const Term distance = minus(value, addressOf(other));
    const bool isRow = instrument::asRecord(type) == nullptr && !isPointerType(type);
    const Term offset = isRow ? both(resize(extract(distance, 0, 36), 64, true),
                                     word(-std::int64_t{granuleOf(type)}))
                              : word(0);
    pointer.targets.push_back({equal(distance, offset), other, offset});
  }
  earlier.push_back(own);
}

Term World::constraintOn(Term initial) {
  const Object& object = objects_[initial->detail];
  const Term offset = initial->operands[0];
  if (!object.isInput || (initial->bits != 8 && initial->bits != 64)) return nullptr;
  if (initial->bits == 64) {
    const Pointer* pointer =
        offset->isConstant() ? typedPointerAt(initial->detail, offset->number()) : nullptr;
    return pointer != nullptr ? pointer->constraint : nullptr;
  }
  const DIType* type = object.type;
  while (const llvm::DICompositeType* array = instrument::asArray(type))
    type = array->getBaseType();
  if (const auto leaf = offset->isConstant() ? leafAt(type, offset->number()) : std::nullopt)
    type = leaf->type;
  return isBoolType(type) ? below(initial, constant(8, 2)) : nullptr;
}

APInt World::usualValue(ObjectId object, std::int64_t offset, unsigned bytes) {
  const Pointer* pointer = bytes == 8 ? typedPointerAt(object, offset) : nullptr;
  return pointer != nullptr ? pointer->usual->value : APInt(8 * bytes, 0);
}

Targets World::targetsOfInput(Term pointer) {
  const ObjectId id = pointer->detail;
  const Term offset = pointer->operands[0];
  if (!objects_[id].isInput) return only(Target::kUnknown);
  if (offset->isConstant()) {
    if (const Pointer* known = typedPointerAt(id, offset->number())) return known->targets;
    const auto leaf = leafAt(objects_[id].type, offset->number());
    if (leaf && (isFunctionPointer(leaf->type) || leaf->library != nullptr))
      return only(Target::kUnknown);
    return addPointer(id, offset->number(), nullptr).targets;
  }
  Targets targets;
  Term isElsewhere = truth(true);
  const auto reach =
      kIndexedPointers *
      std::max<std::int64_t>(8, static_cast<std::int64_t>(instrument::sizeOf(objects_[id].type)));
  for (std::int64_t at = 0, found = 0; at < reach && found < kIndexedPointers; at += 8) {
    if (typedPointerAt(id, at) == nullptr) continue;
    ++found;
    addTargets(targets, targetsOf(firstWord(id, word(at))), equal(offset, word(at)));
    isElsewhere = both(isElsewhere, negation(equal(offset, word(at))));
  }
  addTargets(targets, only(Target::kUnknown), isElsewhere);
  return targets;
}

Targets World::findTargets(Term pointer) {
  const auto [first, second, third] = pointer->operands;
  Targets targets;
  switch (pointer->kind) {
  case Kind::Constant:
    if (const auto place = decode(pointer->value)) return only(place->first, place->second);
    return only(pointer->value.ult(kNullPage) ? Target::kNull : Target::kUnknown);
  case Kind::Initial: return targetsOfInput(pointer);
  case Kind::Choice:
    addTargets(targets, targetsOf(second), first);
    addTargets(targets, targetsOf(third), negation(first));
    if (targets.size() == 1) targets[0].guard = truth(true);
    return targets;
  case Kind::Advance:
    targets = targetsOf(first);
    for (Target& target : targets) target.offset = apply(Kind::Add, target.offset, second);
    return targets;
  default: return only(Target::kUnknown);
  }
}

Term World::inOneObject(Term a, Term b) {
  Term isSame = truth(false);
  for (const Target& first : targetsOf(a))
    for (const Target& second : targetsOf(b))
      if (first.object == second.object && first.object != Target::kUnknown)
        isSame = either(isSame, both(first.guard, second.guard));
  return isSame;
}

Targets World::targetsOf(Term pointer) {
  if (const auto known = targets_.find(pointer); known != targets_.end()) return known->second;
  const Targets targets = findTargets(pointer);
  return targets_[pointer] = targets;
}

} // namespace tacit::symbolic
