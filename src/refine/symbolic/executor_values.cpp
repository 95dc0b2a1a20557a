// The instructions that compute a value.
#include "refine/symbolic/executor.h"

namespace tacit::symbolic {
namespace {

using llvm::Instruction;

Kind kindOf(unsigned opcode) {
  switch (opcode) {
  case Instruction::Add: return Kind::Add;
  case Instruction::Sub: return Kind::Sub;
  case Instruction::Mul: return Kind::Mul;
  case Instruction::UDiv: return Kind::UDiv;
  case Instruction::SDiv: return Kind::SDiv;
  case Instruction::URem: return Kind::URem;
  case Instruction::SRem: return Kind::SRem;
  case Instruction::Shl: return Kind::Shl;
  case Instruction::LShr: return Kind::LShr;
  case Instruction::AShr: return Kind::AShr;
  case Instruction::And: return Kind::And;
  case Instruction::Or: return Kind::Or;
  case Instruction::FAdd: return Kind::FAdd;
  case Instruction::FSub: return Kind::FSub;
  case Instruction::FMul: return Kind::FMul;
  case Instruction::FDiv: return Kind::FDiv;
  default: return Kind::Xor;
  }
}

/// Whether the executor can compute with it, and not only move it about.
bool isPlain(const llvm::Type* type) {
  return type->isIntegerTy() || type->isPointerTy() || type->isFloatTy() || type->isDoubleTy();
}

bool isDifference(const llvm::User* user) {
  const auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(user);
  return operation != nullptr && operation->getOpcode() == Instruction::Sub &&
         operation->getType()->isIntegerTy(64) &&
         llvm::all_of(operation->operands(), llvm::IsaPred<llvm::PtrToIntInst>);
}

/// Whether both are pointers in the input, to different rows of one type of scalar. No others are
/// tried at a distance from each other, so assuming anything of them would hide inputs.
Term inSeparateRows(World& world, Term a, Term b) {
  const auto rowOf = [&](const Target& target) -> const DIType* {
    if (target.object == Target::kUnknown) return nullptr;
    const Object& object = world[target.object];
    const bool isRow = object.kind == Object::Kind::Pointee && object.size == nullptr &&
                       instrument::scalarOf(object.type) && !isPointerType(object.type);
    return isRow ? instrument::bare(object.type) : nullptr;
  };
  Term separate = truth(false);
  for (const Target& first : world.targetsOf(a)) {
    for (const Target& second : world.targetsOf(b)) {
      const bool areAlike = rowOf(first) != nullptr && rowOf(first) == rowOf(second);
      const bool hasNull = (first.isFromInput && rowOf(second) != nullptr) ||
                           (second.isFromInput && rowOf(first) != nullptr);
      if (first.object != second.object && (areAlike || hasNull))
        separate = either(separate, both(first.guard, second.guard));
    }
  }
  return separate;
}

/// False if one is `restrict`, and so is never tried in the other's object.
bool mayShareRow(World& world, Term a, Term b) {
  return llvm::any_of(world.targetsOf(a), [&](const Target& first) {
    return first.object != Target::kNull && first.object != Target::kUnknown &&
           llvm::any_of(world.targetsOf(b),
                        [&](const Target& second) { return second.object == first.object; });
  });
}

/// A predicate on floats is a set of four outcomes: equal, greater, less and unordered.
Term floatComparison(unsigned predicate, Term a, Term b) {
  if ((predicate & llvm::CmpInst::FCMP_UNO) != 0)
    return negation(floatComparison(predicate ^ llvm::CmpInst::FCMP_TRUE, a, b));
  Term result = truth(false);
  if ((predicate & llvm::CmpInst::FCMP_OLT) != 0) result = apply(Kind::FLess, a, b);
  if ((predicate & llvm::CmpInst::FCMP_OGT) != 0) result = either(result, apply(Kind::FLess, b, a));
  if ((predicate & llvm::CmpInst::FCMP_OEQ) != 0)
    result = either(result, apply(Kind::FEqual, a, b));
  return result;
}

/// The length of `array` if this is `object.array[i]`, and is read or written. Otherwise zero.
std::uint64_t extentOfAccessedMember(const llvm::GetElementPtrInst& element) {
  const auto* array = llvm::dyn_cast<llvm::ArrayType>(element.getSourceElementType());
  const auto* member = llvm::dyn_cast<llvm::GetElementPtrInst>(element.getPointerOperand());
  const bool isAccessed = llvm::any_of(element.users(), [&](const llvm::User* user) {
    return llvm::getLoadStorePointerOperand(user) == &element;
  });
  const bool isInStruct = member != nullptr && member->getSourceElementType()->isStructTy();
  return array != nullptr && isInStruct && isAccessed && element.getNumIndices() == 2
             ? array->getNumElements()
             : 0;
}

} // namespace

Term overflows(Kind kind, Term a, Term b, bool isSigned) {
  const unsigned wide = kind == Kind::Mul ? 2 * a->bits : a->bits + 1;
  const Term exact = apply(kind, resize(a, wide, isSigned), resize(b, wide, isSigned));
  return negation(equal(exact, resize(apply(kind, a, b), wide, isSigned)));
}

Term Executor::valueOf(const llvm::Value* value) {
  const auto* known = llvm::dyn_cast<llvm::Constant>(value);
  const Frame& frame = state_.top();
  const Term term =
      known != nullptr ? world_.valueOf(*known) : frame.registers[frame.routine->slotOf(value)];
  if (term == nullptr) stop(Event::Kind::Unknown, "uses a kind of value that has no model");
  return term;
}

Term Executor::compute(const Instruction& instruction) {
  const auto operand = [&](unsigned index) { return valueOf(instruction.getOperand(index)); };
  if (instruction.isAtomic() || instruction.isVolatile())
    world_.assumptions.insert("no other thread, signal handler or device changes memory");
  switch (instruction.getOpcode()) {
  case Instruction::Alloca: {
    llvm::Type* type = llvm::cast<llvm::AllocaInst>(instruction).getAllocatedType();
    const auto size = static_cast<std::int64_t>(world_.layout().getTypeAllocSize(type));
    return allocate(Object::Kind::Local,
                    apply(Kind::Mul, resize(operand(0), 64, false), word(size)));
  }
  case Instruction::Load: return load(operand(0), world_.bitsOf(instruction.getType()));
  case Instruction::Store: store(operand(1), operand(0)); return nullptr;
  case Instruction::Fence: return nullptr;
  case Instruction::Freeze: return operand(0);
  case Instruction::AtomicRMW:
  case Instruction::AtomicCmpXchg: return atomicOperation(instruction);
  case Instruction::ExtractValue:
  case Instruction::InsertValue: return aggregateOperation(instruction);
  default: break;
  }
  if (!isPlain(instruction.getType()) || instruction.getNumOperands() == 0 ||
      !isPlain(instruction.getOperand(0)->getType()))
    stop(Event::Kind::Unknown, "computes with a vector or a long double");
  if (llvm::isa<llvm::FPMathOperator>(instruction) && instruction.getFastMathFlags().any())
    note(Event::Kind::Unknown, truth(true), "lets the compiler reorder operations on floats");
  if (llvm::isa<llvm::SelectInst>(instruction)) return select(operand(0), operand(1), operand(2));
  if (const auto* compare = llvm::dyn_cast<llvm::CmpInst>(&instruction))
    return comparison(*compare);
  if (const auto* cast = llvm::dyn_cast<llvm::CastInst>(&instruction)) return conversion(*cast);
  if (const auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction))
    return address(*element);
  if (instruction.getOpcode() == Instruction::FRem ||
      !llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator>(instruction))
    stop(Event::Kind::Unknown, std::string("uses ") + instruction.getOpcodeName());
  if (instruction.getType()->isFloatingPointTy()) return floatOperation(instruction);
  return integerOperation(llvm::cast<llvm::BinaryOperator>(instruction));
}

