// Turns other tools' traces into points and rows.
#pragma once

#include "import/byte_source.h"
#include "import/report.h"
#include "model/row_sink.h"

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace tacit::import {

class EventLogReader;

enum class Format : std::uint8_t { Daikon, Csv, Events };

struct Input {
  /// What messages call it.
  std::string name;
  std::function<std::unique_ptr<ByteSource>()> open;
};

/// `-` is standard input.
Input fileInput(const std::string& path);

/// With no format, each input's is detected. Declarations may come after the traces that use them.
/// Throws `Error`, after which the sink holds a part of the rows and must be dropped.
/// Logs of events go to `logs`, and are refused without it.
Report importTraces(const std::vector<Input>& inputs, std::optional<Format> format,
                    model::RowSink& sink, EventLogReader* logs = nullptr);

} // namespace tacit::import
