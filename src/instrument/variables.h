// A function's parameters and locals, while each still has its own stack slot.
#pragma once

#include "instrument/regions.h"
#include "instrument/source_types.h"

#include <llvm/ADT/BitVector.h>

#include <deque>

namespace tacit::instrument {

struct Variable {
  /// An alloca, or an argument that points to a by-value aggregate or to the result.
  Value* storage = nullptr;
  /// Empty for a temporary.
  std::string name;
  const DIType* type = nullptr;
  const llvm::DILocalVariable* declaration = nullptr;
  const BasicBlock* declaredIn = nullptr;
  std::optional<model::Type> scalar;
  /// Whether only plain loads and stores use its address, so that it is a slot in a body.
  bool inRegister = false;
  /// Whether it is where the function builds its result.
  bool isResult = false;
  llvm::SmallVector<StoreInst*, 2> stores;
  unsigned index = 0;

  bool isParameter() const { return declaration != nullptr && declaration->isParameter(); }
  bool isThis() const { return declaration != nullptr && declaration->isObjectPointer(); }
  /// Whether the source has no such name, as with the iterators of a range-based `for`.
  bool isHidden() const { return name.empty() || (declaration->isArtificial() && !isThis()); }
  /// Reads the current value of a scalar.
  Value* load(ProbeBuilder& builder) const;
  /// What the prologue put in a scalar parameter, or null.
  Value* entryValue() const;
};

class Variables {
public:
  Variables(Function& function, TypeIndex& types);

  const std::deque<Variable>& all() const { return variables_; }
  /// In order, `this` included.
  const std::vector<const Variable*>& parameters() const { return parameters_; }
  const Variable* at(const Value* storage) const { return byStorage_.lookup(storage); }
  /// The register variable that `value` is a read of, or null.
  const Variable* readBy(const Value* value) const;

  /// Whether the function returns `value` as it is, or converted.
  bool isReturned(const Value* value) const;

  /// Whether every path to the start of `block` has stored to the variable.
  bool isAssignedAt(const Variable& variable, const BasicBlock* block) const;
  /// Whether some path from the start of `block` reads the variable before storing to it.
  bool isLiveAt(const Variable& variable, const BasicBlock* block) const;

private:
  static void describeSlot(Variable& variable, TypeIndex& types);
  Variable& add(Value* storage);
  void declare(const llvm::DbgVariableRecord& record);
  void markResult();
  void solveDataFlow() const;

  Function& function_;
  std::deque<Variable> variables_;
  std::vector<const Variable*> parameters_;
  llvm::DenseMap<const Value*, Variable*> byStorage_;
  mutable llvm::DenseMap<const BasicBlock*, llvm::BitVector> assigned_;
  mutable llvm::DenseMap<const BasicBlock*, llvm::BitVector> live_;
};

/// Whether the region stores to the variable. The prologue does not count.
bool changes(const Regions& regions, const Region& region, const Variable& variable);

const DIType* resultTypeOf(const Function& function);
/// Whether the result is an integer so wide that it is returned as a record is.
bool comesInPieces(const Function& function);

} // namespace tacit::instrument
