#include "import/import.h"

#include "base/error.h"
#include "import/csv_fields.h"
#include "import/csv_reader.h"
#include "import/daikon_reader.h"
#include "import/event_log.h"

#include <fmt/core.h>

#include <algorithm>

namespace tacit::import {
namespace {

/// What the first telling line of a file is.
enum class Opening : std::uint8_t { Unknown, CsvRoles, DaikonHeader, Declaration, Sample };

Opening openingOf(std::string_view text) {
  Opening result = Opening::Unknown;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size() - 1);
    const std::string_view line = trimmed(text.substr(0, text.find_first_of("\r\n")));
    text.remove_prefix(end + 1);
    if (line.starts_with('#') || line.starts_with("//")) continue;
    std::string_view rest = line;
    const std::string_view word = takeWord(rest);
    if (sameWord(line, "DECLARE") || (sameWord(word, "ppt") && !rest.empty())) {
      return Opening::Declaration;
    }
    if (line.find(":::") != std::string_view::npos) return Opening::Sample;
    if (isOneOf(word,
                {"decl-version", "input-language", "var-comparability", "VarComparability"})) {
      result = Opening::DaikonHeader;
    }
    if (result == Opening::Unknown && separatorOfRoles(line)) return Opening::CsvRoles;
  }
  return result;
}

bool hasExtension(const std::string& name, const std::string& extension) {
  const std::string lower = lowered(name);
  return lower.ends_with(extension) || lower.ends_with(extension + ".gz");
}

std::vector<Input> declarationsFirst(const std::vector<Input>& inputs) {
  const auto declares = [](const Input& input) { return hasExtension(input.name, ".decls"); };
  std::vector<Input> result;
  std::ranges::copy_if(inputs, std::back_inserter(result), declares);
  std::ranges::remove_copy_if(inputs, std::back_inserter(result), declares);
  return result;
}

Format detectFormat(const LineReader& lines, Opening opening) {
  if (opening != Opening::Unknown) {
    return opening == Opening::CsvRoles ? Format::Csv : Format::Daikon;
  }
  if (hasExtension(lines.name(), ".csv")) return Format::Csv;
  if (hasExtension(lines.name(), ".dtrace") || hasExtension(lines.name(), ".decls")) {
    return Format::Daikon;
  }
  if (looksLikeEvents(lines.ahead())) return Format::Events;
  throw Error(fmt::format(
      "{}: {}; choose with --as, or read a text log with --event-regex", lines.name(),
      lines.ahead().empty() ? "the file is empty" : "cannot tell what kind of trace this is"));
}

void rejectBinary(const LineReader& lines) {
  constexpr std::size_t kInspected = 16;
  if (lines.ahead().substr(0, kInspected).find('\0') == std::string_view::npos) return;
  throw Error(fmt::format("{}: this is not text; unpack it unless it is gzip, or save a "
                          "spreadsheet as CSV",
                          lines.name()));
}

void warnIfCut(bool whole, const LineReader& lines, Report& report) {
  if (whole && !lines.truncated()) return;
  report.warnings.push_back(fmt::format(
      "{}: the trace is cut off; it was read up to its last whole record", lines.place()));
}

} // namespace

Input fileInput(const std::string& path) {
  return {path == "-" ? "standard input" : path, [path] { return openFile(path); }};
}

Report importTraces(const std::vector<Input>& inputs, std::optional<Format> format,
                    model::RowSink& sink, EventLogReader* logs) {
  Report report;
  RowWriter rows(sink, report);
  DaikonReader daikon(rows, report);
  CsvStore csv;
  std::vector<LineReader> awaitingDeclarations;
  bool hasTraces = inputs.empty();
  for (const Input& input : declarationsFirst(inputs)) {
    LineReader lines(input.open(), input.name);
    rejectBinary(lines);
    const Opening opening = openingOf(lines.ahead());
    const Format kind = format ? *format : detectFormat(lines, opening);
    hasTraces |= kind != Format::Events;
    if (kind == Format::Events) {
      if (logs == nullptr) throw Error(lines.name() + ": this is a log of events, not of values");
      logs->read(lines, report);
      warnIfCut(true, lines, report);
    } else if (kind == Format::Csv) {
      warnIfCut(readCsv(lines, csv), lines, report);
    } else if (opening == Opening::Sample && !daikon.hasDeclarations()) {
      awaitingDeclarations.push_back(std::move(lines));
    } else {
      warnIfCut(daikon.read(lines), lines, report);
    }
  }
  for (LineReader& lines : awaitingDeclarations) warnIfCut(daikon.read(lines), lines, report);
  csv.writeRows(rows);
  rows.flush();
  if (logs != nullptr) logs->finish(report);
  if (hasTraces && report.samples == 0) {
    throw Error(fmt::format("{}: no samples found; name a trace with at least one whole sample",
                            inputs.empty() ? "import" : inputs.back().name));
  }
  return report;
}

} // namespace tacit::import
