// Loads and stores: of register variables, of places, and of bit-fields.
#include "instrument/lifter.h"

#include "model/syntax.h"

#include <llvm/Analysis/ValueTracking.h>

namespace tacit::instrument {
namespace {

/// Whether an expression that nests this read could be evaluated after the variable has changed.
bool mayGoStale(const LoadInst& load, const Variable& variable) {
  if (variable.stores.size() < 2) return false;
  llvm::SmallSetVector<const Instruction*, 8> reached;
  reached.insert(&load);
  const Instruction* last = &load;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const llvm::User* user : reached[next]->users()) {
      const auto* use = llvm::cast<Instruction>(user);
      if (use->getParent() != load.getParent() || isa<llvm::PHINode, llvm::InvokeInst>(use))
        return true;
      if (last->comesBefore(use)) last = use;
      reached.insert(use);
    }
  }
  return llvm::any_of(llvm::make_range(load.getIterator(), last->getIterator()),
                      [&](const Instruction& between) {
                        const auto* store = dyn_cast<StoreInst>(&between);
                        return store != nullptr && store->getPointerOperand() == variable.storage;
                      });
}

/// The constant, if `value` is `x <opcode> constant`.
const llvm::APInt* constantOperand(const Value* value, unsigned opcode) {
  const auto* operation = dyn_cast_or_null<llvm::BinaryOperator>(value);
  if (operation == nullptr || operation->getOpcode() != opcode) return nullptr;
  const auto* constant = dyn_cast<ConstantInt>(operation->getOperand(1));
  return constant == nullptr ? nullptr : &constant->getValue();
}

Value* soleUser(Value* value) { return value->hasOneUse() ? value->user_back() : nullptr; }

Value* firstOperand(Value* value) { return llvm::cast<llvm::User>(value)->getOperand(0); }

/// The bit-field that `cleared`, which is `storage & mask`, makes room for.
std::optional<BitField> clearedBitField(const Term& pointer, const Value* cleared) {
  const llvm::APInt* mask = constantOperand(cleared, Instruction::And);
  unsigned shift = 0;
  unsigned bits = 0;
  if (mask == nullptr || !(~*mask).isShiftedMask(shift, bits)) return std::nullopt;
  return findBitField(pointer, shift, bits);
}

bool isStoredBack(LoadInst& load) {
  Value* user = soleUser(&load);
  if (user != nullptr) user = soleUser(user);
  if (user != nullptr && llvm::Operator::getOpcode(user) == Instruction::Or) user = soleUser(user);
  const auto* store = dyn_cast_or_null<StoreInst>(user);
  return store != nullptr && store->getPointerOperand() == load.getPointerOperand();
}

bool isOnlyCalled(LoadInst& load) {
  const auto* call = dyn_cast_or_null<CallBase>(soleUser(&load));
  return call != nullptr && call->getCalledOperand() == &load;
}

/// Whether it is one piece of a record on its way into registers, or the table of virtual methods.
bool isPlumbing(LoadInst& load, const AliasClass& alias) {
  if (alias == AliasClass{}) return true;
  return load.getType()->isPointerTy() && llvm::all_of(load.users(), [](llvm::User* user) {
           auto* entry =
               isa<llvm::GEPOperator>(user) ? dyn_cast_or_null<LoadInst>(soleUser(user)) : nullptr;
           return entry != nullptr && isOnlyCalled(*entry) &&
                  llvm::cast<llvm::GEPOperator>(user)->getSourceElementType()->isPointerTy() &&
                  llvm::cast<llvm::GEPOperator>(user)->hasAllConstantIndices();
         });
}

/// An explanation must not lean on other internal values.
std::string phraseFor(const Expr& label) {
  if (!label.contains(Op::Internal)) return model::print(label);
  if (label.is(Op::Member)) return "the field " + label.text();
  if (label.is(Op::Call)) return "a length";
  const bool isOfNamed = label.is(Op::Index) && !label[0].contains(Op::Internal);
  return isOfNamed ? "an element of " + model::print(label[0]) : "a value in memory";
}

/// Whether the place is past what the pointer surely points to, as `p[1]` is, or is in a string.
bool isBeyondPointee(const Expr& place, const model::Type& type) {
  if (place.is(Op::Deref) && type.bits == 8 && type.kind != model::Type::Kind::Bool) return true;
  for (const Expr* part = &place; !part->operands().empty(); part = &(*part)[0])
    if (part->is(Op::Index) && ((*part)[0].is(Op::Slot) || (*part)[0].is(Op::Cast))) return true;
  return false;
}

} // namespace

void Lifter::readVariable(LoadInst& load, const Variable& variable) {
  Term value = read(variable);
  if (value.expr.is(Op::Slot) && mayGoStale(load, variable)) {
    const Expr current = value.expr;
    value = temporary(value, labelled(current));
    append(model::Assign{static_cast<model::SlotId>(value.expr.value()), current});
  }
  terms_[&load] = std::move(value);
}

