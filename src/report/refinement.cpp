#include "report/refinement.h"

#include "base/files.h"
#include "base/text.h"
#include "model/syntax.h"
#include "report/contracts.h"
#include "report/json.h"

#include <algorithm>

namespace tacit::report {
namespace {

using refine::Verdict;

std::string_view statusName(Verdict::Status status) {
  if (status == Verdict::Status::Refuted) return "refuted";
  return status == Verdict::Status::Proved ? "proved" : "likely";
}

Ink inkOf(Verdict::Status status) {
  if (status == Verdict::Status::Refuted) return Ink::Bad;
  return status == Verdict::Status::Proved ? Ink::Good : Ink::Guard;
}

std::string inputText(const refine::Result& result, std::size_t test) {
  const std::string& summary = result.tests[test].input.summary;
  return refine::testName(test) + (summary.empty() ? "" : ": " + summary);
}

void addVerdict(Page& page, const refine::Result& result, const Verdict& verdict) {
  const model::Invariant& line = verdict.line;
  page.addCode(label(2, statusName(verdict.status), inkOf(verdict.status)),
               {std::string(model::roleName(line.role)) + ' ' +
                (line.when ? "when " + model::print(*line.when) + ": " : "") +
                model::print(line.holds)});
  if (verdict.status == Verdict::Status::Refuted)
    page.addProse(label(4, ""), {"by " + inputText(result, verdict.test), Ink::Faint});
  if (verdict.status == Verdict::Status::Likely)
    page.addProse(label(4, ""), {verdict.reason, Ink::Faint});
}

/// Lines that came and went on the way are only counted.
void addVerdicts(Page& page, const refine::Result& result) {
  using Place = std::tuple<std::string, std::uint32_t, std::string, std::uint32_t>;
  std::map<Place, std::vector<const Verdict*>> points;
  for (const Verdict& verdict : result.verdicts) {
    const model::Contract& contract = *verdict.contract;
    if (verdict.isOriginal || verdict.status != Verdict::Status::Refuted)
      points[{contract.file, contract.line, contract.name + contract.signature, contract.ordinal}]
          .push_back(&verdict);
  }
  for (const auto& [place, verdicts] : points) {
    page.addGap();
    addHeading(page, *verdicts.back()->contract);
    std::vector<std::string> assumptions;
    for (const Verdict* verdict : verdicts) {
      addVerdict(page, result, *verdict);
      for (const std::string& each : verdict->assumptions)
        if (std::ranges::count(assumptions, each) == 0) assumptions.push_back(each);
    }
    for (const std::string& each : assumptions)
      page.addProse(label(2, "assuming", Ink::Faint), {each, Ink::Faint});
  }
}

void addFindings(Page& page, const refine::Result& result) {
  for (std::size_t index = 0; index < result.tests.size(); ++index) {
    const refine::Test& test = result.tests[index];
    if (test.hasTrained()) continue;
    const refine::Input& input = test.input;
    std::string title = test.failure.empty() ? "undefined behaviour"
                        : test.hasTimedOut   ? "hang"
                                             : "crash";
    title += ": " + (input.fault.empty() ? test.failure : "the code " + input.fault);
    page.addGap();
    page.addProse({input.place.empty() ? "" : input.place + "  ", Ink::Faint},
                  {title, test.isBug() ? Ink::Bad : Ink::Bold});
    page.addProse(label(2, "on"), {inputText(result, index)});
    if (!input.fault.empty())
      page.addProse(label(2, "replay"),
                    {test.failure.empty() ? "it returned all the same" : test.failure});
    if (input.isMisuse)
      page.addProse(label(2, "note"),
                    {"the input has a null pointer, or breaks a learned precondition", Ink::Faint});
  }
}

Json verdictAsJson(const refine::Result& result, const Verdict& verdict) {
  const model::Contract& contract = *verdict.contract;
  Json object = {{"id", model::invariantId(contract, verdict.line)},
                 {"kind", model::kindName(contract.kind)},
                 {"name", contract.name},
                 {"ordinal", contract.ordinal},
                 {"file", displayPath(contract.file)},
                 {"line", contract.line},
                 {"role", model::roleName(verdict.line.role)},
                 {"when", jsonOf(verdict.line.when)},
                 {"holds", model::print(verdict.line.holds)},
                 {"original", verdict.isOriginal},
                 {"status", statusName(verdict.status)}};
  if (verdict.status == Verdict::Status::Proved) object["assumes"] = verdict.assumptions;
  if (verdict.status == Verdict::Status::Likely) object["reason"] = verdict.reason;
  if (verdict.status == Verdict::Status::Refuted) {
    object["test"] = refine::testName(verdict.test);
    object["input"] = result.tests[verdict.test].input.summary;
  }
  return object;
}

} // namespace

std::string refinementAsText(const refine::Result& result, Style style) {
  Page page(style);
  addVerdicts(page, result);
  addFindings(page, result);
  return page.text();
}

std::string refinementAsJson(const refine::Result& result) {
  Json rounds = Json::array();
  for (const refine::Round& round : result.rounds)
    rounds.push_back({{"lines", round.lines},
                      {"checked", round.checked},
                      {"refuted", round.refuted},
                      {"proved", round.proved},
                      {"inputs", round.inputs},
                      {"findings", round.findings},
                      {"seconds", round.seconds}});
  Json lines = Json::array();
  for (const Verdict& verdict : result.verdicts) lines.push_back(verdictAsJson(result, verdict));
  Json findings = Json::array();
  for (std::size_t index = 0; index < result.tests.size(); ++index)
    if (const refine::Test& test = result.tests[index]; !test.hasTrained())
      findings.push_back({{"test", refine::testName(index)},
                          {"input", test.input.summary},
                          {"fault", orNull(test.input.fault)},
                          {"place", orNull(test.input.place)},
                          {"replay", orNull(test.failure)},
                          {"misuse", test.input.isMisuse}});
  const std::size_t proved = result.count(Verdict::Status::Proved);
  const std::size_t likely = result.count(Verdict::Status::Likely);
  return jsonDocument({{"entry", result.entry.name},
                       {"fixed_point", result.stoppedBy.empty()},
                       {"stopped_by", orNull(result.stoppedBy)},
                       {"seconds", result.seconds},
                       {"before", result.linesBefore},
                       {"after", proved + likely},
                       {"refuted", result.count(Verdict::Status::Refuted)},
                       {"proved", proved},
                       {"likely", likely},
                       {"inputs", result.tests.size() - findings.size()},
                       {"test_file", orNull(result.testFile)},
                       {"rounds", rounds},
                       {"invariants", lines},
                       {"findings", findings},
                       {"notes", result.notes}});
}

} // namespace tacit::report
