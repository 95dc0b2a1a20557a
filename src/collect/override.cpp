#include "collect/override.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

#include <algorithm>
#include <fmt/core.h>
#include <pugixml.hpp>

namespace tacit::collect {
namespace {

/// One failure fails the lot, and one pass outweighs any skips.
Outcome combined(Outcome a, Outcome b) {
  if (a == Outcome::Failed || b == Outcome::Failed) return Outcome::Failed;
  return a == Outcome::Skipped ? b : a;
}

Outcome outcomeOfCase(const pugi::xml_node& test) {
  const std::string_view status = test.attribute("status").value();
  if (!test.child("failure").empty() || !test.child("error").empty() || status == "fail")
    return Outcome::Failed;
  if (!test.child("skipped").empty() || status == "notrun" || status == "disabled")
    return Outcome::Skipped;
  return Outcome::Passed;
}

/// The parser's offset is into the text as UTF-8.
std::ptrdiff_t lineOfMistake(const std::string& bytes, const pugi::xml_parse_result& parsed) {
  const std::string text = parsed.encoding == pugi::encoding_utf8 ? bytes : decodeText(bytes);
  return 1 + std::ranges::count(std::string_view(text).substr(0, parsed.offset), '\n');
}

} // namespace

Outcomes readJunit(const std::string& file) {
  const std::string bytes = readFile(file);
  pugi::xml_document document;
  if (const auto parsed = document.load_buffer(bytes.data(), bytes.size()); !parsed)
    throw Error(fmt::format("{}:{}: the file is not XML: {}; give --junit a JUnit report",
                            harmless(file), lineOfMistake(bytes, parsed), parsed.description()));
  Outcomes outcomes;
  for (const pugi::xpath_node& found : document.select_nodes("//testcase")) {
    const pugi::xml_node test = found.node();
    const std::string name = test.attribute("name").value();
    for (const std::string& key : {name, test.attribute("classname").value() + ("." + name)}) {
      Outcome& outcome = outcomes.try_emplace(key, Outcome::Skipped).first->second;
      outcome = combined(outcome, outcomeOfCase(test));
    }
  }
  if (outcomes.empty())
    throw Error(fmt::format("'{}' has no <testcase>; give --junit a JUnit report", harmless(file)));
  return outcomes;
}

Override::Override(std::span<const Run> runs, const Options& options)
    : outcome_(options.outcome), junit_(options.junit), judge_(options.judge) {
  if (junit_.empty() || std::ranges::all_of(runs, &Run::foreground)) return;
  cases_ = readJunit(junit_);
  if (std::ranges::none_of(runs, [&](const Run& run) { return cases_.contains(run.name); }))
    throw Error(fmt::format("no case in '{}' has the name of a run, such as '{}'; give --junit the "
                            "report of these runs",
                            harmless(junit_), harmless(runs.front().name)));
}

void Override::apply(const Run& run, RunResult& result) const {
  if (judge_) return judge_(run, result);
  // A run that died wrote no report, so any that is there is of another.
  if (!outcome_ && result.wasKilled()) return;
  const std::optional<Outcome> outcome = outcome_ ? outcome_ : reported(run);
  if (!outcome || *outcome == result.outcome) return;
  result.outcome = *outcome;
  const std::string source = outcome_ ? "--outcome" : harmless(junit_);
  result.reason = *outcome == Outcome::Passed ? "" : source + " says so";
}

std::optional<Outcome> Override::reported(const Run& run) const {
  if (junit_.empty()) return std::nullopt;
  if (!run.foreground) {
    const auto found = cases_.find(run.name);
    return found == cases_.end() ? std::nullopt : std::optional(found->second);
  }
  Outcome all = Outcome::Skipped;
  for (const auto& [name, outcome] : readJunit(junit_)) all = combined(all, outcome);
  return all;
}

} // namespace tacit::collect
