// A point's groups, each with its path replayed, beside the paths that no run took.
#pragma once

#include "infer/body_analysis.h"
#include "infer/observation.h"
#include "logic/literals.h"
#include "logic/replay.h"
#include "summary/point_summary.h"

#include <deque>

namespace tacit::infer {

/// One build's summary of the point. Builds with other flags can have other bodies.
struct Variant {
  const summary::PointSummary* summary;
  ControlFlow flow;
};

struct Route {
  const Variant* variant = nullptr;
  /// For an unseen route that could not be followed to its end, only the decisions are known.
  logic::Trace trace;
  /// What each decision that can be stated says, in order.
  std::vector<logic::Literal> literals;
  /// All that is known to hold: those literals, and the values that were returned.
  logic::Cube cube;

  /// Null for a route that no run took.
  const summary::Group* group = nullptr;
  std::optional<Observation> observation;

  const Observation& seen() const { return observation.value(); }
};

class ObservedPoint {
public:
  explicit ObservedPoint(std::span<const summary::PointSummary* const> summaries);
  ObservedPoint(const ObservedPoint&) = delete;
  ObservedPoint& operator=(const ObservedPoint&) = delete;
  ~ObservedPoint() = default;

  const model::Point& point() const { return *variants_.front().summary->point; }
  bool isLoop() const { return point().kind == model::Point::Kind::Loop; }
  const std::deque<Variant>& variants() const { return variants_; }
  const CodeHints& hints() const { return hints_; }
  const logic::TypeOf& types() const { return typeOf_; }
  logic::Subjects& subjects() { return subjects_; }
  const logic::Subjects& subjects() const { return subjects_; }

  const Route& operator[](std::size_t index) const { return routes_[index]; }
  std::size_t size() const { return routes_.size(); }
  const IndexSet& observed() const { return observed_; }
  /// The observed routes on which the call returned or the loop went round again.
  const IndexSet& finished() const { return finished_; }
  const IndexSet& unfinished() const { return unfinished_; }
  const IndexSet& unseen() const { return unseen_; }

  std::uint64_t count(const IndexSet& routes) const;
  Observation join(const IndexSet& routes, std::vector<model::Expr> leaves) const;

  /// Whether a timed expression speaks only of the entry state.
  bool isEntryState(const model::Expr& timed) const;
  /// The timed form of a `requires`, `when` or loop `invariant`.
  model::Expr timed(const model::Expr& plain) const;
  /// Whether the code has a branch on this value, and so expects either outcome.
  bool tests(const model::Expr& timed) const { return tested_.contains(timed); }

  bool testsBitsOf(const model::Expr& timed) const;

  /// Whether two timed values meet in the data flow.
  bool related(const model::Expr& a, const model::Expr& b) const;

  /// `expr` without the casts that changed no value on this route.
  model::Expr withoutIdleCasts(const model::Expr& expr, const Route& route) const;

private:
  void replayGroups(const Variant& variant);
  void addUnseenRoutes(const Variant& variant);
  void findWrappingCasts(const model::Expr& expr, const Route& route);
  model::Expr withoutCastsThatNeverWrap(const model::Expr& expr) const;
  void stateDecisions(Route& route);
  bool mayBeNan(const model::Expr& expr) const;

  std::deque<Variant> variants_;
  std::deque<Route> routes_;
  IndexSet observed_;
  IndexSet finished_;
  IndexSet unfinished_;
  IndexSet unseen_;
  CodeHints hints_;
  std::unordered_map<model::Expr, model::Type> types_;
  std::unordered_map<model::Expr, model::Comparability> classes_;
  logic::TypeOf typeOf_;
  logic::Subjects subjects_;
  /// The columns of repeated reads that always gave what the place held before.
  std::set<std::pair<const Variant*, model::ColumnId>> steadyReads_;
  std::unordered_set<model::Expr> wrappingCasts_;
  std::unordered_set<model::Expr> tested_;
};

} // namespace tacit::infer
