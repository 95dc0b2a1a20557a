#include "instrument/variables.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace tacit::instrument {
namespace {

/// For an object that the caller holds, the debug information goes through a copy of its address.
Value* storageDescribedBy(const llvm::DbgVariableRecord& record) {
  Value* address = record.getAddress();
  const llvm::ArrayRef<std::uint64_t> steps = record.getExpression()->getElements();
  if (address == nullptr || steps.empty()) return address;
  if (steps.size() != 1 || steps[0] != llvm::dwarf::DW_OP_deref) return nullptr;
  for (llvm::User* user : address->users())
    if (auto* store = dyn_cast<StoreInst>(user)) return store->getValueOperand();
  return nullptr;
}

} // namespace

Value* Variable::load(ProbeBuilder& builder) const {
  return builder.CreateLoad(llvm::cast<AllocaInst>(storage)->getAllocatedType(), storage);
}

Value* Variable::entryValue() const {
  for (StoreInst* store : stores)
    if (store->getParent()->isEntryBlock()) return store->getValueOperand();
  return nullptr;
}

const DIType* resultTypeOf(const Function& function) {
  if (function.getSubprogram() == nullptr) return nullptr;
  const llvm::DITypeRefArray types = function.getSubprogram()->getType()->getTypeArray();
  return types.size() == 0 ? nullptr : types[0];
}

bool comesInPieces(const Function& function) {
  return function.getReturnType()->isStructTy() && scalarOf(resultTypeOf(function));
}

Variables::Variables(Function& function, TypeIndex& types) : function_(function) {
  for (Instruction& instruction : llvm::instructions(function))
    if (isa<AllocaInst>(instruction)) add(&instruction);
  for (const Instruction& instruction : llvm::instructions(function))
    for (const llvm::DbgVariableRecord& record :
         llvm::filterDbgVars(instruction.getDbgRecordRange()))
      if (record.getType() == llvm::DbgVariableRecord::LocationType::Declare) declare(record);
  markResult();

  for (Variable& variable : variables_) {
    if (variable.isParameter()) parameters_.push_back(&variable);
    describeSlot(variable, types);
  }
  llvm::sort(parameters_, [](const Variable* a, const Variable* b) {
    return a->declaration->getArg() < b->declaration->getArg();
  });
}

void Variables::describeSlot(Variable& variable, TypeIndex& types) {
  const auto* slot = dyn_cast<AllocaInst>(variable.storage);
  if (slot == nullptr) return;
  if (variable.type == nullptr) variable.type = types.describe(slot->getAllocatedType());
  if (!slot->isStaticAlloca() || slot->isArrayAllocation()) return;
  if (represents(slot->getAllocatedType(), variable.type))
    variable.scalar = scalarOf(variable.type);
  variable.inRegister = !slot->getAllocatedType()->isAggregateType() && isAllocaPromotable(slot);
  for (llvm::User* user : variable.storage->users())
    if (auto* store = dyn_cast<StoreInst>(user); store && store->getPointerOperand() == slot)
      variable.stores.push_back(store);
}

Variable& Variables::add(Value* storage) {
  Variable*& known = byStorage_[storage];
  if (known == nullptr) {
    const auto index = static_cast<unsigned>(variables_.size());
    known = &variables_.emplace_back(Variable{.storage = storage, .index = index});
  }
  return *known;
}

void Variables::declare(const llvm::DbgVariableRecord& record) {
  Value* storage = storageDescribedBy(record);
  if (!llvm::isa_and_nonnull<AllocaInst, llvm::Argument>(storage)) return;
  Variable& variable = add(storage);
  if (variable.declaration != nullptr) return;
  variable.declaration = record.getVariable();
  variable.name = variable.declaration->getName().str();
  variable.type = variable.declaration->getType();
  variable.declaredIn = record.getParent();
}

void Variables::markResult() {
  const auto mark = [&](Value* storage) {
    Variable& variable = add(storage);
    variable.isResult = !variable.isParameter();
    if (variable.type == nullptr) variable.type = resultTypeOf(function_);
  };
  for (llvm::Argument& argument : function_.args())
    if (argument.hasStructRetAttr()) mark(&argument);
  for (BasicBlock& block : function_) {
    const auto* end = dyn_cast<llvm::ReturnInst>(block.getTerminator());
    auto* read = end == nullptr ? nullptr : dyn_cast_or_null<LoadInst>(end->getReturnValue());
    if (read == nullptr) continue;
    // Clang makes the result's slot before any other.
    Value* storage = llvm::getUnderlyingObject(read->getPointerOperand());
    const Variable* variable = at(storage);
    if (variable != nullptr && variable->index == 0 &&
        (variable->declaration == nullptr || asRecord(resultTypeOf(function_)) != nullptr))
      mark(storage);
  }
}

const Variable* Variables::readBy(const Value* value) const {
  const auto* load = dyn_cast<LoadInst>(value);
  const Variable* variable = load == nullptr ? nullptr : at(load->getPointerOperand());
  return variable != nullptr && variable->inRegister ? variable : nullptr;
}

bool Variables::isReturned(const Value* value) const {
  return llvm::any_of(value->users(), [&](const llvm::User* user) {
    const Variable* target = isa<StoreInst>(user) ? at(user->getOperand(1)) : nullptr;
    return isa<llvm::ReturnInst>(user) || (target != nullptr && target->isResult) ||
           (isa<llvm::CastInst>(user) && isReturned(user));
  });
}

void Variables::solveDataFlow() const {
  const llvm::BitVector none(variables_.size());
  const auto order = llvm::to_vector(llvm::ReversePostOrderTraversal<Function*>(&function_));
  llvm::DenseMap<const BasicBlock*, llvm::BitVector> stored;
  for (const BasicBlock* block : order) {
    assigned_[block] = llvm::BitVector(variables_.size(), !block->isEntryBlock());
    llvm::BitVector& reads = live_[block] = none;
    llvm::BitVector& writes = stored[block] = none;
    for (const Instruction& instruction : *block) {
      const Variable* variable = at(llvm::getLoadStorePointerOperand(&instruction));
      if (variable == nullptr) continue;
      if (isa<StoreInst>(instruction)) writes.set(variable->index);
      if (!writes.test(variable->index)) reads.set(variable->index);
    }
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (const BasicBlock* block : order) {
      llvm::BitVector after = assigned_[block];
      after |= stored[block];
      for (const BasicBlock* next : llvm::successors(block)) {
        changed = changed || assigned_[next].test(after);
        assigned_[next] &= after;
      }
    }
    for (const BasicBlock* block : llvm::reverse(order)) {
      llvm::BitVector needed = none;
      for (const BasicBlock* next : llvm::successors(block)) needed |= live_[next];
      needed.reset(stored[block]);
      changed = changed || needed.test(live_[block]);
      live_[block] |= needed;
    }
  }
}

bool Variables::isAssignedAt(const Variable& variable, const BasicBlock* block) const {
  if (assigned_.empty()) solveDataFlow();
  return assigned_.at(block).test(variable.index);
}

bool Variables::isLiveAt(const Variable& variable, const BasicBlock* block) const {
  if (live_.empty()) solveDataFlow();
  return live_.at(block).test(variable.index);
}

bool changes(const Regions& regions, const Region& region, const Variable& variable) {
  return llvm::any_of(variable.stores, [&](const StoreInst* store) {
    return !store->getParent()->isEntryBlock() && regions.contains(region, store->getParent());
  });
}

} // namespace tacit::instrument
