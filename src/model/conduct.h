// What a path does on its way, as a spec's details speak of it: the calls that it makes, the inner
// loops that it enters and how it leaves them, and what it stores where no line can name the place.
#pragma once

#include "model/point.h"

#include <map>
#include <optional>

namespace tacit::model {

/// A step of a path, with some of the values that go into it.
struct Act {
  /// A callee, or the name that `withConductStated` gives to another kind of step.
  std::string step;
  std::vector<Expr> values;

  friend bool operator==(const Act&, const Act&) = default;
};

inline constexpr std::string_view kLoopStep = "(loop)";
inline constexpr std::string_view kStoreStep = "(store)";

/// `called("f", a, b)`, `entered(a, b)` or `stored(a)`.
Expr claimOf(const Act& act);
/// The reverse. Nothing for any other expression.
std::optional<Act> actOf(const Expr& claim);

/// A call whose result is ignored is made for its effect, even if that is not on memory.
inline bool hasEffect(const Opaque& call) { return !call.writes.empty() || call.slot == kNone; }

/// The last input of an inner loop's step is a string that changes whenever its code does.
const Expr* codeOfLoop(const Opaque& step);

/// A `$name` for each block that ends in a choice. Its value is the index of the successor taken.
std::map<BlockId, Expr> waysOut(const Point& point);

/// The same point, whose rows read the same. Its choices are switches on `waysOut`. Its inner
/// loops, stores to locals and stores of constants are steps with a callee; the last also get the
/// address.
Point withConductStated(Point point);

} // namespace tacit::model