/// A profile counts these as paths, so a guided run does too.
Term Executor::select(Term condition, Term ifTrue, Term ifFalse) {
  if (guide_ == nullptr) return choose(condition, ifTrue, ifFalse);
  const bool holds = pick({condition, negation(condition)}) == 0;
  assume(holds ? condition : negation(condition));
  return holds ? ifTrue : ifFalse;
}

Term Executor::integerOperation(const llvm::BinaryOperator& operation) {
  const Kind kind = kindOf(operation.getOpcode());
  const Term a = valueOf(operation.getOperand(0));
  Term b = valueOf(operation.getOperand(1));
  if (isDifference(&operation)) {
    const std::string what = "subtracts pointers into different objects";
    const Term isCallersFault = inSeparateRows(world_, a, b);
    if (!assumeOneObject(a, b, isCallersFault, "subtracted"))
      exclude(Event::Kind::Unknown, isCallersFault, what);
    note(Event::Kind::Unknown, negation(either(isCallersFault, world_.inOneObject(a, b))), what);
  }
  if (operation.isIntDivRem()) exclude(Event::Kind::Crash, isZero(b), "divides by zero");
  if (kind == Kind::SDiv || kind == Kind::SRem) {
    // The processor traps, but a compiler turns a division by a constant into other code.
    const Term lowest = constant(APInt::getSignedMinValue(a->bits));
    exclude(b->isConstant() ? Event::Kind::Undefined : Event::Kind::Crash,
            both(equal(b, constant(b->bits, -1)), equal(a, lowest)),
            "divides the lowest integer by -1");
  }
  if (operation.isShift() && !b->isConstant()) {
    note(Event::Kind::Unknown, negation(below(b, constant(b->bits, b->bits))),
         "shifts by the width of its operand or more");
    // That is what the processor makes of it.
    if (llvm::isPowerOf2_32(b->bits)) b = both(b, constant(b->bits, b->bits - 1));
  } else if (operation.isShift() && b->value.uge(b->bits)) {
    stop(Event::Kind::Unknown, "shifts by the width of its operand or more");
  }
  if (kind >= Kind::Add && kind <= Kind::Sub && operation.hasNoSignedWrap() &&
      (kind == Kind::Mul ? a->signedSpan + b->signedSpan
                         : std::max(a->signedSpan, b->signedSpan) + 1) > a->bits) {
    if (setting_.assumesNoOverflow) assume(negation(overflows(kind, a, b, /*isSigned=*/true)));
    world_.assumptions.insert(setting_.assumesNoOverflow ? "signed arithmetic does not overflow"
                                                         : "signed arithmetic wraps on overflow");
  }
  return apply(kind, a, b);
}

