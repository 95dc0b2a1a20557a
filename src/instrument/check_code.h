// Writes the code of checks, which gives up on a claim as soon as a value proves absent.
#pragma once

#include "base/error.h"
#include "instrument/ir.h"

namespace tacit::instrument {

/// A line of the spec cannot be compiled in. The message says why.
class LeftOut : public Error {
public:
  using Error::Error;
};

enum class Odds : std::uint8_t { Likely, Unknown, Unlikely };

/// Appends to blocks that have no terminator yet.
class CheckCode : public ProbeBuilder {
public:
  /// Takes the place of `end`, a terminator, which is erased.
  explicit CheckCode(Instruction* end);

  BasicBlock* newBlock();
  /// Ends the present block with a jump to `block`, and goes on there.
  void enter(BasicBlock* block);
  /// Goes on only if `condition` holds, and otherwise to `absent`.
  void require(Value* condition, Odds odds = Odds::Likely);
  /// The same, if the bytes from `first` to `last` at `pointer` can be read. They span at most a
  /// page.
  void requireReadable(Value* pointer, std::uint64_t first, std::uint64_t last);
  /// Leaves no reachable code behind if `write` throws `LeftOut`.
  void attempt(llvm::function_ref<void()> write);
  /// Code that goes before this runs before all else that is written here.
  Instruction* head() const { return head_; }

  BasicBlock* absent = nullptr;

private:
  Instruction* head_ = nullptr;
};

/// Whether it is a branch that `requireReadable` wrote. Its second successor is for a failure.
bool dependsOnAProbe(const Instruction& end);

/// Keeps the optimiser from knowing that the object is uninitialised. It would otherwise be free to
/// give two reads of an unchanged field two values.
void assumeInitialised(ProbeBuilder& builder, Value* pointer);

} // namespace tacit::instrument