void Lifter::assignVariable(StoreInst& store, const Variable& variable) {
  if (!variable.scalar) return;
  const model::SlotId slot = draft_.slotOf(variable);
  const bool isUntyped = variable.declaration == nullptr && !variable.isResult;
  Term value;
  if (isUntyped && variable.stores.size() == 1) {
    value = number(store.getValueOperand());
    Term& held = temporaries_[&variable] = value;
    if (value.isKnown() && !value.isConstant()) held.expr = model::slot(slot);
    labels_[slot] = model::internal("value");
  } else {
    value = assigned(store.getValueOperand(), variable.type);
    subject_.flows.unite(subject_.flowOf(variable), value.flow);
  }
  if (value.isKnown())
    append(model::Assign{slot, value.expr});
  else
    append(model::Opaque{.slot = slot});
}

std::optional<Lifter::Access> Lifter::accessOf(const Term& pointer, const Value* address,
                                               llvm::Type* type) {
  const AliasClass alias = subject_.module.aliasing.ofAccess(address, type);
  const Term target = isRecordable(type) ? places_.pointingAt(pointer, type) : Term{};
  const auto scalar = scalarOf(target.pointee);
  const bool isPiece = target.expr.is(Op::Cast) && target.expr[0].is(Op::AddressOf);
  if (!target.isKnown() || !scalar || (isPiece && alias == AliasClass{})) return std::nullopt;
  const Expr place = dereferenced(target.expr);
  if (place.is(Op::Member) && place.text().starts_with("_vptr")) return std::nullopt;
  Term value{.type = *scalar, .pointee = pointeeOf(target.pointee)};
  const Variable* variable = subject_.variables.at(address);
  value.flow = variable != nullptr && variable->scalar ? subject_.flowOf(*variable)
                                                       : subject_.flowOf(alias, pointer.flow);
  // A reference, like the `this` that a lambda holds, is named and not read.
  if (isReference(target.pointee)) value.expr = addressOf(place);
  if (place == model::name("this")) value.expr = place;
  return Access{place, value, alias};
}

void Lifter::noteTouch(Step& step, const Access& access, Origin origin, bool writes) {
  if (origin.pointer == nullptr) return;
  llvm::APInt offset(64, origin.offset, /*isSigned=*/true);
  Value* root =
      origin.pointer->stripAndAccumulateConstantOffsets(subject_.module.layout, offset, true);
  if (auto* local = dyn_cast<llvm::IntrinsicInst>(root);
      local != nullptr && local->getIntrinsicID() == llvm::Intrinsic::threadlocal_address)
    root = local->getArgOperand(0);
  if (const Variable* pointer = subject_.variables.readBy(root)) {
    if (pointer->isHidden() || isBeyondPointee(access.place, access.value.type)) return;
    root = pointer->storage;
  } else if (const auto* global = dyn_cast<llvm::GlobalVariable>(root)) {
    if (global->isConstant() || global->hasExternalWeakLinkage()) return;
  } else if (subject_.variables.at(root) == nullptr) {
    return;
  }
  const Cell cell{labelled(access.place),
                  access.value.type,
                  access.alias,
                  access.value.flow,
                  (offset.getSExtValue() * 8) + access.shift,
                  access.container};
  if (cell.meaning.contains(Op::Internal) || offset.isNegative() || !offset.isIntN(31)) return;
  subject_.touches.push_back({root, cell, current_, writes});
  step.root = root;
  step.cell = cell.meaning;
}

Term Lifter::addLoad(const Access& access, Origin origin, Reader read) {
  if (access.value.isKnown()) return access.value;
  const Expr label = labelled(access.place);
  const Term value = temporary(access.value, label);
  Step& step = append(
      model::Load{static_cast<model::SlotId>(value.expr.value()), access.place, access.alias});
  record(step, value, stemOf(label), phraseFor(label) + " as read", std::move(read));
  step.capture.shift = access.shift;
  noteTouch(step, access, origin, /*writes=*/false);
  return value;
}

void Lifter::addStore(const Access& access, StoreInst& store, const Term& value) {
  subject_.flows.unite(access.value.flow, value.flow);
  Step& step =
      append(model::Store{access.place, value.isKnown() ? value.expr : Expr(), access.alias});
  noteTouch(step, access, {store.getPointerOperand()}, /*writes=*/true);
  const Variable* local =
      subject_.variables.at(llvm::getUnderlyingObject(store.getPointerOperand()));
  const bool outlivesLoop = local != nullptr && draft_.region->kind == Region::Kind::Loop &&
                            !subject_.regions.contains(*draft_.region, local->declaredIn);
  if (local != nullptr && !outlivesLoop) return;
  const Expr label = labelled(access.place);
  record(step, access.value, "new_" + stemOf(label), phraseFor(label) + " as written",
         [&store](ProbeBuilder&) { return store.getValueOperand(); });
  step.capture.shift = access.shift;
  step.capture.address = store.getPointerOperand();
}

