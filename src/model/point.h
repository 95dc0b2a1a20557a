// What is known of a function or loop before it runs. `wire/row.h` gives the layout of its rows.
#pragma once

#include "model/body.h"
#include "model/expr.h"
#include "model/type.h"

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace tacit::model {

/// Values are related only if they meet in the data flow, which puts them in one class.
using Comparability = std::int32_t;
inline constexpr Comparability kComparableWithNone = -1;
inline constexpr Comparability kComparableWithAll = -2;

constexpr bool comparable(Comparability a, Comparability b) {
  return a != kComparableWithNone && b != kComparableWithNone &&
         (a == b || a == kComparableWithAll || b == kComparableWithAll);
}

struct Column {
  enum class Time : std::uint8_t {
    Entry, ///< On entry to the function, or at the head of the iteration.
    Exit,  ///< On return, or when the iteration ends, whether it repeats or leaves.
    Path,  ///< When its statement runs.
  };

  Time time = Time::Entry;
  /// For a fixed column, what it holds at its time: `n`, `s.b`, `r->count`, `len(v)`, `return`,
  /// `return.x`, `return->next`; at a loop also `old(n)`, from the function's entry. For a path
  /// column, a `$name` that is unique in the point, used if the entry state cannot explain it.
  Expr meaning;
  Type type;
  Comparability comparability = kComparableWithNone;
  /// The key bit that is set when the value is absent, or `kNone`. Columns may share one.
  std::uint32_t absentBit = kNone;
  /// For a fixed column of a variable that lives in a register, the slot that holds it.
  SlotId slot = kNone;
  /// For a fixed column of something in memory.
  AliasClass alias;
  /// For a path column, in words: "the result of parse_value(), line 212".
  std::string explanation;
};

/// The elements of an array, string, container or list, in a row's tail.
struct Sequence {
  enum class Kind : std::uint8_t { Array, String, List };

  Kind kind = Kind::Array;
  /// `object[k]` names an element.
  Expr object;
  /// For a list, the field of each node that is the element: `object[k].field`. If empty, the
  /// element is the node's address.
  std::string field;
  /// The fixed column that counts the elements. Its time is the sequence's, but for `atExit`.
  ColumnId length = kNone;
  /// A fixed column's key bit that is set when the elements could not be read, or `kNone`.
  std::uint32_t absentBit = kNone;
  Type element;
  /// The bytes that an element takes in the tail: 1, 2, 4 or 8. A float is widened to a double.
  std::uint8_t width = 8;
  Comparability elementComparability = kComparableWithNone;
  Comparability indexComparability = kComparableWithNone;
  /// Whether it is read on exit although its length, such as a by-value `n`, is an entry column.
  bool atExit = false;
  /// Whether the point may change it. If not, a program's reading on entry stands for the exit too.
  bool written = false;
};

/// Says that the fields under `object` are a sample of a type's invariant at this point.
struct TypeView {
  std::string type;
  std::string file;
  std::uint32_t line = 0;
  /// The type's base classes, direct or not.
  std::vector<std::string> bases;
  /// `*r` or `*this`. The columns whose meaning lies under it are the fields.
  Expr object;
  /// False for a constructor.
  bool onEntry = true;
  /// False for a destructor.
  bool onExit = true;
};

struct Point {
  enum class Kind : std::uint8_t { Function, Loop };

  Kind kind = Kind::Function;
  /// Qualified in C++. A loop has its function's.
  std::string name;
  /// As a declaration reads: `int ring_push(struct ring *r, int v)`.
  std::string signature;
  /// Absolute and normalised, or empty for an imported point.
  std::string file;
  std::uint32_t line = 0;
  /// A loop's place among its function's loops in source order, from 1. Zero for a function.
  std::uint32_t ordinal = 0;
  std::vector<std::string> parameters;
  /// The parameters passed by value, which mean their entry value even in `ensures`.
  std::vector<std::string> byValue;
  /// Whether it came from another tool's trace.
  bool imported = false;

  /// The fixed columns come first, those of the entry before those of the exit.
  std::vector<Column> columns;
  std::uint32_t fixedColumns = 0;
  std::vector<Sequence> sequences;
  std::vector<TypeView> views;
  /// Entry columns whose values are pure arithmetic, among which polynomial equalities are sought.
  std::vector<ColumnId> polynomialColumns;

  /// At least one.
  std::uint32_t keyWords = 1;
  /// The low bits of the key that flag absent fixed columns. No coarsening clears them.
  std::uint32_t flagBits = 0;
  /// Block 0 is the start. Empty if only the entry and the exit are seen.
  std::vector<Block> blocks;
  std::uint32_t slots = 0;

  /// The same for every build of one function or loop: its file, signature and ordinal.
  std::string identity() const;

  Column::Time timeOf(const Sequence& sequence) const {
    return sequence.atExit ? Column::Time::Exit : columns[sequence.length].time;
  }
};

using PointPtr = std::shared_ptr<const Point>;

struct SourceFile {
  std::string path;
  std::string checksum;
};

/// Code that was compiled without probes, or with fewer than usual.
struct Skipped {
  std::string name;
  std::string file;
  std::uint32_t line = 0;
  std::string reason;

  friend auto operator<=>(const Skipped&, const Skipped&) = default;
};

/// One translation unit or one imported trace.
struct Module {
  std::string name;
  /// The files that its points come from.
  std::vector<SourceFile> sources;
  std::vector<PointPtr> points;
  std::vector<Skipped> skipped;
};

using ModulePtr = std::shared_ptr<const Module>;

} // namespace tacit::model
