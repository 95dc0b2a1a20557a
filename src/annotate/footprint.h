// The memory that a C function or loop touches, worked out from its code.
#pragma once

#include "annotate/code.h"

#include <functional>
#include <span>

namespace tacit::annotate {

/// In the forms of intervals.h, over the state at the start. A local is its slot.
struct Access {
  model::Expr place;
  const SourceType* type = nullptr;
  bool writes = false;
  /// When it is sure to happen. `Unknown` if that cannot be said.
  model::Expr when;
};

/// A call that passes two pointers into one array.
struct SharedArguments {
  std::string callee;
  std::size_t first = 0;
  std::size_t second = 0;
  /// Whether they are sure to point to different elements.
  bool differ = false;
};

struct Footprint {
  std::vector<Access> accesses;
  std::vector<SharedArguments> shared;
  /// Why it may write more than that, or empty.
  std::string obstacle;
};

/// What a function's own code does not show.
struct Surroundings {
  /// The footprint of a call's callee, without its locals.
  std::function<Footprint(const Code& call)> callee;
  /// Comparisons of locals that hold at the head of a loop, by its offset. They bound the
  /// subscripts that the loop's test does not.
  std::multimap<Int, model::Expr> invariants;
};

/// `values` has each local's value at the start of `code`.
Footprint footprintOf(const Listing& listing, const Code& code, std::vector<model::Expr> values,
                      const Surroundings& around);

enum class Drift : std::uint8_t { Up, Down, Any };

/// The locals in registers that `code` assigns to, by slot, and which way it moves them.
std::map<std::size_t, Drift> driftsIn(const Listing& listing, const Code& code);

} // namespace tacit::annotate