bool Lifter::loadBitField(LoadInst& load, const Term& pointer) {
  if (!load.getType()->isIntegerTy() || !pointer.isKnown() || scalarOf(pointer.pointee))
    return false;
  if (isStoredBack(load) && clearedBitField(pointer, soleUser(&load))) return true;
  const unsigned width = load.getType()->getIntegerBitWidth();
  Value* last = &load;
  const auto next = [&](unsigned opcode) {
    const llvm::APInt* constant = constantOperand(soleUser(last), opcode);
    if (constant != nullptr) last = soleUser(last);
    return constant;
  };
  const auto distance = [&](unsigned opcode) {
    const llvm::APInt* constant = next(opcode);
    return constant == nullptr ? 0 : static_cast<unsigned>(constant->getLimitedValue(width));
  };
  const unsigned up = distance(Instruction::Shl);
  unsigned down = distance(Instruction::AShr);
  if (last == &load) down = distance(Instruction::LShr);
  auto field = down >= up ? findBitField(pointer, down - up, width - down) : std::nullopt;
  if (const llvm::APInt* mask = field || up != 0 ? nullptr : next(Instruction::And))
    field = findBitField(pointer, down, mask->countr_one());
  if (!field) return false;
  const AliasClass alias =
      subject_.module.aliasing.ofAccess(load.getPointerOperand(), load.getType());
  const Term value{.type = field->type, .flow = subject_.flowOf(alias, pointer.flow)};
  const Term loaded = addLoad({field->expr, value, alias, field->shift}, {load.getPointerOperand()},
                              [&load](ProbeBuilder&) { return &load; });
  terms_[last] = loaded;
  return true;
}

bool Lifter::storeBitField(StoreInst& store, const Term& pointer) {
  Value* stored = store.getValueOperand();
  if (!stored->getType()->isIntegerTy() || !pointer.isKnown() || scalarOf(pointer.pointee))
    return false;
  const bool isMerged = llvm::Operator::getOpcode(stored) == Instruction::Or;
  Value* bits = isMerged ? llvm::cast<llvm::User>(stored)->getOperand(1)
                         : ConstantInt::get(stored->getType(), 0);
  auto field = clearedBitField(pointer, isMerged ? firstOperand(stored) : stored);
  if (!field) {
    field = findBitField(pointer, 0, stored->getType()->getIntegerBitWidth());
    bits = stored;
  }
  if (!field) return false;
  if (const auto* constant = dyn_cast<ConstantInt>(bits))
    bits = ConstantInt::get(bits->getType(), constant->getValue().lshr(field->shift));
  else if (field->shift != 0 && constantOperand(bits, Instruction::Shl) != nullptr)
    bits = firstOperand(bits);
  if (const llvm::APInt* mask = constantOperand(bits, Instruction::And);
      mask != nullptr && mask->isMask(field->type.bits))
    bits = firstOperand(bits);
  const AliasClass alias =
      subject_.module.aliasing.ofAccess(store.getPointerOperand(), stored->getType());
  const Term slot{.type = field->type, .flow = subject_.flowOf(alias, pointer.flow)};
  addStore({field->expr, slot, alias, field->shift}, store, converted(number(bits), field->type));
  return true;
}

void Lifter::visitLoad(LoadInst& load) {
  if (const Variable* variable = subject_.variables.readBy(&load)) {
    readVariable(load, *variable);
    return;
  }
  Value* address = load.getPointerOperand();
  const Term pointer = term(address);
  if (load.isSimple() && loadBitField(load, pointer)) return;
  const auto access = accessOf(pointer, address, load.getType());
  const Expr label = access ? labelled(access->place) : Expr();
  const bool isErrno = label == model::name("errno");
  Term value;
  if (isOnlyCalled(load)) {
    if (access) callees_[&load] = stemOf(label);
  } else if (access && load.isSimple() && !isErrno) {
    value = addLoad(*access, {address}, [&load](ProbeBuilder&) { return &load; });
  } else if (access) {
    const Effects effects = subject_.module.effects.of(load, subject_.original);
    value = opaque(load, access->value, stemOf(label), phraseFor(label) + " as read",
                   {.writes = effects.classes()});
  } else if (!isPlumbing(load, subject_.module.aliasing.ofAccess(address, load.getType()))) {
    value = opaque(load, guessType(load), "value", "a value read", {});
  }
  terms_[&load] = std::move(value);
}

void Lifter::visitStore(StoreInst& store) {
  Value* address = store.getPointerOperand();
  const Variable* variable = subject_.variables.at(address);
  if (variable != nullptr && variable->inRegister) {
    assignVariable(store, *variable);
    return;
  }
  const Term pointer = term(address);
  if (pointer.expr == addressOf(model::name("errno"))) return;
  if (store.isSimple() && storeBitField(store, pointer)) return;
  Value* stored = store.getValueOperand();
  const auto access =
      store.isSimple() ? accessOf(pointer, address, stored->getType()) : std::nullopt;
  if (!access) {
    append(model::Opaque{.writes = subject_.module.effects.of(store, subject_.original).classes()});
  } else if (!access->value.isKnown()) { // Binding a reference changes nothing that has a name.
    const model::Type& type = access->value.type;
    Term value = number(stored);
    if (type.isPointer()) value = places_.pointingAt(value, access->value.pointee);
    if (type.isIntegral()) value = converted(std::move(value), type);
    addStore(*access, store, value);
  }
}

} // namespace tacit::instrument
