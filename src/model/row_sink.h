#pragma once

#include "model/point.h"
#include "wire/row.h"

#include <span>
#include <string>

namespace tacit::model {

/// Receives what one run or one imported trace recorded. Calls come from one thread at a time.
class RowSink {
public:
  virtual ~RowSink() = default;

  /// From here on, point id `firstPoint + i` means `module->points[i]`. `program` is the
  /// executable that loaded the module, or the imported file.
  virtual void addModule(const std::string& program, std::uint32_t firstPoint,
                         const ModulePtr& module) = 0;

  /// Rows of one thread, in the order that they ended. The words may still be shared with a
  /// faulty program, so each is read once and checked before it is trusted.
  virtual void addRows(std::uint32_t thread, std::span<const wire::Word> rows) = 0;
};

} // namespace tacit::model
