// What checks need from the inside of a function: its loops, their variables and its `$values`.
#pragma once

#include "instrument/check_arithmetic.h"
#include "instrument/draft.h"
#include "instrument/spec_lines.h"

namespace tacit::instrument {

/// The `$values` of one call or iteration, each put aside when the program has it.
class KeptInternals {
public:
  KeptInternals() = default;
  /// Adds the code that keeps those which `lines` name.
  KeptInternals(const Draft& draft, std::span<const SpecLine> lines);

  /// At the start, none has a value.
  void forget(CheckCode& code) const;
  /// Goes on only if the path has given it one. Throws `LeftOut` if the code has no such value.
  Quantity read(CheckCode& code, const Expr& name) const;

private:
  struct Slot {
    AllocaInst* word = nullptr;
    AllocaInst* isSet = nullptr;
    model::Type type;
  };

  void keep(const Step& step);

  std::map<Expr, Slot> slots_;
};

struct CheckedLoop {
  BasicBlock* head = nullptr;
  /// The jump back to the head.
  Instruction* repeat = nullptr;
  /// The parameters and locals that are in sight at its head.
  std::map<std::string, const Variable*> variables;
  Effects effects;
};

/// A function as `tacit learn` sees it. Make this before any function of the module has checks,
/// which would hide that it is a getter.
class Interior {
public:
  /// Reshapes `code`, which is the function or a clone of it, without changing what it does.
  Interior(ModuleFacts& module, const Function& function, Function& code);

  /// By ordinal.
  std::vector<model::Point> points() const;
  const Variables& variables() const { return subject_.variables; }
  /// The function has ordinal 0.
  const Draft& draft(std::uint32_t ordinal) const;
  /// Valid only until checks are added.
  CheckedLoop loop(std::uint32_t ordinal);

private:
  Subject subject_;
  std::deque<Draft> drafts_;
};

/// Whether some line is about a loop, or names a `$value` that the point has.
bool needsInterior(const model::Point& point, std::span<const SpecLine> lines);

} // namespace tacit::instrument
