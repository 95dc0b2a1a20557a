// Turns the instructions of one point into statements over source names.
#pragma once

#include "instrument/draft.h"
#include "instrument/places.h"

namespace tacit::instrument {

/// Blocks must come in an order in which each follows its predecessors. The methods are spread by
/// topic over lifter.cpp, lift_operators.cpp, lift_memory.cpp and lift_calls.cpp.
class Lifter {
public:
  Lifter(Subject& subject, Draft& draft)
      : subject_(subject), draft_(draft),
        places_(subject.module.types, subject.module.layout, subject.isCxx) {}

  /// Adds all but the terminator to `node`. The calls below then refer to the block's end.
  void lift(BasicBlock& block, Node& node);

  Term term(Value* value);
  /// Like `term`, but a condition becomes 0 or 1 through a `Select`.
  Term number(Value* value);
  /// `value` as a variable of `type` would hold it.
  Term assigned(Value* value, const DIType* type);
  Term read(const Variable& variable);
  /// The flows that meet in a loop's condition. Only their path columns are worth comparing.
  const std::set<Flow>& loopBounds() const { return loopBounds_; }
  void noteLoopCondition(Value* condition);

private:
  /// A scalar in memory that the program reads or writes.
  struct Access {
    Expr place;
    Term value;
    AliasClass alias;
    unsigned shift = 0;
    std::optional<Container> container;
  };
  /// An address as a base and a constant distance.
  struct Origin {
    Value* pointer = nullptr;
    std::int64_t offset = 0;
  };
  using Reader = std::function<Value*(ProbeBuilder&)>;

  // lifter.cpp
  void visit(Instruction& instruction);
  void visitOperator(Instruction& instruction);
  void visitPhi(llvm::PHINode& phi);
  void visitSelect(llvm::SelectInst& select);
  Term merged(llvm::Type* type, std::vector<Term>& terms);
  Term constant(llvm::Constant& constant);
  Term addressOfVariable(const Variable& variable) const;
  Term guessType(const Value& value);
  Term temporary(Term prototype, Expr label);
  Term opaque(Instruction& instruction, Term prototype, const std::string& stem,
              const std::string& what, model::Opaque statement);
  std::vector<Expr> inputsOf(llvm::iterator_range<llvm::Use*> operands);
  Expr labelled(const Expr& expr) const;
  Step& append(model::Statement statement);
  void record(Step& step, const Term& value, const std::string& stem, std::string explanation,
              Reader read);

  // lift_operators.cpp
  std::optional<Term> pure(llvm::Operator& operation);
  std::optional<Term> integerOperator(llvm::Operator& operation);
  std::optional<Term> floatOperator(llvm::Operator& operation);
  std::optional<Term> conversion(llvm::Operator& operation);
  std::optional<Term> pointerDifference(llvm::Operator& operation);
  std::optional<Term> extracted(llvm::ExtractValueInst& extract);
  Term compare(llvm::CmpInst& comparison);
  Term element(llvm::GEPOperator& element, const Term& base);
  Term calculate(Op op, Value* left, Value* right, Signedness signedness);

  // lift_memory.cpp
  void visitLoad(LoadInst& load);
  void visitStore(StoreInst& store);
  void readVariable(LoadInst& load, const Variable& variable);
  void assignVariable(StoreInst& store, const Variable& variable);
  bool loadBitField(LoadInst& load, const Term& pointer);
  bool storeBitField(StoreInst& store, const Term& pointer);
  std::optional<Access> accessOf(const Term& pointer, const Value* address, llvm::Type* type);
  Term addLoad(const Access& access, Origin origin, Reader read);
  void addStore(const Access& access, StoreInst& store, const Term& value);
  void noteTouch(Step& step, const Access& access, Origin origin, bool writes);

  // lift_calls.cpp
  void visitCall(CallBase& call);
  std::optional<Term> intrinsic(llvm::IntrinsicInst& call);
  std::optional<Term> libraryCall(CallBase& call, LibraryCall::Kind kind);
  std::optional<Term> containerCall(CallBase& call, LibraryCall::Kind kind);
  std::optional<Term> smartPointerCall(CallBase& call, LibraryCall::Kind kind);
  std::optional<Term> getterCall(CallBase& call);
  const Function* visibleCallee(const CallBase& call) const;
  std::string calleeName(CallBase& call);

  Subject& subject_;
  Draft& draft_;
  Places places_;
  Node* node_ = nullptr;
  /// The instruction being lifted, and where probes go that precede and follow it.
  Instruction* current_ = nullptr;
  Instruction* before_ = nullptr;
  Instruction* after_ = nullptr;
  llvm::DenseMap<const Value*, Term> terms_;
  llvm::DenseMap<const BasicBlock*, Node*> nodes_;
  /// The conditions that the current block has turned into numbers.
  llvm::DenseMap<const Value*, Term> numbers_;
  /// What a temporary with one store holds, since it has no declared type.
  llvm::DenseMap<const Variable*, Term> temporaries_;
  /// How a person would name each slot.
  llvm::DenseMap<model::SlotId, Expr> labels_;
  /// The names of the function pointers that are read only to be called.
  llvm::DenseMap<const Value*, std::string> callees_;
  std::set<Flow> loopBounds_;
};

/// A short name for the value of `place`: its last member or variable.
std::string stemOf(const Expr& place);

} // namespace tacit::instrument
