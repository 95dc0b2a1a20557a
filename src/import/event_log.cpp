#include "import/event_log.h"

#include "base/error.h"
#include "base/text.h"
#include "import/input_limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <filesystem>

namespace tacit::import {
namespace {

using model::Scope;

constexpr unsigned kLineBits = 44;
/// Marks the label of a trace that has no name, only its number.
constexpr std::uint64_t kNumbered = std::uint64_t{1} << 63U;

bool separatesTraces(std::string_view line) {
  return line.size() >= 2 && line.find_first_not_of('-') == std::string_view::npos;
}

/// Logs that were joined have one at each seam.
std::string_view withoutByteOrderMark(std::string_view line) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return line.starts_with(kMark) ? line.substr(kMark.size()) : line;
}

/// Long enough to write an expression against.
std::string sampleOf(std::string_view line) {
  constexpr std::size_t kMostBytes = 200;
  return harmless(line.substr(0, kMostBytes)) + (line.size() > kMostBytes ? "..." : "");
}

} // namespace

bool looksLikeEvents(std::string_view opening) {
  std::set<std::string_view> distinct;
  std::size_t lines = 0;
  bool areWords = true;
  while (!opening.empty()) {
    const std::size_t end = std::min(opening.find_first_of("\r\n"), opening.size());
    const std::string_view line = import::trimmed(opening.substr(0, end));
    opening.remove_prefix(std::min(end + 1, opening.size()));
    if (line.empty()) continue;
    if (line == "--" || line == "----") return true;
    areWords &= line.find_first_of(" \t,;") == std::string_view::npos;
    distinct.insert(line);
    ++lines;
  }
  return lines >= 2 && (areWords || 2 * distinct.size() <= lines);
}

class EventLogReader::Legend final : public model::EventLegend {
public:
  model::EventPlace placeOf(std::uint64_t detail) const override {
    return {files[detail >> kLineBits], detail % (std::uint64_t{1} << kLineBits), ""};
  }
  std::string labelOf(Scope /*scope*/, std::uint64_t detail) const override {
    return detail >= kNumbered ? std::to_string(detail - kNumbered) : labels[detail];
  }
  std::uint64_t addLabel(std::string_view name) {
    labels.emplace_back(name);
    return labels.size() - 1;
  }

  std::vector<std::string> files;
  std::deque<std::string> labels;
};

EventLogReader::EventLogReader(EventLogOptions options, model::EventSink& sink)
    : options_(std::move(options)), legend_(std::make_shared<Legend>()), steps_(legend_, sink) {}

/// Waits for the first line, so that a complaint can show what the expression is to match.
void EventLogReader::compile(std::string_view sample, const LineReader& lines, Report& report) {
  for (const std::string& expression : options_.expressions) {
    try {
      std::ranges::copy(patterns_.emplace_back(expression).warnings(),
                        std::back_inserter(report.warnings));
    } catch (const Error& error) {
      throw Error(fmt::format("{}; {} reads: {}", error.what(), lines.place(), sampleOf(sample)));
    }
  }
}

std::optional<EventFields> EventLogReader::fieldsOf(std::string_view line) {
  for (EventPattern& pattern : patterns_)
    if (auto fields = pattern.match(line)) return fields;
  return std::nullopt;
}

model::KindId EventLogReader::kindNamed(std::string_view name, const LineReader& lines) {
  if (const auto known = kinds_.find(name); known != kinds_.end()) return known->second;
  if (name.size() > kMaxNameBytes)
    lines.fail(fmt::format("an event's name is longer than the limit of {} bytes; pick the name "
                           "out of the line with --event-regex",
                           withCommas(kMaxNameBytes)));
  if (kinds_.size() == model::kMaxEventKinds)
    lines.fail(fmt::format(
        "more than the limit of {} distinct events, such as '{}' and '{}'; their names probably "
        "hold timestamps, addresses or ids, so leave those out of the group (?P<event>...) of "
        "--event-regex",
        withCommas(model::kMaxEventKinds), sampleOf(legend_->kinds.back().name), sampleOf(name)));
  legend_->kinds.push_back({.name = std::string(name)});
  endsObject_.push_back(std::ranges::count(options_.lastEvents, name) != 0);
  return kinds_.emplace(name, kinds_.size()).first->second;
}

