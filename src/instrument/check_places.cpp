// The part of `Lowering` that finds and reads the program's variables and memory.
#include "instrument/check_lowering.h"

#include "model/syntax.h"

namespace tacit::instrument {
namespace {

/// The fields of a larger object are probed in stretches of this many bytes.
constexpr std::uint64_t kProbedStretch = 2048;
/// The address space of `%fs`.
constexpr unsigned kThreadSegment = 257;

Quantity variableAt(Value* storage, const DIType* type) {
  return {.value = storage, .pointee = type, .isSafe = true};
}

/// `raw` holds the scalar from bit `shift` up.
Quantity scalarQuantity(CheckCode& code, Value* raw, const model::Type& type, unsigned shift) {
  if (type.isFloat()) return {code.CreateFPCast(raw, code.getDoubleTy())};
  if (shift != 0) raw = code.CreateLShr(raw, shift);
  return integerQuantity(code, code.CreateTrunc(raw, code.getIntNTy(type.bits)), type.isSigned);
}

} // namespace

const Variable* Lowering::parameterNamed(const Expr& name) const {
  if (!name.is(Op::Name) || localNamed(name) != nullptr) return nullptr;
  for (const Variable* parameter : target_.variables.parameters())
    if (!parameter->isHidden() && parameter->name == name.text())
      // In a lambda, `this` means the captured one.
      return parameter->isThis() && isClosure(pointeeOf(parameter->type)) ? nullptr : parameter;
  return nullptr;
}

/// At a loop, a parameter is a variable like any other, unless it cannot change.
const Variable* Lowering::localNamed(const Expr& name) const {
  if (target_.loop == nullptr || !name.is(Op::Name)) return nullptr;
  const auto found = target_.loop->variables.find(name.text());
  if (found == target_.loop->variables.end()) return nullptr;
  const Variable& variable = *found->second;
  const bool isFixed = variable.isThis() || (variable.isParameter() && isReference(variable.type));
  return isFixed ? nullptr : &variable;
}

bool Lowering::isByValue(const Expr& place) const {
  if (place.is(Op::Member) || place.isCall("len")) return isByValue(place[0]);
  const Variable* parameter = parameterNamed(place);
  return parameter != nullptr && !isReference(parameter->type);
}

Quantity Lowering::parameterValue(const Variable& parameter) {
  const auto [known, isNew] = parameters_.try_emplace(&parameter);
  if (!isNew) return known->second;
  CheckCode& entry = target_.entry;
  const llvm::IRBuilderBase::InsertPointGuard position(entry);
  entry.SetInsertPoint(entry.head());
  Value* raw = parameter.load(entry);
  if (!raw->getType()->isPointerTy())
    return known->second = scalarQuantity(entry, raw, parameter.scalar.value_or(model::Type{}), 0);
  roots_.insert(raw);
  return known->second = {.value = raw, .pointee = pointeeOf(parameter.type)};
}

/// For a loop's `old(n)`, which looks back to the entry of its function.
Quantity Lowering::argumentOfCall(const Expr& name, bool isShown) {
  const Variable* parameter = localNamed(name);
  Value* given = parameter != nullptr && parameter->isParameter() && parameter->scalar
                     ? parameter->entryValue()
                     : nullptr;
  if (given == nullptr)
    throw LeftOut("it needs " + model::print(name) + " as it was before the loop");
  const Quantity value =
      given->getType()->isPointerTy()
          ? Quantity{.value = given, .pointee = pointeeOf(parameter->type)}
          : scalarQuantity(code(), given, parameter->scalar.value_or(model::Type{}), 0);
  const Expr label = isAtExit() ? model::old(model::old(name)) : model::old(name);
  if (isShown && !context_.isAhead) witnesses_.show(code(), model::print(label), value);
  return value;
}

Quantity Lowering::readLeaf(const Expr& leaf) {
  if (leaf.isCall("strlen") || leaf.isCall("strcmp")) return stringFunction(leaf);
  if (leaf.isCall("len")) {
    Value* extent = pointerOf(leaf[0]).extent;
    if (extent == nullptr)
      throw LeftOut("the length of " + model::print(leaf[0]) + " is not known");
    return integerQuantity(code(), extent, false);
  }
  if (leaf.is(Op::AddressOf)) {
    const Location object = locate(leaf[0]);
    return {.value =
                code().offset(object.base.value, static_cast<std::int64_t>(object.bitOffset / 8)),
            .pointee = object.type};
  }
  if (leaf.is(Op::Name) && parameterNamed(leaf) == nullptr && localNamed(leaf) == nullptr &&
      target_.names.global(leaf.text(), target_.function) == nullptr)
    if (const auto value = target_.names.enumerator(leaf.text()))
      return constantQuantity(code(), *value);
  return read(locate(leaf));
}

Quantity Lowering::stringFunction(const Expr& call) {
  llvm::SmallVector<Value*, 3> arguments;
  for (const Expr& operand : call.operands()) {
    if (operand.is(Op::String)) {
      arguments.push_back(code().CreateGlobalString(operand.text()));
      continue;
    }
    const Quantity text = pointerOf(operand);
    if (operand.isCall("old") && isAtExit())
      throw LeftOut("it needs the elements of an array as they were");
    if (text.extent != nullptr && !isa<ConstantInt>(text.extent))
      throw LeftOut(model::print(operand) + " need not end in a zero");
    requireUnwritten({});
    dependOn(text, 0);
    arguments.push_back(text.value);
  }
  arguments.push_back(code().getInt32(reach_));
  const bool isLength = call.isCall("strlen");
  auto* result = llvm::cast<llvm::CallInst>(target_.runtime.call(
      code(), isLength ? "string_length" : "string_order", arguments, code().getInt32Ty()));
  result->setOnlyReadsMemory();
  result->addFnAttr(llvm::Attribute::WillReturn);
  code().require(
      code().CreateICmpNE(result, ConstantInt::getSigned(result->getType(), wire::kAbsentString)));
  return isLength ? boundedQuantity(code(), result, 0, reach_)
                  : boundedQuantity(code(), result, -1, 1);
}

Quantity Lowering::pointerOf(const Expr& expr) {
  Quantity pointer = valueOf(expr, /*isShown=*/false);
  if (!pointer.isPointer())
    throw LeftOut(model::print(expr) + " is no pointer, array or container");
  return pointer;
}

Lowering::Location Lowering::targetOf(const Quantity& pointer) {
  return {.base = pointer, .size = sizeOf(pointer.pointee), .type = pointer.pointee};
}

Lowering::Location Lowering::locate(const Expr& place) {
  switch (place.op()) {
  case Op::Name: return locateName(place);
  case Op::Member: return memberOf(locate(place[0]), place.text());
  case Op::Deref: return locateElement(place[0], model::integer(0));
  case Op::Index: {
    const Expr& object = place[0].isCall("old") ? place[0][0] : place[0];
    for (const model::Sequence& sequence : target_.point.sequences)
      if (sequence.kind == model::Sequence::Kind::List && sequence.object == object)
        throw LeftOut("it walks a linked list");
    return locateElement(place[0], place[1]);
  }
  default: throw LeftOut(model::print(place) + " is no object");
  }
}

Lowering::Location Lowering::locateName(const Expr& name) {
  if (name == model::returned()) return locateResult();
  if (const Variable* local = localNamed(name))
    return locateVariable(variableAt(local->storage, local->type));
  if (const Variable* parameter = parameterNamed(name)) {
    if (isReference(parameter->type) && parameter->scalar)
      return targetOf(parameterValue(*parameter));
    if (isAtExit()) throw LeftOut("it needs the elements of an array as they were");
    return targetOf(variableAt(parameter->storage, parameter->type));
  }
  const std::string capture = name.text() == "this" ? "__this" : name.text();
  for (const Variable* self : target_.variables.parameters())
    if (self->isThis() && self->scalar && isClosure(pointeeOf(self->type)) &&
        findMember(pointeeOf(self->type), capture))
      return memberOf(targetOf(parameterValue(*self)), capture);

  llvm::GlobalVariable* global = target_.names.global(name.text(), target_.function);
  if (global == nullptr) throw LeftOut("nothing here is named '" + model::print(name) + "'");
  Quantity storage = variableAt(global, target_.names.typeOf(*global));
  if (global->isThreadLocal()) storage.value = code().CreateThreadLocalAddress(global);
  storage.isSafe = !global->hasExternalWeakLinkage();
  return locateVariable(storage);
}

Lowering::Location Lowering::locateVariable(const Quantity& storage) {
  const Location object = targetOf(storage);
  return isReference(object.type) ? targetOf(readPointer(object, 0, pointeeOf(object.type)))
                                  : object;
}

Lowering::Location Lowering::locateResult() {
  if (!isAtExit() || target_.result == nullptr) throw LeftOut("there is no result to read here");
  Quantity storage = variableAt(target_.result, resultTypeOf(target_.function));
  storage.isFromResult = true;
  return locateVariable(storage);
}

Lowering::Location Lowering::locateElement(const Expr& pointer, const Expr& index) {
  const Quantity first = pointerOf(pointer);
  if (pointer.isCall("old") && isAtExit() && !context_.bound.empty())
    throw LeftOut("it needs the elements of an array as they were");
  const Quantity position = valueOf(index, /*isShown=*/!index.is(Op::Integer));
  if (!position.isInteger()) throw LeftOut(model::print(index) + " is no integer");
  if (first.extent != nullptr) {
    requireInBounds(compare(code(), Op::Ge, position, constantQuantity(code(), 0)));
    requireInBounds(
        compare(code(), Op::Lt, position, integerQuantity(code(), first.extent, false)));
  }
  Quantity element = first;
  if (index != model::integer(0)) {
    // A large index would take a null pointer to memory that exists.
    requireInBounds(code().CreateIsNotNull(first.value));
    element = operate(code(), Op::Add, first, position);
  }
  element.isSafe = first.isSafe && first.extent != nullptr;
  return targetOf(element);
}

Lowering::Location Lowering::memberOf(Location object, const std::string& name) {
  const auto found = findMember(object.type, name);
  if (!found) throw LeftOut("there is no field '" + model::print(model::name(name)) + "' here");
  if (isVolatileOrAtomic(object.type)) throw LeftOut("it reads something volatile or atomic");
  object.type = found->member->getBaseType();
  object.bitOffset += found->bitOffset;
  object.bitField = found->member->isBitField() ? found->member : nullptr;
  return isReference(object.type) ? targetOf(readPointer(object, 0, pointeeOf(object.type)))
                                  : object;
}

Quantity Lowering::read(const Location& location) {
  if (isVolatileOrAtomic(location.type)) throw LeftOut("it reads something volatile or atomic");
  if (const DICompositeType* array = asArray(location.type)) {
    Quantity first = location.base;
    if (!first.isSafe) requireInBounds(code().CreateIsNotNull(first.value));
    first.value = code().offset(first.value, static_cast<std::int64_t>(location.bitOffset / 8));
    first.pointee = elementOf(*array);
    // An array of one element may be the old way to write a flexible member.
    const std::uint64_t count = sizeOf(array) / std::max<std::uint64_t>(sizeOf(first.pointee), 1);
    first.extent = count > 1 ? code().getInt64(count) : nullptr;
    return first;
  }
  if (const auto container = containerOf(location.type)) return readContainer(location, *container);
  if (const auto pointee = smartPointeeOf(location.type)) return readPointer(location, 0, *pointee);
  const auto type =
      location.bitField != nullptr ? scalarOfMember(*location.bitField) : scalarOf(location.type);
  if (!type) throw LeftOut("it uses a value that is no number or pointer");
  if (type->isPointer()) return readPointer(location, 0, pointeeOf(location.type));
  const unsigned shift = location.bitOffset % 8;
  llvm::Type* machine = code().getIntNTy(llvm::alignTo(shift + type->bits, 8));
  if (type->isFloat()) machine = type->bits == 32 ? code().getFloatTy() : code().getDoubleTy();
  return scalarQuantity(code(), load(location, 0, machine), *type, shift);
}

/// Where the elements do not lie in a row, the pointer is null and only the extent is of use.
Quantity Lowering::readContainer(const Location& location, const Container& container) {
  Quantity first{.value = llvm::ConstantPointerNull::get(code().getPtrTy())};
  if (container.data) {
    first = readPointer(location, *container.data, container.element);
  } else if (container.extent) {
    first = location.base;
    first.value = code().offset(first.value, static_cast<std::int64_t>(location.bitOffset / 8));
    first.pointee = container.element;
  }
  first.extent = container.length(
      code(), [&](std::uint64_t offset) { return load(location, offset, code().getInt64Ty()); });
  return first;
}

Quantity Lowering::readPointer(const Location& location, std::uint64_t offset,
                               const DIType* pointee) {
  return {.value = load(location, offset, code().getPtrTy()),
          .pointee = pointee,
          .isFromResult = location.base.isFromResult};
}

Value* Lowering::load(const Location& location, std::uint64_t offset, llvm::Type* type) {
  offset += location.bitOffset / 8;
  const auto scalar = location.bitField == nullptr ? scalarOf(location.type) : std::nullopt;
  requireUnwritten({scalar ? scalarClass(*scalar) : 0, 0});
  Value* base = location.base.value;
  if (!location.base.isSafe) {
    requireReadable(location, offset, target_.function.getDataLayout().getTypeStoreSize(type));
    dependOn(location.base, offset);
    if (context_.isKept && initialised_.insert(base).second) {
      ProbeBuilder head(code().head());
      assumeInitialised(roots_.contains(base) ? head : code(), base);
    }
  }
  Value* address = code().offset(base, static_cast<std::int64_t>(offset));
  return code().CreateFreeze(code().CreateAlignedLoad(type, address, llvm::Align(1)));
}

/// A trial keeps a value whatever it is, since one that may be absent is hard to reason about.
void Lowering::requireInBounds(Value* condition) {
  if (!target_.isTrial || !context_.isKept || isa<llvm::Constant>(condition))
    code().require(condition);
}

void Lowering::requireReadable(const Location& location, std::uint64_t offset,
                               std::uint64_t bytes) {
  const std::uint64_t first = llvm::alignDown(offset, kProbedStretch);
  const std::uint64_t last =
      std::max(offset + bytes, std::min(location.size, first + kProbedStretch)) - 1;
  if (last > INT32_MAX) throw LeftOut("it reads too far into an object");
  if (!target_.isTrial) code().requireReadable(location.base.value, first, last);
}

void Lowering::requireUnwritten(const AliasClass& memory) const {
  if (context_.isLate && target_.effects.mayWrite(memory))
    throw LeftOut("the call may change what its guard reads");
}

void Lowering::dependOn(const Quantity& pointer, std::uint64_t offset) {
  const bool isInCall = isAtExit() || (target_.loop != nullptr && !context_.isAhead);
  if (!isInCall || !target_.callMayFree || pointer.isSafe || pointer.isFromResult) return;
  if (freesAtEntry_ == nullptr) {
    ProbeBuilder head(target_.callEntry.head());
    llvm::Type* counter = head.getPtrTy(kThreadSegment);
    Value* place = target_.function.getParent()->getOrInsertGlobal("__tacit_frees_offset", counter);
    freesAtEntry_ = head.CreateLoad(head.getInt64Ty(), head.CreateLoad(counter, place));
  }
  witnesses_.dependOn(code(), code().offset(pointer.value, static_cast<std::int64_t>(offset)),
                      freesAtEntry_);
}

} // namespace tacit::instrument
