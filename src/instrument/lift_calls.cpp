// Calls: opaque steps, unless the callee is a known library function or a trivial getter.
#include "instrument/lifter.h"

#include "model/syntax.h"

namespace tacit::instrument {
namespace {

using Known = LibraryCall::Kind;

/// The read of a member that is all that `function` does, or null.
LoadInst* soleRead(const Function& function) {
  if (function.size() != 1 || function.arg_size() != 1) return nullptr;
  const auto* end = dyn_cast<llvm::ReturnInst>(function.front().getTerminator());
  Value* result = end == nullptr ? nullptr : end->getReturnValue();
  if (auto* toBool = dyn_cast_or_null<llvm::TruncInst>(result);
      toBool && toBool->getType()->isIntegerTy(1))
    result = toBool->getOperand(0);
  auto* read = dyn_cast_or_null<LoadInst>(result);
  if (read == nullptr || !read->isSimple() || !isa<llvm::GEPOperator>(read->getPointerOperand()))
    return nullptr;
  const auto* self = dyn_cast<LoadInst>(read->getPointerOperand()->stripInBoundsConstantOffsets());
  if (self == nullptr || !isa<AllocaInst>(self->getPointerOperand())) return nullptr;
  for (const Instruction& instruction : function.front()) {
    const auto* store = dyn_cast<StoreInst>(&instruction);
    const bool savesArgument = store != nullptr && store->getValueOperand() == function.getArg(0) &&
                               store->getPointerOperand() == self->getPointerOperand();
    if (instruction.mayWriteToMemory() && !savesArgument) return nullptr;
  }
  return read;
}

std::string virtualName(const DIType* type, std::uint64_t index) {
  const DICompositeType* record = asRecord(type);
  if (record == nullptr) return {};
  for (const llvm::DINode* element : record->getElements())
    if (const auto* method = dyn_cast<llvm::DISubprogram>(element))
      if (method->getVirtuality() != 0 && method->getVirtualIndex() == index)
        return method->getName().str();
  const auto parts = partsOf(*record);
  return parts.empty() || !isBase(*parts[0]) ? "" : virtualName(parts[0]->getBaseType(), index);
}

std::string stemOfCall(StringRef callee) {
  if (callee.starts_with("operator new")) return "new";
  if (callee == "operator==") return "equal";
  if (callee == "operator!=") return "unequal";
  if (callee == "operator<") return "less";
  const auto isWordPart = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  return !callee.empty() && llvm::all_of(callee, isWordPart) ? callee.str() : "call";
}

bool isLiteralArgument(const Expr& given, const llvm::Use& argument) {
  constexpr std::size_t kLongestText = 64;
  const auto& call = *llvm::cast<CallBase>(argument.getUser());
  if (call.paramHasAttr(argument.getOperandNo(), llvm::Attribute::ImmArg)) return false;
  return given.is(Op::Integer) || given.is(Op::Float) || given.is(Op::Null) ||
         (given.is(Op::String) && given.text().size() <= kLongestText);
}

/// Names a number that would change with no change of behaviour: an enumerator, or `__LINE__`.
Expr spelledArgument(const Expr& given, const llvm::Use& argument, const Function* callee) {
  if (!given.is(Op::Integer)) return given;
  if (callee != nullptr) {
    const llvm::DITypeRefArray types = callee->getSubprogram()->getType()->getTypeArray();
    const auto type =
        types.size() == callee->arg_size() + 1 && argument.getOperandNo() < callee->arg_size()
            ? scalarOf(types[argument.getOperandNo() + 1])
            : std::nullopt;
    if (type && type->enumerators) return model::literalOf(given.value(), *type);
  }
  // A macro's call is placed where it starts, and its `__LINE__` where it ends.
  constexpr Int kLinesOfAMacroCall = 4;
  constexpr Int kLeastUncommon = 17;
  const Int beyond = given.value() - lineOf(*llvm::cast<Instruction>(argument.getUser()));
  const Int slack = given.value() < kLeastUncommon ? 0 : kLinesOfAMacroCall;
  return beyond >= 0 && beyond <= slack ? model::integer(given.value(), "__LINE__") : given;
}

Value* wordAt(ProbeBuilder& builder, Value* object, std::uint64_t offset, llvm::Type* type) {
  return builder.CreateLoad(type, builder.offset(object, static_cast<std::int64_t>(offset)));
}

} // namespace

std::optional<Term> Lifter::intrinsic(llvm::IntrinsicInst& call) {
  switch (call.getIntrinsicID()) {
  case llvm::Intrinsic::expect:
  case llvm::Intrinsic::expect_with_probability:
  case llvm::Intrinsic::threadlocal_address:
  case llvm::Intrinsic::launder_invariant_group:
  case llvm::Intrinsic::strip_invariant_group: return term(call.getArgOperand(0));
  case llvm::Intrinsic::eh_typeid_for:
  case llvm::Intrinsic::stacksave:
  case llvm::Intrinsic::stackrestore: return Term{};
  case llvm::Intrinsic::fmuladd: {
    // Where the machine fuses the two, the result is not that of the expression.
    const StringRef features = subject_.clone.getFnAttribute("target-features").getValueAsString();
    if (!isRecordable(call.getType()) || features.contains("+fma")) return std::nullopt;
    const unsigned bits = call.getType()->getScalarSizeInBits();
    const auto operand = [&](unsigned index) { return term(call.getArgOperand(index)).expr; };
    const Expr product = floatTerm(model::binary(Op::Mul, operand(0), operand(1)), bits).expr;
    return floatTerm(model::binary(Op::Add, product, operand(2)), bits);
  }
  default:
    const bool isSilent = call.isAssumeLikeIntrinsic() || isa<llvm::WithOverflowInst>(call);
    return isSilent ? std::optional(Term{}) : std::nullopt;
  }
}

std::optional<Term> Lifter::containerCall(CallBase& call, Known kind) {
  Value* self = call.getArgOperand(0);
  const Term pointer = term(self);
  const auto isContainer = [](const DIType* type) { return containerOf(type).has_value(); };
  const auto object = findWithin(targetOf(pointer), 0, isContainer);
  const auto container = object ? containerOf(object->type) : std::nullopt;
  if (!pointer.isKnown() || !object || !container) return std::nullopt;

  const AliasClass alias = subject_.module.aliasing.ofLength(self);
  const Flow flow = subject_.flowOf(alias, pointer.flow);
  const auto length = [&] {
    if (container->extent) return Term{model::integer(*container->extent), integerType(64, false)};
    const Term value{.type = integerType(64, false), .flow = flow};
    return addLoad({model::call("len", {object->expr}), value, alias, 0, container}, {self},
                   [self, container](ProbeBuilder& builder) {
                     return container->length(builder, [&](std::uint64_t offset) {
                       return wordAt(builder, self, offset, builder.getInt64Ty());
                     });
                   });
  };
  if (kind == Known::Length) return length();
  if (kind == Known::Empty)
    return truthTerm(model::binary(Op::Eq, length().expr, model::integer(0)));
  if (!call.getType()->isPointerTy()) return std::nullopt;
  Expr index = model::integer(0);
  if (kind == Known::Back) index = model::binary(Op::Sub, length().expr, model::integer(1));
  if (kind == Known::Element) {
    const Term given = reinterpreted(number(call.getArgOperand(1)), 64, false);
    subject_.flows.unite(flow, given.flow);
    index = given.expr.is(Op::Cast) && given.expr.text() == model::integerTypeName(64, false)
                ? given.expr[0] // An index that had to wrap would be out of range.
                : given.expr;
  }
  return pointerTo({model::binary(Op::Index, object->expr, index), container->element},
                   subject_.flows.of(Flows::Source::Index, flow));
}

std::optional<Term> Lifter::smartPointerCall(CallBase& call, Known kind) {
  Value* self = call.getArgOperand(0);
  const Term pointer = term(self);
  const auto isSmart = [](const DIType* type) { return smartPointeeOf(type).has_value(); };
  const auto object = findWithin(targetOf(pointer), 0, isSmart);
  if (!pointer.isKnown() || !object) return std::nullopt;
  // The library's own code writes it under another field's name.
  const AliasClass alias{scalarClass(pointerType()), 0};
  Term value = pointerTo({{}, smartPointeeOf(object->type).value_or(nullptr)});
  value.flow = subject_.flowOf(subject_.module.aliasing.ofLength(self), pointer.flow);
  value = addLoad({object->expr, value, alias}, {self}, [self](ProbeBuilder& builder) {
    return wordAt(builder, self, 0, builder.getPtrTy());
  });
  return kind == Known::Pointer ? value
                                : truthTerm(model::binary(Op::Ne, value.expr, model::null()));
}

std::optional<Term> Lifter::libraryCall(CallBase& call, Known kind) {
  if (kind >= Known::Length && kind <= Known::Data) return containerCall(call, kind);
  if (kind == Known::Pointer || kind == Known::HasPointer) return smartPointerCall(call, kind);
  if (kind != Known::StringLength || !call.getType()->isIntegerTy(64)) return std::nullopt;
  const Term pointer = term(call.getArgOperand(0));
  Expr text = pointer.expr;
  if (!pointer.isKnown()) return std::nullopt;
  if (text.is(Op::Cast) && text.text().ends_with('*')) text = text[0];
  if (text.is(Op::AddressOf) && asArray(pointer.pointee) != nullptr) text = text[0];
  if (text.is(Op::AddressOf) && text[0].is(Op::Index) && text[0][1] == model::integer(0))
    text = text[0][0];
  Term value{.type = integerType(64, false), .flow = subject_.flows.fresh()};
  if (pointer.flow != kNoFlow) value.flow = subject_.flows.of(Flows::Source::Index, pointer.flow);
  return addLoad({model::call("strlen", {text}), value, {scalarClass(integerType(8, true)), 0}}, {},
                 [&call](ProbeBuilder&) { return &call; });
}

const Function* Lifter::visibleCallee(const CallBase& call) const {
  const Function* callee = calleeOf(call);
  if (callee == nullptr || callee->isDeclaration() || callee->isInterposable() ||
      callee->getSubprogram() == nullptr || callee->getFunctionType() != call.getFunctionType())
    return nullptr;
  return isFromHeader(subject_.original) && !isFromHeader(*callee) ? nullptr : callee;
}

std::optional<Term> Lifter::getterCall(CallBase& call) {
  const Function* callee = visibleCallee(call);
  LoadInst* read = callee == nullptr ? nullptr : soleRead(*callee);
  if (read == nullptr) return std::nullopt;
  llvm::SmallVector<llvm::GEPOperator*, 2> steps;
  for (Value* address = read->getPointerOperand(); isa<llvm::GEPOperator>(address);
       address = steps.back()->getPointerOperand())
    steps.push_back(llvm::cast<llvm::GEPOperator>(address));
  Term pointer = term(call.getArgOperand(0));
  llvm::APInt offset(64, 0);
  for (llvm::GEPOperator* step : llvm::reverse(steps)) {
    pointer = element(*step, pointer);
    step->accumulateConstantOffset(subject_.module.layout, offset);
  }
  const auto access = scalarOf(pointer.pointee)
                          ? accessOf(pointer, read->getPointerOperand(), read->getType())
                          : std::nullopt;
  if (!access) return std::nullopt;
  return addLoad(*access, {call.getArgOperand(0), offset.getSExtValue()},
                 [&call](ProbeBuilder&) { return &call; });
}

std::string Lifter::calleeName(CallBase& call) {
  if (const Function* callee = calleeOf(call)) {
    const std::string name = shortNameOf(*callee);
    const Expr object = name == "operator()" && !call.arg_empty()
                            ? labelled(dereferenced(term(call.getArgOperand(0)).expr))
                            : Expr();
    return object.is(Op::Name) || object.is(Op::Member) ? stemOf(object) : name;
  }
  Value* target = call.getCalledOperand();
  if (const Variable* variable = subject_.variables.readBy(target)) return variable->name;
  if (const auto known = callees_.find(target); known != callees_.end()) return known->second;
  const auto* entry = dyn_cast<LoadInst>(target);
  if (entry == nullptr) return {};
  llvm::APInt offset(64, 0);
  const Value* table = entry->getPointerOperand()->stripAndAccumulateConstantOffsets(
      subject_.module.layout, offset, true);
  if (!isa<LoadInst>(table)) return {};
  const Term object = term(llvm::cast<LoadInst>(table)->getOperand(0));
  return virtualName(object.pointee, offset.getZExtValue() / sizeof(void*));
}

void Lifter::visitCall(CallBase& call) {
  const Function* callee = calleeOf(call);
  std::optional<Term> result;
  if (auto* builtin = dyn_cast<llvm::IntrinsicInst>(&call)) result = intrinsic(*builtin);
  if (callee != nullptr && callee->getName() == "__errno_location")
    result = pointerTo({model::name("errno"),
                        subject_.module.types.describe(llvm::Type::getInt32Ty(call.getContext()))});
  if (!result) result = libraryCall(call, subject_.module.library.classify(call).kind);
  if (!result) result = getterCall(call);
  if (result) {
    terms_[&call] = *result;
    return;
  }

  const std::string name = calleeName(call);
  const Function* visible = visibleCallee(call);
  const DIType* declared = visible == nullptr ? nullptr : resultTypeOf(*visible);
  Term prototype = guessType(call);
  const auto scalar = represents(call.getType(), declared) ? scalarOf(declared) : std::nullopt;
  if (scalar && (!scalar->isPointer() || bare(pointeeOf(declared)) != nullptr))
    prototype = {.type = *scalar, .pointee = pointeeOf(declared)};
  // Only what a reference refers to is of interest, and not where that is.
  const bool givesReference = call.getRetDereferenceableBytes() != 0 && !call.returnDoesNotAlias();
  const std::string what = name.empty() ? "the result of a call" : "the result of " + name + "()";

  std::vector<Expr> inputs = inputsOf(call.args());
  for (const llvm::Use& argument : call.args())
    if (const Expr given = term(argument).expr; isLiteralArgument(given, argument))
      inputs.push_back(spelledArgument(given, argument, visible));
  const Term value =
      opaque(call, prototype, stemOfCall(name), givesReference ? "" : what,
             {.inputs = std::move(inputs),
              .writes = subject_.module.effects.of(call, subject_.original).classes(),
              .callee = callee == nullptr ? "" : name});
  // The callee's own data flow is out of sight, and it may well relate its result to these.
  if (value.type.kind == model::Type::Kind::Integer && subject_.variables.isReturned(&call))
    for (Value* argument : call.args())
      if (const Term input = term(argument); input.type.kind == value.type.kind)
        subject_.flows.unite(value.flow, input.flow);
  terms_[&call] = value;
}

} // namespace tacit::instrument