EventLogReader::Trace& EventLogReader::traceNamed(std::string_view name, Report& report) {
  if (current_ != nullptr && current_->first == name) return current_->second;
  auto found = traces_.find(name);
  if (found == traces_.end()) {
    ++report.traces;
    const std::uint64_t label = name.empty() ? kNumbered + report.traces : legend_->addLabel(name);
    found = traces_.emplace(name, Trace{.strand = steps_.begin(Scope::Trace, label)}).first;
  }
  current_ = &*found;
  return found->second;
}

std::uint32_t EventLogReader::strandNamed(ByName<std::uint32_t>& strands, Scope scope,
                                          std::string_view name) {
  if (const auto known = strands.find(name); known != strands.end()) return known->second;
  return strands.emplace(name, steps_.begin(scope, legend_->addLabel(name))).first->second;
}

void EventLogReader::add(const EventFields& fields, const LineReader& lines, Report& report) {
  const model::KindId kind = kindNamed(fields.event, lines);
  const std::uint64_t place = ((legend_->files.size() - 1) << kLineBits) | lines.lineNumber();
  Trace& trace = traceNamed(fields.trace, report);
  ++report.events;
  steps_.add(Scope::Trace, trace.strand, kind, place);
  if (!fields.thread.empty())
    steps_.add(Scope::Thread, strandNamed(trace.threads, Scope::Thread, fields.thread), kind,
               place);
  if (fields.object.empty()) return;
  const std::uint32_t object = strandNamed(trace.objects, Scope::Object, fields.object);
  steps_.add(Scope::Object, object, kind, place);
  if (!endsObject_[kind]) return;
  steps_.end(Scope::Object, object);
  trace.objects.erase(trace.objects.find(fields.object));
}

void EventLogReader::endTraces() {
  for (const auto& [name, trace] : traces_) {
    for (const auto& [object, strand] : trace.objects) steps_.end(Scope::Object, strand);
    for (const auto& [thread, strand] : trace.threads) steps_.end(Scope::Thread, strand);
    steps_.end(Scope::Trace, trace.strand);
  }
  traces_.clear();
  current_ = nullptr;
}

void EventLogReader::read(LineReader& lines, Report& report) {
  std::error_code missing;
  const std::filesystem::path path = std::filesystem::canonical(lines.name(), missing);
  legend_->files.push_back(missing ? lines.name() : path.string());
  while (const std::optional<std::string_view> raw = lines.nextRaw()) {
    const std::string_view line = import::trimmed(withoutByteOrderMark(*raw));
    // Of a line that was cut off, any part may be missing.
    if (line.empty() || (lines.lineIsOpen() && lines.truncated())) continue;
    if (separatesTraces(line)) {
      // Among traces that have names, it is only a banner.
      if (traces_.contains(std::string_view())) endTraces();
    } else if (!hasExpressions()) {
      add({line}, lines, report);
    } else {
      if (patterns_.empty()) compile(line, lines, report);
      // An expression may count on the indentation, or on there being none.
      auto fields = fieldsOf(raw->substr(0, line.data() - raw->data() + line.size()));
      if (!fields && line.data() != raw->data()) fields = fieldsOf(line);
      if (fields)
        add(*fields, lines, report);
      else if (report.skippedLines++ == 0)
        skippedSample_ = fmt::format("{} reads: {}", lines.place(), sampleOf(line));
    }
  }
  endTraces();
}

void EventLogReader::finish(Report& report) {
  if (legend_->files.empty()) return;
  steps_.flush();
  report.eventKinds = kinds_.size();
  if (report.events == 0 && report.skippedLines != 0)
    throw Error(fmt::format("--event-regex matches none of {}; {}",
                            counted(report.skippedLines, "line"), skippedSample_));
  if (report.events == 0) throw Error("no events found; name a log with an event on each line");
  if (report.skippedLines != 0)
    report.warnings.push_back(fmt::format("skipped {} that --event-regex does not match; {}",
                                          counted(report.skippedLines, "line"), skippedSample_));
  for (const std::string& name : options_.lastEvents)
    if (!kinds_.contains(name))
      report.warnings.push_back("--last-event names " + shown(name) + ", which never occurs");
}

} // namespace tacit::import
