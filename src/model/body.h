// The body of a point as a small acyclic program over source names. With a row's key it gives
// the path that ran, and so what each column means and what each condition says.
//
// Expressions here are exact: every operation that can wrap sits in a cast, and pointer arithmetic
// is in elements of the pointer's source type. Their leaves are constants, slots and the names of
// things in memory (globals, references, aggregates, locals whose address escapes). Memory is read
// only by `Load`; elsewhere a place appears only under `AddressOf` or as an array that decays.
#pragma once

#include "model/expr.h"

#include <cstdint>
#include <variant>
#include <vector>

namespace tacit::model {

using ColumnId = std::uint32_t;
using SlotId = std::uint32_t;
using BlockId = std::uint32_t;
inline constexpr std::uint32_t kNone = UINT32_MAX;

/// Which memory an access can touch. Two accesses may overlap only if their `scalar`s are equal
/// or one is zero, and their `object`s are equal or one is zero.
struct AliasClass {
  /// A hash of the width and kind (integer, pointer, float). Zero for a whole aggregate, a member
  /// of a union, and the length of a container.
  std::uint32_t scalar = 0;
  /// A hash of the struct and field, or of the variable. Zero when reached through a bare pointer.
  std::uint32_t object = 0;

  bool mayOverlap(const AliasClass& other) const {
    return (scalar == other.scalar || scalar == 0 || other.scalar == 0) &&
           (object == other.object || object == 0 || other.object == 0);
  }
  friend auto operator<=>(const AliasClass&, const AliasClass&) = default;
};

/// `slot = value`, for a variable that lives in a register or for a temporary.
struct Assign {
  SlotId slot = kNone;
  Expr value;
};

/// `slot = place`. The place may also be `strlen(e)` or `len(e)`.
struct Load {
  SlotId slot = kNone;
  Expr place;
  AliasClass alias;
  /// The value read. `kNone` if a fixed column or an earlier statement is sure to give it.
  ColumnId column = kNone;
};

/// `place = value`.
struct Store {
  Expr place;
  Expr value;
  AliasClass alias;
  /// What that address holds when the point ends. `kNone` if a fixed column gives it, or if the
  /// place dies with the call.
  ColumnId column = kNone;
};

/// A step that is not looked into: a call, an inner loop or one of its results, a volatile or
/// atomic access, an operation that the language lacks.
struct Opaque {
  SlotId slot = kNone;
  ColumnId column = kNone;
  /// What the step is known to depend on: a call's arguments, the variables that a loop reads.
  std::vector<Expr> inputs;
  /// The memory that it may change. One class of zeros means any.
  std::vector<AliasClass> writes;
  /// The name of the function, for a direct call.
  std::string callee;
};

/// `slot = condition ? ifTrue : ifFalse` with no branch, which includes a comparison used as a
/// number. The outcome is bit `bit` of the key.
struct Select {
  SlotId slot = kNone;
  Expr condition;
  Expr ifTrue;
  Expr ifFalse;
  std::uint32_t bit = 0;
};

using Statement = std::variant<Assign, Load, Store, Opaque, Select>;

struct Block {
  enum class End : std::uint8_t {
    Jump,   ///< To the one successor.
    Branch, ///< On `value`: successor 0 if it is false, 1 if it is true.
    Switch, ///< On `value`: successor `i + 1` if it is in `cases[i]`, else successor 0.
    Choice, ///< On nothing that can be stated: which exit a loop took, whether a call threw.
    Return, ///< The function returns `value`, which is `Unknown` unless it is a scalar.
    Repeat, ///< The loop goes round again.
    Leave,  ///< The loop is left.
    Abort,  ///< No way on to a normal end: `abort`, a failed assertion, a throw.
  };

  std::vector<Statement> statements;
  End end = End::Return;
  Expr value;
  /// Each has a higher id than this block.
  std::vector<BlockId> successors;
  /// Integer literals.
  std::vector<std::vector<Expr>> cases;
  /// The key holds the index of the successor taken in `width()` bits from here, all in one word.
  std::uint32_t bit = 0;
  std::uint32_t line = 0;

  unsigned width() const;
};

} // namespace tacit::model
