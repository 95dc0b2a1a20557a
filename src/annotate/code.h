// A C function's body as a plain tree, with just enough detail to tell what it reads and writes.
#pragma once

#include "annotate/outline.h"
#include "model/expr.h"

namespace tacit::annotate {

struct Code {
  enum class Kind : std::uint8_t {
    Block,       ///< The parts in order, with no value that can be stated.
    Constant,    ///< `value`.
    Local,       ///< Number `value` of `Listing::locals`.
    Global,      ///< `text`.
    Member,      ///< Field `text` of the part.
    Deref,       ///< Also a subscript, as `*(a + i)`.
    AddressOf,   ///< Of the part.
    Operator,    ///< `op` on one or two parts.
    Conditional, ///< `if` or `?:`, always with three parts.
    Conversion,  ///< Of the part to `type`.
    Assign,      ///< The first part gets the second, or with an `op` their combination.
    PostAssign,  ///< The same, but it gives the earlier value.
    Call,        ///< Of the function `text` with identity `callee`, which may be empty.
    Loop,        ///< The parts are the test, the body and the step. `value` is its offset.
    DoLoop,      ///< The same, but the test comes last.
    Switch,      ///< The parts are the value and the body.
    Case,        ///< Where the nearest `switch` may jump to.
    Label,       ///< Where a `goto` may jump to.
    Break,
    Continue,
    Leave, ///< `return`, `goto`, or a call that does not return.
    Assembly,
  };

  Kind kind = Kind::Block;
  model::Op op = model::Op::Unknown;
  const SourceType* type = nullptr;
  Int value = 0;
  std::string text;
  std::string callee;
  std::vector<Code> parts;

  bool is(Kind other) const { return kind == other; }
  bool isLoop() const { return is(Kind::Loop) || is(Kind::DoLoop); }
  bool isAssignment() const { return is(Kind::Assign) || is(Kind::PostAssign); }
  bool has(Kind other) const {
    return is(other) ||
           std::ranges::any_of(parts, [&](const Code& part) { return part.has(other); });
  }
};

struct Local : Variable {
  bool isStatic = false;
  /// Whether only its own name can reach it.
  bool isInRegister = true;
  /// From its declaration to the end of its block.
  Span scope{};
};

struct Listing {
  /// The parameters come first.
  std::vector<Local> locals;
  /// A declaration is an assignment, of an empty block if it has no initialiser.
  Code body;
  /// The globals that it names and that no other file can.
  std::set<std::string> privateGlobals;
};

} // namespace tacit::annotate