/// C requires it of `end - begin` and `begin < end`, and only the caller can see to that.
bool Executor::assumeOneObject(Term a, Term b, Term areSeparate, const std::string& use) {
  if (areSeparate->isZero() || world_.leavesOutAliases() || !mayShareRow(world_, a, b))
    return false;
  world_.assumptions.insert("pointers in the input that are " + use + " lead into one object");
  assume(negation(areSeparate));
  return true;
}

Term Executor::floatOperation(const Instruction& operation) {
  const Term a = valueOf(operation.getOperand(0));
  if (operation.getOpcode() == Instruction::FNeg)
    return apply(Kind::Xor, a, constant(APInt::getSignMask(a->bits)));
  return apply(kindOf(operation.getOpcode()), a, valueOf(operation.getOperand(1)));
}

Term Executor::comparison(const llvm::CmpInst& compare) {
  Term a = valueOf(compare.getOperand(0));
  Term b = valueOf(compare.getOperand(1));
  const auto predicate = compare.getPredicate();
  if (compare.isFPPredicate()) return floatComparison(predicate, a, b);
  if (llvm::ICmpInst::isEquality(predicate))
    return predicate == llvm::CmpInst::ICMP_EQ ? equal(a, b) : negation(equal(a, b));
  if (compare.getOperand(0)->getType()->isPointerTy()) {
    const std::string what = "orders pointers into different objects";
    const Term areSeparate = inSeparateRows(world_, a, b);
    // A loop would walk from the one object to the other.
    if (!assumeOneObject(a, b, areSeparate, "ordered") && !state_.top().laps.empty())
      exclude(Event::Kind::Unknown, areSeparate, what);
    note(Event::Kind::Unknown, negation(world_.inOneObject(a, b)), what);
  }
  if (llvm::ICmpInst::isGT(predicate) || llvm::ICmpInst::isLE(predicate)) std::swap(a, b);
  const Term isLess = apply(compare.isSigned() ? Kind::SLess : Kind::ULess, a, b);
  return compare.isStrictPredicate() ? isLess : negation(isLess);
}

