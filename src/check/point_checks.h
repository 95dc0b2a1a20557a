#pragma once

#include "check/route.h"

#include <map>
#include <mutex>

namespace tacit::check {

/// The obligations of one point, compiled for each key as it first comes. Runs share it.
class PointChecks {
public:
  /// A point with more paths than this has the rest checked on their fixed columns alone.
  static constexpr std::size_t kMostRoutes = 4096;

  PointChecks(model::PointPtr point, std::vector<Obligation> obligations)
      : point_(std::move(point)), obligations_(std::move(obligations)) {}

  const model::PointPtr& point() const { return point_; }
  std::span<const Obligation> obligations() const { return obligations_; }

  /// Null if the key names no path.
  const Route* routeFor(std::span<const model::Word> key, bool unfinished);
  /// For a row on which `premise`, one of the route's, is not true.
  const Route& routeWithout(const Route& route, const Route::Premise& premise);

  /// Whether there were more than `kMostRoutes`.
  bool overflowed() const { return overflowed_; }
  /// A value that some path lacked for the obligation. For when the runs have ended.
  std::optional<model::Expr> lackOf(std::uint32_t obligation) const;

private:
  const Route* compiled(const RouteKey& key);
  RouteKey onlyFlags(RouteKey key, RouteKey::Extent extent) const;

  model::PointPtr point_;
  std::vector<Obligation> obligations_;
  std::mutex mutex_;
  std::map<RouteKey, std::unique_ptr<Route>> routes_;
  std::map<std::uint32_t, model::Expr> lacks_;
  bool overflowed_ = false;
};

} // namespace tacit::check
