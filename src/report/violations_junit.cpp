// As JUnit XML: one case for each function, loop, type or rule of the spec, and each failed run.
#include "report/violations.h"

#include "base/text.h"
#include "report/rule_violations.h"

#include <map>
#include <sstream>

#include <pugixml.hpp>

namespace tacit::report {
namespace {

struct TestCase {
  std::string group;
  std::string name;
  bool ran = false;
  /// Empty unless it failed.
  std::string headline;
  std::string details;
  std::string unchecked;
};

/// XML can hold neither control characters nor U+FFFE and U+FFFF.
std::string xmlText(std::string_view text) {
  std::string safe = harmless(text);
  for (const auto& [bytes, spelled] :
       {std::pair("\xef\xbf\xbe", R"(\xef\xbf\xbe)"), std::pair("\xef\xbf\xbf", R"(\xef\xbf\xbf)")})
    for (std::size_t at = safe.find(bytes); at != std::string::npos; at = safe.find(bytes, at))
      safe.replace(at, 3, spelled);
  return safe;
}

std::string xmlLines(std::string_view text) {
  std::string lines;
  for (const std::string_view line : splitLines(text)) lines += xmlText(line) + '\n';
  return lines;
}

void addRuleCases(std::vector<TestCase>& cases, const check::Result& result, bool strict) {
  std::map<const spec::RuleLine*, TestCase> rules;
  for (const spec::RuleLine* line : result.rules.checked) rules[line].ran = true;
  for (const check::BrokenRule& each : result.rules.broken) {
    rules[each.line].headline = headlineOf(each);
    rules[each.line].details = headlineOf(each) + '\n' + detailsAsText(each, result.specPath);
  }
  for (const auto& [line, why] : result.rules.unchecked)
    (strict ? rules[line].headline : rules[line].unchecked) = "not checked: " + why;
  for (auto& [line, testCase] : rules) {
    testCase.group = "rules";
    testCase.name = model::ruleText(line->rule);
    cases.push_back(std::move(testCase));
  }
}

std::vector<TestCase> casesOf(const check::Result& result, bool strict) {
  std::map<const spec::Entry*, TestCase> entries;
  for (const check::SpecLine& each : result.checked) entries[each.entry].ran = true;
  for (const check::Violation& each : result.violations) {
    TestCase& testCase = entries[each.entry];
    if (testCase.headline.empty()) testCase.headline = headlineOf(each);
    testCase.details += headlineOf(each) + '\n' + detailsAsText(each, result.specPath) + '\n';
  }
  for (const check::Unchecked& each : result.unchecked) {
    TestCase& testCase = entries[each.entry];
    (strict ? testCase.details : testCase.unchecked) +=
        "not checked: " + spec::claimText(*each.line) + " (" + each.why + ")\n";
    if (strict && testCase.headline.empty()) testCase.headline = "not checked: " + each.why;
  }

  std::vector<TestCase> cases;
  std::map<std::pair<std::string, std::string>, unsigned> namesakes;
  for (auto& [entry, testCase] : entries) {
    const spec::Subject& subject = entry->subject;
    testCase.group = subject.file.empty() ? result.specPath : subject.file;
    testCase.name = spec::titleOf(subject);
    if (++namesakes[{testCase.group, testCase.name}] > 1)
      testCase.name += " [" + subject.signature + ']';
    cases.push_back(std::move(testCase));
  }
  addRuleCases(cases, result, strict);
  for (const check::FailedRun& run : result.failedRuns)
    cases.push_back({.group = "runs", .name = run.name, .ran = true, .headline = run.reason});
  return cases;
}

} // namespace

std::string violationsAsJunit(const check::Result& result, bool strict) {
  pugi::xml_document document;
  pugi::xml_node suite = document.append_child("testsuites").append_child("testsuite");
  const std::vector<TestCase> cases = casesOf(result, strict);
  std::size_t failures = 0;
  std::size_t skipped = 0;
  for (const TestCase& each : cases) {
    pugi::xml_node node = suite.append_child("testcase");
    node.append_attribute("classname") = xmlText(each.group).c_str();
    node.append_attribute("name") = xmlText(each.name).c_str();
    if (!each.headline.empty()) {
      pugi::xml_node failure = node.append_child("failure");
      failure.append_attribute("message") = xmlText(each.headline).c_str();
      failure.text() = xmlLines(each.details).c_str();
      ++failures;
    } else if (!each.ran) {
      node.append_child("skipped").append_attribute("message") = "none of its lines was checked";
      ++skipped;
    }
    if (!each.unchecked.empty())
      node.append_child("system-out").text() = xmlLines(each.unchecked).c_str();
  }
  suite.append_attribute("name") = "tacit";
  suite.append_attribute("tests") = cases.size();
  suite.append_attribute("failures") = failures;
  suite.append_attribute("errors") = 0;
  suite.append_attribute("skipped") = skipped;
  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

} // namespace tacit::report
