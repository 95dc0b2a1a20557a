// Mines logs that are given as text.
#pragma once

#include "import/event_log.h"
#include "temporal/miner.h"
#include "temporal/rules.h"

#include <algorithm>

namespace tacit::temporal {

inline import::Report readLog(std::string_view text, model::EventSink& sink,
                              const import::EventLogOptions& options = {}) {
  import::Report report;
  import::EventLogReader reader(options, sink);
  import::LineReader lines(import::openBytes(text), "log");
  reader.read(lines, report);
  reader.finish(report);
  return report;
}

inline Summary mined(std::string_view text, const import::EventLogOptions& options = {}) {
  Miner miner;
  readLog(text, miner, options);
  return miner.finish();
}

/// "a b -- b a" as a log.
inline std::string logOf(std::string words, std::size_t times = 1) {
  std::ranges::replace(words, ' ', '\n');
  std::string log;
  for (; times > 0; --times) log += words + '\n';
  return log;
}

inline std::vector<std::string> textsOf(const std::vector<Finding>& findings) {
  std::vector<std::string> texts;
  texts.reserve(findings.size());
  for (const Finding& each : findings) texts.push_back(model::ruleText(each.rule));
  return texts;
}

inline std::vector<std::string> allRulesOf(const Summary& summary) {
  return textsOf(rulesOf(summary, {.extent = Query::Extent::All}).rules);
}

} // namespace tacit::temporal
