#include "report/changes.h"

#include "base/text.h"
#include "model/syntax.h"
#include "report/rule_violations.h"

#include <map>

namespace tacit::report {
namespace {

std::string assignmentsText(const diff::Values& values) {
  std::vector<std::string> parts;
  parts.reserve(values.size());
  for (const auto& [variable, value] : values)
    parts.push_back(model::print(variable) + " = " + model::print(value));
  return joined(parts, ", ");
}

std::string exampleText(const diff::Example& example, const std::string& version) {
  const std::string inputs = assignmentsText(example.inputs);
  const std::string allows = "the " + version + " lines allow ";
  if (example.outputs.empty()) return allows + inputs;
  return (inputs.empty() ? "" : "for " + inputs + ", ") + allows + assignmentsText(example.outputs);
}

void addDifferences(Page& page, const std::vector<diff::Difference>& differences, bool gained) {
  const Ink ink = gained ? Ink::Good : Ink::Bad;
  for (const diff::Difference& each : differences) {
    page.addCode({gained ? "  + " : "  - ", ink}, {spec::claimText(each.line), ink});
    // One output alone would only repeat the line.
    if (each.example && (!each.example->inputs.empty() || each.example->outputs.size() > 1))
      page.addCode({"      "}, {exampleText(*each.example, gained ? "old" : "new"), Ink::Faint});
    if (!each.certain)
      page.addProse({"      "}, {"undecided: the other version may imply this", Ink::Guard});
  }
}

} // namespace

std::string_view verdictName(diff::Change::Verdict verdict) {
  using enum diff::Change::Verdict;
  switch (verdict) {
  case Added: return "added";
  case Removed: return "removed";
  case Stronger: return "stronger";
  case Weaker: return "weaker";
  default: return "changed";
  }
}

std::string changesAsText(const diff::Comparison& comparison, Style style) {
  Page page(style);
  std::map<diff::Change::Verdict, std::uint64_t> tally;
  for (const diff::Change& change : comparison.changes) {
    const spec::Subject& subject = change.subject;
    const bool hasSignature =
        subject.kind == model::Contract::Kind::Function && !subject.signature.empty();
    page.addGap();
    page.addCode(label(0, verdictName(change.verdict)),
                 {hasSignature ? subject.signature : spec::titleOf(subject), Ink::Bold},
                 subject.file);
    addDifferences(page, change.lost, false);
    addDifferences(page, change.gained, true);
    ++tally[change.verdict];
  }
  for (const diff::RuleChange& change : comparison.rules.changes) {
    addRuleChange(page, change);
    ++tally[verdictOf(change)];
  }
  std::string summary = tally.empty() ? "No difference: " : "";
  for (const auto& [verdict, count] : tally)
    summary.append(withCommas(count)).append(" ").append(verdictName(verdict)).append(", ");
  page.addGap();
  page.addProse({}, {summary + withCommas(comparison.unchanged + comparison.rules.unchanged) +
                     " unchanged."});
  return page.text();
}

} // namespace tacit::report
