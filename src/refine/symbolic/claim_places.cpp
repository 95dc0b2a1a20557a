// The part of `ClaimReader` that finds and reads the program's variables and memory.
#include "instrument/library.h"
#include "model/syntax.h"
#include "refine/symbolic/claim_reader.h"

namespace tacit::symbolic {
namespace {

using instrument::sizeOf;
using model::Op;

/// How many characters of a string are looked at. What lies beyond may be anything.
constexpr unsigned kStringReach = 20;

bool startsAtResult(const Expr& place) {
  return place.operands().empty() ? place == model::returned() : startsAtResult(place[0]);
}

bool isVisibleAt(const Variable& variable, const Region& loop) {
  const llvm::DIScope* scope = loop.location == nullptr ? nullptr : loop.location->getScope();
  while (scope != nullptr && scope != variable.declaration->getScope()) scope = scope->getScope();
  return scope != nullptr && variable.declaration->getLine() <= loop.line() &&
         !llvm::is_contained(loop.blocks, variable.declaredIn);
}

Term sizeWord(std::uint64_t size) { return word(static_cast<std::int64_t>(size)); }

} // namespace

ClaimReader::Value ClaimReader::leafValue(const Expr& leaf) {
  for (const auto& [variable, value] : llvm::reverse(bound_))
    if (variable == leaf) return {.term = value};
  if (leaf.is(Op::Internal)) return internalValue(leaf);
  if (leaf.isCall("strlen") || leaf.isCall("strcmp")) return stringFunction(leaf);
  if (leaf.isCall("len")) {
    const Value row = pointerOf(leaf[0]);
    if (row.extent == nullptr) throw Unreadable{"it needs the length of " + model::print(leaf[0])};
    return {.term = resize(row.extent, 65, false), .isPresent = row.isPresent};
  }
  if (leaf.is(Op::AddressOf)) {
    const Place place = locate(leaf[0]);
    if (place.content) throw Unreadable{"it takes the address of the result"};
    // `&p->x` has a value for a null `p`, and so does an element's address beyond the end.
    return {Value::Form::Pointer,
            apply(Kind::Advance, place.address, sizeWord(place.bitOffset / 8)), truth(true),
            place.type, sizeOf(place.type)};
  }
  if (leaf.is(Op::Name) && variableNamed(leaf.text()) == nullptr &&
      routine_.names().global(leaf.text(), routine_.original()) == nullptr)
    if (const auto value = routine_.names().enumerator(leaf.text()))
      return valueOf(model::integer(*value));
  return read(locate(leaf));
}

ClaimReader::Value ClaimReader::internalValue(const Expr& name) {
  const bool isAtEnd =
      seen_.moment == Observation::Moment::Exit || seen_.moment == Observation::Moment::Repeat;
  for (const auto& [internal, captured] : llvm::zip(routine_.internals(), seen_.frame->internals)) {
    if (!isAtEnd || internal.region != seen_.loop || internal.column.meaning != name) continue;
    const model::Type& type = internal.column.type;
    Term raw = captured.value != nullptr ? captured.value : constant(type.bits, 0);
    if (raw->bits < internal.shift + type.bits && raw->bits != 1) break;
    if (raw->bits == 1) raw = resize(raw, type.bits, false);
    return scalar({.term = raw, .isPresent = captured.isPresent}, type, internal.shift);
  }
  throw Unreadable{"it needs " + model::print(name) + ", a value from inside the call"};
}

ClaimReader::Value ClaimReader::stringFunction(const Expr& call) {
  const auto character = [&](const Expr& text, unsigned index) -> Value {
    if (text.is(Op::String))
      return {.term = constant(8, index < text.text().size() ? text.text()[index] : 0)};
    return bytesAt(locateElement(text, {.term = constant(32, index)}, /*isSubscript=*/true), 0, 1);
  };
  const bool isLength = call.isCall("strlen");
  const Term beyond = isLength ? plus(resize(unknown(40), 64, false), kStringReach)
                               : choose(unknown(1), constant(2, -1), resize(unknown(1), 2, false));
  Value result{.term = beyond};
  for (unsigned index = kStringReach; index-- > 0;) {
    const Value first = character(call[0], index);
    const Value second = isLength ? first : character(call[1], index);
    const Term goesOn = both(negation(isZero(first.term)), equal(first.term, second.term));
    const Term order = choose(below(first.term, second.term), constant(2, -1),
                              resize(below(second.term, first.term), 2, false));
    result = {.term = choose(goesOn, result.term, isLength ? word(index) : order),
              .isPresent = both(both(first.isPresent, second.isPresent),
                                either(negation(goesOn), result.isPresent))};
  }
  return result;
}

ClaimReader::Value ClaimReader::pointerOf(const Expr& expr) {
  const Value pointer = valueOf(expr);
  if (pointer.form != Value::Form::Pointer)
    throw Unreadable{model::print(expr) + " is no pointer, array or container"};
  return pointer;
}

ClaimReader::Place ClaimReader::locate(const Expr& place) {
  switch (place.op()) {
  case Op::Name: return locateName(place);
  case Op::Member: return memberOf(locate(place[0]), place.text());
  case Op::Deref: return locateElement(place[0], {.term = constant(2, 0)}, /*isSubscript=*/false);
  case Op::Index: {
    const Expr& object = place[0].isCall("old") ? place[0][0] : place[0];
    for (const auto& [region, point] : routine_.points())
      for (const model::Sequence& sequence : point.sequences)
        if (sequence.kind == model::Sequence::Kind::List && sequence.object == object)
          throw Unreadable{"it walks a linked list"};
    return locateElement(place[0], valueOf(place[1]), /*isSubscript=*/true);
  }
  default: throw Unreadable{model::print(place) + " is no object"};
  }
}

const Variable* ClaimReader::variableNamed(const std::string& name) const {
  const Variable* found = nullptr;
  for (const Variable& variable : routine_.variables()->all()) {
    if (variable.name != name || variable.isHidden()) continue;
    if (seen_.loop == nullptr ? !variable.isParameter()
                              : !variable.isParameter() && !isVisibleAt(variable, *seen_.loop))
      continue;
    if (found != nullptr) throw Unreadable{"two variables here are named " + name};
    found = &variable;
  }
  // In a lambda, `this` means the captured one.
  const bool isClosure = found != nullptr && found->isThis() &&
                         instrument::isClosure(instrument::pointeeOf(found->type));
  return isClosure ? nullptr : found;
}

ClaimReader::Place ClaimReader::locateName(const Expr& name) {
  if (name == model::returned()) return throughReference(locateResult());
  Place place{.time = time_, .otherTime = time_};
  if (const Variable* variable = variableNamed(name.text())) {
    place.address = seen_.frame->registers[routine_.slotOf(variable->storage)];
    place.type = variable->type;
    if (place.address == nullptr) throw Unreadable{model::print(name) + " does not exist yet"};
    if (seen_.loop == nullptr) place.time = place.otherTime = seen_.times.size() - 1;
    return throughReference(place);
  }
  for (const Variable* self : routine_.variables()->parameters())
    if (self->isThis() && instrument::isClosure(instrument::pointeeOf(self->type)))
      throw Unreadable{"it names what a lambda may have captured"};
  const llvm::GlobalVariable* global = routine_.names().global(name.text(), routine_.original());
  if (global == nullptr) throw Unreadable{"nothing here is named '" + model::print(name) + "'"};
  const ObjectId id = world_.idOf(*global);
  place.address = World::addressOf(id);
  place.type = world_[id].type != nullptr ? world_[id].type : routine_.names().typeOf(*global);
  return throughReference(place);
}

ClaimReader::Place ClaimReader::locateResult() {
  Place place{.type = instrument::resultTypeOf(routine_.body())};
  if (seen_.moment != Observation::Moment::Exit) throw Unreadable{"there is no result here"};
  for (const llvm::Argument& argument : routine_.body().args())
    if (argument.hasStructRetAttr()) place.address = seen_.frame->registers[argument.getArgNo()];
  if (place.address != nullptr) return place;
  // In registers, a record has the layout that it has in memory, unless it starts with a gap.
  if (seen_.result == nullptr || bytesOf(seen_.result) + 8 <= sizeOf(place.type))
    throw Unreadable{"the result cannot be read"};
  auto content = std::make_shared<Content>(Content::filled(constant(8, 0)));
  content->write(word(0), resize(seen_.result, llvm::alignTo(seen_.result->bits, 8), false));
  place.content = content;
  return place;
}

ClaimReader::Place ClaimReader::throughReference(const Place& place) {
  if (!instrument::isReference(place.type)) return place;
  const Value pointer = bytesAt(place, 0, 8);
  const std::size_t time = place.content ? 0 : time_;
  return {.address = pointer.term,
          .isPresent = pointer.isPresent,
          .type = instrument::pointeeOf(place.type),
          .time = time,
          .otherTime = time};
}

ClaimReader::Place ClaimReader::locateElement(const Expr& pointer, const Value& index,
                                              bool isSubscript) {
  const Value first = pointerOf(pointer);
  if (index.form != Value::Form::Integer) throw Unreadable{"an index is no integer"};
  Place place{.address = pointerOperation(Op::Add, first, index).term,
              .isPresent = both(both(first.isPresent, index.isPresent), truthOf(first)),
              .type = first.pointee,
              .time = startsAtResult(pointer) ? 0 : time_};
  place.otherTime = place.time;
  if (first.extent != nullptr) {
    const unsigned bits = std::max(65U, index.term->bits);
    place.isPresent = both(
        place.isPresent, below(resize(index.term, bits, true), resize(first.extent, bits, false)));
  }
  // `old(a)[k]` is an earlier element in a quantifier. Elsewhere it may also be a present one.
  if (isSubscript && pointer.isCall("old")) {
    place.otherTime = std::min(time_ + 1, seen_.times.size() - 1);
    if (!bound_.empty() && seen_.loop == nullptr) place.time = place.otherTime;
  }
  // An array in a record that is passed by value was copied on entry.
  if (first.extent != nullptr && first.term->isConstant() && seen_.loop == nullptr)
    for (const Variable* parameter : routine_.variables()->parameters()) {
      const Term storage = seen_.frame->registers[routine_.slotOf(parameter->storage)];
      if (world_.inOneObject(storage, first.term)->isTrue())
        place.time = place.otherTime = seen_.times.size() - 1;
    }
  return place;
}

ClaimReader::Place ClaimReader::memberOf(Place object, const std::string& name) {
  const auto found = instrument::findMember(object.type, name);
  if (!found) throw Unreadable{"there is no field '" + model::print(model::name(name)) + "' here"};
  object.type = found->member->getBaseType();
  object.bitOffset += found->bitOffset;
  object.bitField = found->member->isBitField() ? found->member : nullptr;
  return throughReference(object);
}

ClaimReader::Value ClaimReader::scalar(Value raw, const model::Type& type, unsigned shift) {
  raw.term = extract(raw.term, shift, type.bits);
  if (type.isPointer())
    return {Value::Form::Pointer, raw.term, raw.isPresent, nullptr, type.pointeeSize};
  if (type.isFloat())
    return {Value::Form::Real, convert(Kind::FResize, raw.term, 64), raw.isPresent};
  if (!type.isSigned) raw.term = resize(raw.term, type.bits + 1, false);
  return raw;
}

ClaimReader::Value ClaimReader::read(const Place& place) {
  const auto pointerTo = [](Value pointer, const DIType* pointee) {
    return Value{Value::Form::Pointer, pointer.term, pointer.isPresent, pointee,
                 instrument::bare(pointee) == nullptr ? 1 : sizeOf(pointee)};
  };
  if (const llvm::DICompositeType* array = instrument::asArray(place.type)) {
    Term address = place.address;
    if (place.content) address = World::addressOf(world_.addFixed(place.content));
    Value first = pointerTo({.term = apply(Kind::Advance, address, sizeWord(place.bitOffset / 8)),
                             .isPresent = place.isPresent},
                            instrument::elementOf(*array));
    // An array of one element may be the old way to write a flexible member.
    const std::uint64_t count = sizeOf(array) / std::max<std::uint64_t>(first.stride, 1);
    first.extent = count > 1 ? sizeWord(count) : nullptr;
    return first;
  }
  if (instrument::containerOf(place.type)) return readContainer(place);
  if (const auto pointee = instrument::smartPointeeOf(place.type))
    return pointerTo(bytesAt(place, 0, 8), *pointee);
  const auto type = place.bitField != nullptr ? instrument::scalarOfMember(*place.bitField)
                                              : instrument::scalarOf(place.type);
  if (!type) throw Unreadable{"it uses a value that is no number or pointer"};
  if (type->isPointer()) return pointerTo(bytesAt(place, 0, 8), instrument::pointeeOf(place.type));
  const unsigned shift = place.bitOffset % 8;
  return scalar(bytesAt(place, 0, llvm::divideCeil(shift + type->bits, 8)), *type, shift);
}

ClaimReader::Value ClaimReader::readContainer(const Place& place) {
  const instrument::Container container = *instrument::containerOf(place.type);
  if (place.content || (!container.data && !container.extent))
    throw Unreadable{"it reads a container whose elements do not lie in a row"};
  Value first{.term = apply(Kind::Advance, place.address, sizeWord(place.bitOffset / 8)),
              .isPresent = place.isPresent};
  if (container.data) first = bytesAt(place, *container.data, 8);
  first = {Value::Form::Pointer, first.term, first.isPresent, container.element,
           sizeOf(container.element)};
  first.extent =
      container.extent ? sizeWord(*container.extent) : bytesAt(place, container.end, 8).term;
  if (container.begin)
    first.extent = apply(Kind::SDiv, minus(first.extent, bytesAt(place, *container.begin, 8).term),
                         sizeWord(std::max<std::uint64_t>(first.stride, 1)));
  return first;
}

/// Only null and freed memory are taken to be absent. Any other stray read may give any value.
ClaimReader::Value ClaimReader::bytesAt(const Place& place, std::uint64_t offset, unsigned bytes) {
  const Term distance = sizeWord(offset + (place.bitOffset / 8));
  if (place.content) return {.term = place.content->read(distance, bytes)};
  const auto readAt = [&](const Memory& memory) {
    Value value;
    for (const Target& target : world_.targetsOf(apply(Kind::Advance, place.address, distance))) {
      if (target.object == Target::kNull) {
        value.isPresent = both(value.isPresent, negation(target.guard));
        continue;
      }
      const ContentPtr content =
          target.object == Target::kUnknown ? nullptr : memory.contentOf(world_, target.object);
      Term here = content ? content->read(target.offset, bytes) : unknown(8 * bytes);
      if (content) {
        value.isPresent = both(
            value.isPresent, either(negation(target.guard), memory.isAlive(world_, target.object)));
        if (const Term size = world_[target.object].size)
          here = choose(fitsIn(size, target.offset, word(bytes)), here, unknown(8 * bytes));
      }
      value.term = value.term == nullptr ? here : choose(target.guard, here, value.term);
    }
    if (value.term == nullptr) value.term = constant(8 * bytes, 0);
    value.isPresent = both(value.isPresent, place.isPresent);
    return value;
  };
  const Value value = readAt(*seen_.times[place.time]);
  if (place.otherTime == place.time) return value;
  return chosen(unknown(1), value, readAt(*seen_.times[place.otherTime]));
}

} // namespace tacit::symbolic
