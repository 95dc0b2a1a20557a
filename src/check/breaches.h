#pragma once

#include "check/point_checks.h"

#include <deque>
#include <unordered_map>

namespace tacit::check {

/// The first sample of a run that broke one obligation.
struct Breach {
  /// Lower is earlier: a row, then a rank among what happened up to it.
  using Order = std::pair<std::uint64_t, std::int64_t>;

  Order order;
  Evidence evidence;
  std::vector<Frame> stack;
  bool stackIsCut = false;
};

/// The breaches of one run. A caller ends after its callees, so each breach gets its stack from the
/// rows that follow it on its thread.
class Breaches {
public:
  static constexpr std::size_t kMostFrames = 64;

  /// Where a row stands in its run.
  struct Site {
    std::uint32_t thread = 0;
    std::uint32_t depth = 0;
    /// Counts the run's rows from 1.
    std::uint64_t row = 0;
  };

  /// Comes after any `follow` of the same row. The result lasts as long as this.
  const Breach& add(const Site& site, const model::Point& point, bool onEntry, Evidence evidence);
  void follow(const Site& site, const model::Point& function);
  /// A function's row matters to `follow` only if its depth is less than this.
  std::uint32_t watchedDepth(std::uint32_t thread) const;

private:
  struct Open {
    Breach* breach = nullptr;
    /// The frames from this depth on are known.
    std::uint32_t known = 0;
    /// Whether the stack holds a loop, whose function has still to end.
    bool inLoop = false;
  };

  std::deque<Breach> breaches_;
  std::unordered_map<std::uint32_t, std::vector<Open>> open_;
  /// The order of the earliest breach inside the call that ended as row `enclosingRow_`.
  Breach::Order enclosed_;
  std::uint64_t enclosingRow_ = 0;
};

} // namespace tacit::check
