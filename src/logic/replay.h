// Runs a point's body symbolically along one path, to learn what its columns and conditions mean.
//
// Everything here is in *timed form*, the form of an `ensures`: a by-value parameter is its entry
// value, `old(e)` is `e` on entry, and any other name or place is its value on exit.
#pragma once

#include "logic/solver.h"
#include "model/path.h"

#include <unordered_map>
#include <unordered_set>

namespace tacit::logic {

/// The timed form of `place` read on entry.
model::Expr onEntry(const model::Point& point, const model::Expr& place);
/// The form of a `when` or `requires`, for a timed expression over the entry state.
model::Expr withoutOld(const model::Expr& timed);

struct Decision {
  model::BlockId block = 0;
  /// Null for the end of the block.
  const model::Select* select = nullptr;
  /// The condition, or the value switched on. `Unknown` if it cannot be stated.
  model::Expr value;
  /// The index of the successor, or the truth of a select's condition.
  std::uint32_t taken = 0;
};

/// Something that the path leaves behind: the returned value, memory, a loop's variable.
struct Output {
  model::Expr place;
  /// Its column's position in the row, or `kNone` if only `value` gives it.
  std::uint32_t position = model::kNone;
  /// What the path last put there or found there. May be `Unknown`.
  model::Expr value;
  /// False if a later step may have changed it.
  bool certain = false;
  /// Whether a statement of this path writes it.
  bool written = false;
  model::AliasClass alias;
  model::SlotId slot = model::kNone;
  /// If it is uncertain only because of later stores that may overlap it, their places.
  std::vector<model::Expr> rivals;
};

/// An opaque step as it ran.
struct Step {
  const model::Opaque* statement = nullptr;
  /// Its `$name`, or `Unknown`.
  model::Expr result;
  std::vector<model::Expr> inputs;
};

struct Trace {
  model::Path path;
  /// By position in the row. `Unknown` for a column that is absent.
  std::vector<model::Expr> meanings;
  std::unordered_map<model::Expr, model::Type> types;
  std::vector<Decision> decisions;
  std::vector<Output> outputs;
  std::vector<Step> steps;
  /// The pointers that the path reads or writes through, and the values that it divides by.
  std::vector<model::Expr> dereferenced;
  std::vector<model::Expr> divisors;
  /// The values that the path works with, as against those that it ignores or only hands on.
  std::unordered_set<model::Expr> used;
  /// The places, without `old`, that are sure to end as they began.
  std::unordered_set<model::Expr> untouched;
  /// How the body ended. `Jump` if the key was cut short.
  model::Block::End end = model::Block::End::Jump;

  const Output* output(const model::Expr& place) const;
  /// Null unless `value` is the `$name` of a step, as against one of a load.
  const Step* stepGiving(const model::Expr& value) const;
  /// Whether `value`, cast or not, is what an allocator returned.
  bool isAllocation(const model::Expr& value) const;
};

/// Asked when a place is read again after a step that may have changed it: does the column at
/// this position still hold `earlier`? Null assumes not.
using StillHolds =
    std::function<bool(const Trace& soFar, std::uint32_t position, const model::Expr& earlier)>;

/// `path` comes from `followKey` on the same key.
Trace replay(const model::Point& point, std::span<const model::Word> key, model::Path path,
             const StillHolds& stillHolds = {});

} // namespace tacit::logic
