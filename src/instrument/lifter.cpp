#include "instrument/lifter.h"

#include <llvm/Analysis/ValueTracking.h>

namespace tacit::instrument {
namespace {

Int signedValueOf(const llvm::APInt& value) {
  const llvm::APInt wide = value.sext(128);
  return static_cast<Int>((UInt{wide.extractBitsAsZExtValue(64, 64)} << 64U) |
                          wide.extractBitsAsZExtValue(64, 0));
}

bool treatsAsUnsigned(const llvm::User* user) {
  if (const auto* comparison = dyn_cast<llvm::ICmpInst>(user)) return comparison->isUnsigned();
  const unsigned opcode = llvm::Operator::getOpcode(user);
  return opcode == Instruction::ZExt || opcode == Instruction::UDiv ||
         opcode == Instruction::URem || opcode == Instruction::LShr ||
         opcode == Instruction::UIToFP;
}

Term typed(const DIType* type) {
  return {.type = scalarOf(type).value_or(model::Type{}), .pointee = pointeeOf(type)};
}

} // namespace

std::string stemOf(const Expr& place) {
  if (place.is(Op::Member) || place.is(Op::Name) || place.is(Op::Internal)) {
    const StringRef name = StringRef(place.text()).substr(place.text().rfind(':') + 1);
    return name == "return" || name == "this" ? "value" : name.str();
  }
  if (place.is(Op::Call)) return place.text();
  return place.operands().empty() ? "value" : stemOf(place[0]);
}

void Lifter::lift(BasicBlock& block, Node& node) {
  node_ = nodes_[&block] = &node;
  numbers_.clear();
  for (llvm::PHINode& phi : block.phis())
    if (!isCheck(phi)) visitPhi(phi);
  before_ = after_ = startOf(&block);
  // A call that may throw has its result, and so its column, only once it has returned.
  BasicBlock* source = block.getUniquePredecessor();
  auto* invoke = source == nullptr ? nullptr : dyn_cast<llvm::InvokeInst>(source->getTerminator());
  current_ = invoke;
  if (block.isLandingPad())
    append(model::Opaque{.writes = Effects::anything().classes()});
  else if (invoke != nullptr)
    visitCall(*invoke);

  for (Instruction& instruction : llvm::make_range(block.getFirstInsertionPt(), block.end())) {
    current_ = before_ = &instruction;
    after_ = instruction.getNextNode();
    const bool isProgram = !block.isEntryBlock() && !isCheck(instruction);
    if (isProgram && after_ != nullptr && !terms_.contains(&instruction)) visit(instruction);
  }
}

void Lifter::visit(Instruction& instruction) {
  if (auto* load = dyn_cast<LoadInst>(&instruction))
    visitLoad(*load);
  else if (auto* store = dyn_cast<StoreInst>(&instruction))
    visitStore(*store);
  else if (auto* call = dyn_cast<CallBase>(&instruction))
    visitCall(*call);
  else if (auto* select = dyn_cast<llvm::SelectInst>(&instruction);
           select && isRecordable(select->getType()))
    visitSelect(*select);
  else if (!isa<AllocaInst>(instruction))
    visitOperator(instruction);
}

void Lifter::visitOperator(Instruction& instruction) {
  std::optional<Term> result = pure(llvm::cast<llvm::Operator>(instruction));
  if (!result) {
    const Effects effects = subject_.module.effects.of(instruction, subject_.original);
    result = opaque(instruction, guessType(instruction), "value", "a value computed",
                    {.inputs = inputsOf(instruction.operands()), .writes = effects.classes()});
  }
  terms_[&instruction] = *result;
}

Term Lifter::merged(llvm::Type* type, std::vector<Term>& terms) {
  Term result = terms.front();
  if (type->isPointerTy()) {
    const auto typedOne = llvm::find_if(terms, [](const Term& term) { return term.pointee; });
    result = typedOne == terms.end() ? Term{.type = pointerType()} : *typedOne;
    for (Term& term : terms) term = places_.pointingAt(term, result.pointee);
  } else if (type->isIntegerTy()) {
    result = {.type = type->isIntegerTy(1) ? boolType()
                                           : commonType(terms, type->getIntegerBitWidth())};
    for (Term& term : terms) term = converted(term, result.type);
  }
  result.flow = subject_.flows.fresh();
  for (const Term& term : terms) subject_.flows.unite(result.flow, term.flow);
  return temporary(result, {});
}

void Lifter::visitPhi(llvm::PHINode& phi) {
  const auto isLifted = [&](const BasicBlock* source) {
    return source != phi.getParent() && nodes_.contains(source);
  };
  if (!isRecordable(phi.getType()) || !llvm::all_of(phi.blocks(), isLifted)) return;
  const bool isTruth = phi.getType()->isIntegerTy(1);
  Node* const own = node_;
  std::vector<Term> terms;
  for (BasicBlock* source : phi.blocks()) {
    node_ = nodes_.at(source);
    current_ = before_ = source->getTerminator();
    Value* incoming = phi.getIncomingValueForBlock(source);
    terms.push_back(isTruth ? truthTerm(conditionOf(term(incoming))) : number(incoming));
    numbers_.clear();
  }
  Term result = isTruth ? temporary(truthTerm({}), {}) : merged(phi.getType(), terms);
  for (const auto& [source, incoming] : llvm::zip(phi.blocks(), terms)) {
    node_ = nodes_.at(source);
    append(model::Assign{static_cast<model::SlotId>(result.expr.value()), incoming.expr});
  }
  node_ = own;
  terms_[&phi] = std::move(result);
}

void Lifter::visitSelect(llvm::SelectInst& select) {
  std::vector<Term> arms{number(select.getTrueValue()), number(select.getFalseValue())};
  const Expr condition = conditionOf(term(select.getCondition()));
  Term result = merged(select.getType(), arms);
  Step& step = append(model::Select{static_cast<model::SlotId>(result.expr.value()), condition,
                                    arms[0].expr, arms[1].expr});
  step.capture = {{before_}, [&select](ProbeBuilder&) { return select.getCondition(); }};
  terms_[&select] = std::move(result);
}

Term Lifter::term(Value* value) {
  if (const auto known = terms_.find(value); known != terms_.end()) return known->second;
  if (auto* fixed = dyn_cast<llvm::Constant>(value)) return constant(*fixed);
  if (const Variable* variable = subject_.variables.at(value)) return addressOfVariable(*variable);
  // What is left was computed outside this point, or on a sanitizer's behalf.
  if (const Variable* variable = subject_.variables.readBy(value))
    return variable->stores.size() == 1 ? read(*variable) : Term{};
  auto* operation = dyn_cast<llvm::Operator>(value);
  return operation == nullptr ? Term{} : pure(*operation).value_or(Term{});
}

Term Lifter::number(Value* value) {
  Term truth = term(value);
  if (!truth.isTruth) return truth;
  const auto [entry, isNew] = numbers_.try_emplace(value);
  if (!isNew) return entry->second;
  entry->second = temporary({.type = boolType()}, {});
  Step& step = append(model::Select{static_cast<model::SlotId>(entry->second.expr.value()),
                                    truth.expr, model::integer(1), model::integer(0)});
  step.capture = {{before_}, [value](ProbeBuilder& builder) {
                    return value->getType()->isIntegerTy(1) ? value
                                                            : builder.CreateIsNotNull(value);
                  }};
  return entry->second;
}

Term Lifter::assigned(Value* value, const DIType* type) {
  const auto scalar = scalarOf(type);
  Term given = number(value);
  if (!scalar || !given.isKnown()) return {};
  if (scalar->isPointer()) return places_.pointingAt(given, pointeeOf(type));
  return scalar->isFloat() ? given : converted(std::move(given), *scalar);
}

Term Lifter::constant(llvm::Constant& constant) {
  if (!isRecordable(constant.getType())) return {};
  if (const auto* integer = dyn_cast<ConstantInt>(&constant)) {
    if (integer->getBitWidth() == 1) return {model::integer(integer->isOne() ? 1 : 0), boolType()};
    return constantTerm(signedValueOf(integer->getValue()), integer->getBitWidth());
  }
  if (const auto* real = dyn_cast<llvm::ConstantFP>(&constant))
    return {model::real(real->getValue().convertToDouble()),
            floatTerm({}, constant.getType()->getScalarSizeInBits()).type};
  if (isa<llvm::ConstantPointerNull>(constant)) return {model::null(), pointerType()};
  if (auto* operation = dyn_cast<llvm::Operator>(&constant))
    return pure(*operation).value_or(Term{});
  const auto* global = dyn_cast<llvm::GlobalValue>(&constant);
  if (global == nullptr) return {};

  TypeIndex& types = subject_.module.types;
  if (StringRef text; global->hasPrivateLinkage() && llvm::getConstantStringInfo(global, text))
    return {model::stringLiteral(text.str()), pointerType(),
            types.describe(llvm::Type::getInt8Ty(global->getContext()))};
  const std::string name = globalName(*global);
  if (name.empty()) return {};
  const auto* variable = dyn_cast<llvm::GlobalVariable>(global);
  if (variable == nullptr) return {model::name(name), pointerType()};
  const llvm::DIGlobalVariable* declaration = declarationOf(*variable);
  return pointerTo({model::name(name), declaration != nullptr
                                           ? declaration->getType()
                                           : types.describe(variable->getValueType())});
}

Term Lifter::addressOfVariable(const Variable& variable) const {
  if (variable.isResult && draft_.region->kind == Region::Kind::Function)
    return pointerTo({model::returned(), variable.type});
  return variable.isHidden() ? Term{} : pointerTo({model::name(variable.name), variable.type});
}

Term Lifter::read(const Variable& variable) {
  if (!variable.scalar) return {};
  if (const auto known = temporaries_.find(&variable); known != temporaries_.end())
    return known->second;
  Term value = typed(variable.type);
  value.flow = subject_.flowOf(variable);
  if (variable.isThis()) {
    value.expr = model::name("this");
  } else if (isReference(variable.type) && !variable.isHidden() &&
             !changes(subject_.regions, *draft_.region, variable)) {
    value.expr = addressOf(model::name(variable.name));
  } else {
    const model::SlotId slot = draft_.slotOf(variable);
    const Expr label = model::name(variable.isHidden() ? "value" : variable.name);
    labels_[slot] = isReference(variable.type) ? addressOf(label) : label;
    value.expr = model::slot(slot);
  }
  return value;
}

/// For a value with no declared type: what the code does with it shows what it takes it for.
Term Lifter::guessType(const Value& value) {
  llvm::Type* type = value.getType();
  if (!isRecordable(type)) return {};
  TypeIndex& types = subject_.module.types;
  for (const llvm::User* user : value.users()) {
    const DIType* declared = nullptr;
    if (const auto* store = dyn_cast<StoreInst>(user); store && store->getValueOperand() == &value)
      if (const Variable* variable = subject_.variables.at(store->getPointerOperand()))
        declared = variable->type;
    if (isa<llvm::ReturnInst>(user)) declared = resultTypeOf(subject_.clone);
    if (represents(type, declared)) return typed(declared);
    const auto* element = dyn_cast<llvm::GEPOperator>(user);
    if (element != nullptr && type->isPointerTy())
      return pointerTo({{}, types.describe(element->getSourceElementType())});
    if (isa<LoadInst>(user)) return pointerTo({{}, types.describe(user->getType())});
  }
  const bool isSigned = llvm::none_of(value.users(), treatsAsUnsigned);
  if (type->isIntegerTy() && !type->isIntegerTy(1))
    return {.type = integerType(type->getIntegerBitWidth(), isSigned)};
  return typed(types.describe(type));
}

Term Lifter::temporary(Term prototype, Expr label) {
  const model::SlotId slot = draft_.newSlot();
  labels_[slot] = label.is(Op::Unknown) ? model::internal("value") : std::move(label);
  prototype.expr = model::slot(slot);
  prototype.storageOffset = 0;
  return prototype;
}

Term Lifter::opaque(Instruction& instruction, Term prototype, const std::string& stem,
                    const std::string& what, model::Opaque statement) {
  if (instruction.use_empty() || !isRecordable(instruction.getType())) {
    if (!statement.writes.empty() || !statement.callee.empty()) append(std::move(statement));
    return {};
  }
  prototype.flow = subject_.flows.fresh();
  const Term result = temporary(std::move(prototype), model::internal(stem));
  statement.slot = result.expr.value();
  Step& step = append(std::move(statement));
  if (!what.empty())
    record(step, result, stem, what, [&instruction](ProbeBuilder&) { return &instruction; });
  return result;
}

std::vector<Expr> Lifter::inputsOf(llvm::iterator_range<llvm::Use*> operands) {
  std::vector<Expr> inputs;
  for (Value* operand : operands) {
    const Term input = term(operand);
    if (input.isKnown() && (input.expr.contains(Op::Slot) || input.expr.contains(Op::Name)))
      inputs.push_back(input.expr);
  }
  return inputs;
}

Expr Lifter::labelled(const Expr& expr) const {
  if (expr.is(Op::Slot)) return labels_.lookup(expr.value());
  const Expr result = model::mapOperands(expr, [&](const Expr& part) { return labelled(part); });
  return result.is(Op::Deref) && result[0].is(Op::AddressOf) ? result[0][0] : result;
}

Step& Lifter::append(model::Statement statement) {
  return node_->steps.emplace_back(Step{.statement = std::move(statement)});
}

void Lifter::record(Step& step, const Term& value, const std::string& stem, std::string explanation,
                    Reader read) {
  Expr name = model::internal(stem);
  // A value that has no name of its own borrows that of the variable which it goes to.
  const auto* store =
      dyn_cast_or_null<StoreInst>(current_->hasOneUse() ? current_->user_back() : nullptr);
  const Variable* target =
      store == nullptr ? nullptr : subject_.variables.at(store->getPointerOperand());
  if ((stem == "value" || stem == "call") && target != nullptr && !target->isHidden()) {
    name = model::internal(target->name);
    explanation = "the value given to " + target->name;
  }
  if (const std::uint32_t line = lineOf(*current_)) explanation += ", line " + std::to_string(line);
  step.column = {.time = model::Column::Time::Path,
                 .meaning = name,
                 .type = value.type,
                 .comparability = value.flow,
                 .explanation = std::move(explanation)};
  step.capture = {{after_}, std::move(read)};
}

void Lifter::noteLoopCondition(Value* condition) {
  if (auto* comparison = dyn_cast<llvm::CmpInst>(condition))
    for (Value* side : comparison->operands()) loopBounds_.insert(term(side).flow);
}

} // namespace tacit::instrument
