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

  /// Whether the run is to record the order of its events.
  virtual bool wantsEvents() const { return false; }
  /// Whole `wire::Event`s of all threads, in the order that they happened. As untrusted as rows.
  virtual void addEvents(std::span<const wire::Word> /*events*/) {}
};

} // namespace tacit::model