Term Executor::conversion(const llvm::CastInst& cast) {
  const Term value = valueOf(cast.getOperand(0));
  const unsigned bits = world_.bitsOf(cast.getType());
  switch (cast.getOpcode()) {
  case Instruction::SExt: return resize(value, bits, true);
  case Instruction::FPExt:
  case Instruction::FPTrunc: return convert(Kind::FResize, value, bits);
  case Instruction::SIToFP: return convert(Kind::FromInteger, value, bits);
  case Instruction::UIToFP:
    return convert(Kind::FromInteger, resize(value, value->bits + 1, false), bits);
  case Instruction::FPToSI:
  case Instruction::FPToUI: {
    const bool isSigned = cast.getOpcode() == Instruction::FPToSI;
    const auto limit = [&](const APInt& number) {
      return convert(Kind::FromInteger, constant(number), value->bits);
    };
    const APInt end = APInt::getOneBitSet(bits + 2, isSigned ? bits - 1 : bits);
    const APInt lowest = isSigned ? -end : APInt(bits + 2, 0);
    const Term isAbove = either(apply(Kind::FLess, limit(lowest - 1), value),
                                apply(Kind::FEqual, limit(lowest), value));
    exclude(Event::Kind::Unknown, negation(both(isAbove, apply(Kind::FLess, value, limit(end)))),
            "converts a float to an integer type that cannot hold it");
    return extract(convert(Kind::ToInteger, value, isSigned ? bits : bits + 1), 0, bits);
  }
  case Instruction::PtrToInt:
    if (!llvm::all_of(cast.users(), isDifference))
      note(Event::Kind::Unknown, negation(isZero(value)), "uses an address as a number");
    break;
  default: break;
  }
  if (value->bits == 1 && bits != 1 && llvm::isa<llvm::CmpInst, llvm::PHINode>(cast.getOperand(0)))
    return select(value, constant(bits, 1), constant(bits, 0));
  return resize(value, bits, false);
}

Term Executor::address(const llvm::GetElementPtrInst& element) {
  llvm::MapVector<llvm::Value*, APInt> indexes;
  APInt fixed(64, 0);
  if (!element.collectOffset(world_.layout(), 64, indexes, fixed))
    stop(Event::Kind::Unknown, "indexes a type of unknown size");
  if (const std::uint64_t extent = extentOfAccessedMember(element); extent > 1) {
    const Term index = resize(valueOf(element.getOperand(2)), 64, true);
    note(Event::Kind::Unknown, negation(below(index, word(static_cast<std::int64_t>(extent)))),
         "indexes an array in a struct beyond its end");
  }
  Term offset = word(0);
  for (const auto& [index, scale] : indexes)
    offset = apply(Kind::Add, offset,
                   apply(Kind::Mul, resize(valueOf(index), 64, true), constant(scale)));
  return apply(Kind::Advance, valueOf(element.getPointerOperand()),
               apply(Kind::Add, offset, constant(fixed)));
}

Term Executor::aggregateOperation(const Instruction& operation) {
  const auto* insertion = llvm::dyn_cast<llvm::InsertValueInst>(&operation);
  const llvm::ArrayRef<unsigned> indexes =
      insertion != nullptr ? insertion->getIndices()
                           : llvm::cast<llvm::ExtractValueInst>(operation).getIndices();
  llvm::IRBuilder<> constants(operation.getContext());
  llvm::SmallVector<llvm::Value*> steps{constants.getInt32(0)};
  for (const unsigned index : indexes) steps.push_back(constants.getInt32(index));
  const std::int64_t offset =
      world_.layout().getIndexedOffsetInType(operation.getOperand(0)->getType(), steps);
  const Term whole = valueOf(operation.getOperand(0));
  if (insertion == nullptr) {
    const unsigned bits = world_.bitsOf(operation.getType());
    return bits == 0 ? nullptr : extract(whole, 8 * offset, bits);
  }
  const Term part = valueOf(operation.getOperand(1));
  Content content = Content::filled(constant(8, 0));
  content.write(word(0), whole);
  content.write(word(offset), resize(part, llvm::alignTo(part->bits, 8), false));
  return content.read(word(0), bytesOf(whole));
}

} // namespace tacit::symbolic
