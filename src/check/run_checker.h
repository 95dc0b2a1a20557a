#pragma once

#include "check/breaches.h"
#include "check/placement.h"
#include "model/row_sink.h"

namespace tacit::check {

/// What came of one obligation in one run.
struct Outcome {
  bool held = false;
  /// Whether it applied to a sample that lacked one of its values.
  bool undecided = false;
  std::uint64_t broken = 0;
  const Breach* first = nullptr;
};

/// Checks the rows of one run.
class RunChecker final : public model::RowSink {
public:
  /// A point that has had rows.
  struct Visited {
    PointChecks* checks = nullptr;
    /// By obligation.
    std::vector<Outcome> outcomes;
    /// The routes last used, by a hash of their key, and those keys.
    std::vector<const Route*> routes;
    std::vector<model::Word> keys;
  };

  explicit RunChecker(Placement& placement) : placement_(placement) {}

  void addModule(const std::string& program, std::uint32_t firstPoint,
                 const model::ModulePtr& module) override;
  void addRows(std::uint32_t thread, std::span<const model::Word> rows) override;

  const std::unordered_map<const model::Point*, Visited>& visited() const { return visited_; }
  std::uint64_t rows() const { return site_.row; }
  std::uint64_t malformedRows() const { return malformed_; }

private:
  struct Bound {
    const model::PointPtr* point = nullptr;
    Visited* visited = nullptr;
  };

  bool addRow(wire::RowHeader header, std::span<const model::Word> words);
  Visited& visit(const model::PointPtr& point);
  const Route* routeOf(Visited& visited, bool unfinished);
  const Route* soundRoute(Visited& visited, const Route* route,
                          std::span<const model::Word> values);
  void check(Visited& visited, const Route& route, std::span<const model::Word> values);
  void addBreach(Visited& visited, const Route& route, std::uint32_t obligation,
                 std::span<const model::Word> values);

  Placement& placement_;
  /// By point id.
  std::vector<Bound> bound_;
  std::unordered_map<const model::Point*, Visited> visited_;
  Breaches breaches_;
  std::uint64_t malformed_ = 0;

  // The row in hand.
  Breaches::Site site_;
  std::uint32_t watchedDepth_ = 0;
  std::vector<model::Word> key_;
};

} // namespace tacit::check
