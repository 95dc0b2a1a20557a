#pragma once

#include "import/daikon_sample.h"
#include "import/daikon_variables.h"
#include "import/daikon_views.h"
#include "import/row_writer.h"

#include <vector>

namespace tacit::import {

/// One call. A sample is null if that end of it was not seen.
struct Call {
  const Sample* entry = nullptr;
  const Sample* exit = nullptr;
  /// Among the method's exits.
  std::uint32_t exitIndex = 0;
};

/// Describes a method as a point, and turns its calls into that point's rows.
class Layout {
public:
  Layout(const Method& method, const IsDeclared& isDeclared);

  model::PointPtr point() const { return point_; }
  std::size_t omittedVariables() const { return variables_.omitted; }

  void fillColumns(const Call& call, Row& row) const;
  void fillTail(const Call& call, Row& row) const;

private:
  /// A merged variable at one end of the call.
  struct Source {
    std::uint32_t variable = model::kNone;
    bool atExit = false;
  };

  bool isRecorded(Source source) const;
  bool isByValue(std::uint32_t variable) const;
  model::ColumnId addColumn(model::Column column, Source source);
  void addVariables(bool atExit);
  void addSequence(Source source, model::ColumnId length);
  std::uint32_t addFork(model::Block fork, std::size_t ways);
  void addExits(const Method& method);
  void splitByResult();

  const Sample::Cell* cellOf(Source source, const Call& call) const;

  MergedVariables variables_;
  std::shared_ptr<model::Point> point_ = std::make_shared<model::Point>();
  std::vector<Source> columns_;
  std::vector<Source> sequences_;
  std::vector<Word> exitNumbers_;
  std::uint32_t keyBits_ = 0;
  /// Where the key says which exit was taken, and whether `result_` is other than zero.
  std::uint32_t exitBit_ = model::kNone;
  std::uint32_t resultBit_ = model::kNone;
  Source result_;
};

} // namespace tacit::import
