// Holds on to a run's rows until it is known whether the run fails. Those of a failing run are
// later checked against the contracts of the passing ones, whenever those are learned.
#pragma once

#include "model/row_sink.h"

#include <unordered_map>

namespace tacit::localize {

class RowKeeper : public model::RowSink {
public:
  /// Up to here every row is kept. Then only the first few of each path are, up to the second.
  static constexpr std::size_t kWholeWords = std::size_t{1} << 16U;
  static constexpr std::size_t kMostWords = std::size_t{1} << 18U;

  /// A whole path through a body.
  struct BodyPath {
    std::uint32_t point = 0;
    std::uint64_t hash = 0;
    std::uint64_t rows = 0;
  };

  /// Without `keepsValues` it only notes the paths.
  explicit RowKeeper(bool keepsValues) : keepsValues_(keepsValues) {}

  void addModule(const std::string& program, std::uint32_t firstPoint,
                 const model::ModulePtr& module) override;
  void addRows(std::uint32_t thread, std::span<const wire::Word> rows) override;

  /// By point id.
  const std::vector<model::PointPtr>& points() const { return points_; }
  const std::unordered_map<std::uint64_t, BodyPath>& paths() const { return paths_; }
  /// Each has the length that its header says, and a point among `points()`.
  const std::vector<wire::Word>& rows() const { return rows_; }
  bool isThinned() const { return isThinned_; }

private:
  void addRow(wire::RowHeader header, std::span<const wire::Word> rest);

  bool keepsValues_;
  std::vector<model::PointPtr> points_;
  std::unordered_map<std::uint64_t, BodyPath> paths_;
  std::vector<wire::Word> rows_;
  bool isThinned_ = false;
};

} // namespace tacit::localize
