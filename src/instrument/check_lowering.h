// Turns the expressions of a spec into code at the start and the end of a call or an iteration.
#pragma once

#include "instrument/check_interior.h"
#include "instrument/check_witnesses.h"
#include "instrument/runtime.h"
#include "instrument/spec_names.h"
#include "instrument/subject.h"
#include "model/contract.h"

namespace tacit::instrument {

/// A function or loop that has been given one entry and one exit to write checks at. Those of a
/// loop are its head and its jump back.
struct CheckedPoint {
  const model::Point& point;
  Function& function;
  const Variables& variables;
  const SpecNames& names;
  Runtime& runtime;
  CheckCode& entry;
  /// Null if the function never returns.
  CheckCode* exit = nullptr;
  /// Where the returned value is at the exit. Null if there is none that can be read.
  Value* result = nullptr;
  const Effects& effects;
  /// The parameters that the function stores through, if it has no other way to write far memory.
  std::optional<std::vector<Expr>> writtenThrough;
  const KeptInternals& internals;
  /// Null for a function.
  const CheckedLoop* loop = nullptr;
  /// The entry of the function, and whether the call may free memory.
  CheckCode& callEntry;
  bool callMayFree = false;
  /// Whether the code is only to be reasoned about, so that it may read what is not there.
  bool isTrial = false;
};

/// Every method throws `LeftOut` for what it cannot express.
class Lowering {
public:
  explicit Lowering(const CheckedPoint& target) : target_(target), witnesses_(target.point) {}

  /// Writes code that goes on only if the invariant is sure to be broken, and reports that.
  /// Otherwise it jumps to `next`. Gives the report.
  Instruction* check(const model::Invariant& invariant, const CheckLabel& label, bool atExit,
                     BasicBlock* next);

private:
  /// An object in memory: a part of the `size` bytes at `base`.
  struct Location {
    Quantity base;
    std::uint64_t size = 0;
    const DIType* type = nullptr;
    std::uint64_t bitOffset = 0;
    const DIDerivedType* bitField = nullptr;
  };

  /// A value of the entry, kept for the exit.
  struct Kept {
    Quantity quantity;
    Value* isPresent = nullptr;
  };

  /// What an expression's meaning and code depend on, besides the function.
  struct Context {
    CheckCode* code = nullptr;
    /// Whether places mean their value on entry.
    bool isOld = false;
    /// Whether the code is for a check further on, and so has no witnesses.
    bool isAhead = false;
    /// Whether that check will compare what is read now with what it reads itself.
    bool isKept = false;
    /// At the entry, whether the line in hand will be looked at.
    Value* isNeeded = nullptr;
    /// Whether memory is read at the exit in place of the entry.
    bool isLate = false;
    std::vector<std::pair<Expr, Quantity>> bound;
  };

  CheckCode& code() const { return *context_.code; }
  bool isAtExit() const { return context_.code != &target_.entry; }

  // check_lowering.cpp
  void showGuardsVariables(const Expr& guard);
  bool testGuardLast(const Expr& guard, const Expr& claim, BasicBlock* next);
  bool testGuardAtExit(const Expr& guard, BasicBlock* next);
  void requireGuard(const Expr& guard, BasicBlock* next);
  Value* heldOnEntry(const Expr& guard);
  Kept evaluateOnEntry(Value* isNeeded, llvm::function_ref<Quantity()> evaluate);
  Quantity kept(const Expr& leaf);
  /// Goes on only if `expr` is sure to be as `wanted`.
  void test(const Expr& expr, bool wanted, BasicBlock* otherwise, Odds odds = Odds::Unknown);
  void testQuantifier(const Expr& expr, bool wanted, BasicBlock* otherwise);
  Value* truthOf(const Expr& expr);
  Quantity valueOf(const Expr& expr, bool isShown = true);
  Quantity leafValue(const Expr& leaf, bool isShown);
  Quantity conditional(const Expr& expr);
  Quantity extremum(const Expr& call);
  Quantity converted(const Expr& cast, bool isShown);

  // check_places.cpp
  const Variable* parameterNamed(const Expr& name) const;
  const Variable* localNamed(const Expr& name) const;
  bool isByValue(const Expr& place) const;
  Quantity parameterValue(const Variable& parameter);
  Quantity argumentOfCall(const Expr& name, bool isShown);
  Quantity readLeaf(const Expr& leaf);
  Quantity stringFunction(const Expr& call);
  Quantity pointerOf(const Expr& expr);
  Location locate(const Expr& place);
  Location locateName(const Expr& name);
  Location locateVariable(const Quantity& storage);
  Location locateResult();
  Location locateElement(const Expr& pointer, const Expr& index);
  Location memberOf(Location object, const std::string& name);
  static Location targetOf(const Quantity& pointer);
  Quantity read(const Location& location);
  Quantity readContainer(const Location& location, const Container& container);
  Quantity readPointer(const Location& location, std::uint64_t offset, const DIType* pointee);
  Value* load(const Location& location, std::uint64_t offset, llvm::Type* type);
  void requireInBounds(Value* condition);
  void requireReadable(const Location& location, std::uint64_t offset, std::uint64_t bytes);
  void requireUnwritten(const AliasClass& memory) const;
  void dependOn(const Quantity& pointer, std::uint64_t offset);

  const CheckedPoint& target_;
  Witnesses witnesses_;
  Context context_;
  /// Bounds the code of one line, since a condition that is used as a number is written twice.
  std::uint32_t steps_ = 0;
  std::uint32_t reach_ = 0;

  std::map<Expr, Value*> guards_;
  std::map<std::pair<Value*, Expr>, Kept> kept_;
  std::map<const Variable*, Quantity> parameters_;
  /// The parameters' values, and those of them that `assumeInitialised` has been given.
  std::set<Value*> roots_;
  std::set<Value*> initialised_;
  Value* freesAtEntry_ = nullptr;
};

} // namespace tacit::instrument
