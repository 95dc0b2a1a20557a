// The checks that apply to the rows with one key.
#pragma once

#include "check/compiler.h"
#include "check/result.h"

#include <atomic>
#include <memory>

namespace tacit::check {

/// A line of the spec at one point and moment.
struct Obligation : SpecLine {
  /// In the point's own names.
  model::Invariant invariant;
  bool onEntry = false;
  /// The position of the function, loop or type among all the subjects in sight.
  std::size_t subject = 0;
  /// If not empty, why the line may not belong here.
  std::string doubt;

  Moment moment() const { return onEntry ? Moment::Entry : Moment::Exit; }
};

struct RouteKey {
  enum class Extent : std::uint8_t {
    Whole,
    Unfinished,
    /// Only the flags of the key count, for a row that returned or repeated.
    Ends,
    /// The same, for a row that did neither.
    Start,
  };

  std::vector<model::Word> words;
  Extent extent = Extent::Whole;
  /// Whether a place that is read again is taken to hold what it did before, but at `changed`.
  bool trustsRereads = true;
  std::vector<std::uint32_t> changed;

  friend auto operator<=>(const RouteKey&, const RouteKey&) = default;
};

/// The column at `position` is taken to hold `earlier`.
struct Reread {
  std::uint32_t position = 0;
  model::Expr earlier;
};

/// Nothing if the key names no path.
std::optional<logic::Trace> traceOf(const model::Point& point, const RouteKey& key,
                                    std::vector<Reread>* rereads = nullptr);

struct Route {
  struct Check {
    NodeId guard = kAbsent;
    NodeId holds = kAbsent;
    std::uint32_t obligation = 0;
  };

  /// What the route takes for granted, which each row must bear out.
  struct Premise {
    NodeId holds = kAbsent;
    std::uint32_t position = 0;
    /// The route for the rows that do not, once one has come.
    mutable std::atomic<const Route*> otherwise = nullptr;
  };

  RouteKey key;
  /// The fewest words that follow the key in a row.
  std::size_t columns = 0;
  Program program;
  std::vector<Premise> premises;
  /// Those with one guard are together.
  std::vector<Check> checks;
  /// The obligations that may apply but name a value that these rows lack, with that value.
  std::vector<std::pair<std::uint32_t, model::Expr>> lacking;
};

/// Null if the key names no path.
std::unique_ptr<Route> compileRoute(const model::Point& point,
                                    std::span<const Obligation> obligations, RouteKey key);

/// Whether `ensures` and `step` apply to a row whose body ends so.
bool endsNormally(model::Block::End end);

} // namespace tacit::check
