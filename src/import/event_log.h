// Reads logs of events. docs/rules.md gives the formats.
#pragma once

#include "import/event_pattern.h"
#include "import/line_reader.h"
#include "import/report.h"
#include "model/events.h"

#include <unordered_map>

namespace tacit::import {

struct EventLogOptions {
  /// The first that matches a line reads it. With none, each line is an event's name.
  std::vector<std::string> expressions;
  /// Events after which an object's name means a new object.
  std::vector<std::string> lastEvents{};
};

/// Whether the start of a file looks like one event on each line.
bool looksLikeEvents(std::string_view opening);

class EventLogReader {
public:
  EventLogReader(EventLogOptions options, model::EventSink& sink);

  bool hasExpressions() const { return !options_.expressions.empty(); }
  /// No trace goes on from one file to the next. Throws `Error`.
  void read(LineReader& lines, Report& report);
  /// Throws `Error` if no file had an event.
  void finish(Report& report);

private:
  struct Hash {
    // NOLINTNEXTLINE(readability-identifier-naming): the standard sets the name.
    using is_transparent = void;
    std::size_t operator()(std::string_view text) const {
      return std::hash<std::string_view>()(text);
    }
  };
  template <typename Value>
  using ByName = std::unordered_map<std::string, Value, Hash, std::equal_to<>>;

  struct Trace {
    std::uint32_t strand = 0;
    ByName<std::uint32_t> threads;
    ByName<std::uint32_t> objects;
  };
  class Legend;

  void compile(std::string_view sample, const LineReader& lines, Report& report);
  std::optional<EventFields> fieldsOf(std::string_view line);
  model::KindId kindNamed(std::string_view name, const LineReader& lines);
  Trace& traceNamed(std::string_view name, Report& report);
  std::uint32_t strandNamed(ByName<std::uint32_t>& strands, model::Scope scope,
                            std::string_view name);
  void add(const EventFields& fields, const LineReader& lines, Report& report);
  void endTraces();

  EventLogOptions options_;
  std::vector<EventPattern> patterns_;
  std::shared_ptr<Legend> legend_;
  model::StepWriter steps_;
  ByName<model::KindId> kinds_;
  /// By kind.
  std::vector<bool> endsObject_;
  ByName<Trace> traces_;
  /// The latest in use, which saves a look-up on most lines.
  std::pair<const std::string, Trace>* current_ = nullptr;
  /// The first line that was skipped, with its place.
  std::string skippedSample_;
};

} // namespace tacit::import
