#include "html/page.h"

#include "base/files.h"
#include "base/text.h"
#include "html/branches.h"
#include "infer/examples.h"
#include "report/json.h"

namespace tacit::html {
namespace {

namespace fs = std::filesystem;
using report::Json;

constexpr std::string_view kPlaceOfData = "{\"data\":0}";
constexpr std::size_t kMostLeftOutLines = 12;

/// Numbers the files in the order that they are first named.
class FileTable {
public:
  std::size_t numberOf(const std::string& path) {
    const auto [entry, isNew] = numbers_.try_emplace(path, paths_.size());
    if (isNew) paths_.push_back(path);
    return entry->second;
  }

  /// Replaces the `"file"` of each place in a command's document, whose paths are relative to
  /// `directory`.
  void numberAll(Json& value, const fs::path& directory) {
    if (!value.is_structured()) return;
    if (value.is_object()) {
      // The page takes each line's text from its file, if it is to have the source at all.
      value.erase("source");
      // Its keys are the user's names, which may be `file`. The page shows `values_text`.
      value.erase("values");
      // An event outside any function is a line of a log, which is no source.
      if (value.contains("function") && value["function"].is_null())
        value["log"] = std::exchange(value["file"], Json());
    }
    for (const auto& [key, part] : value.items()) {
      if (key != "file" || !part.is_string() || !value.contains("line")) {
        numberAll(part, directory);
        continue;
      }
      const std::string path = part;
      part = numberOf(path.empty() ? path : knownAs((directory / path).lexically_normal()));
    }
  }

  const std::vector<std::string>& paths() const { return paths_; }

private:
  /// A document's paths may have had their links resolved, or their stray bytes spelled out.
  std::string knownAs(const std::string& path) {
    if (numbers_.contains(path)) return path;
    const auto [alias, isNew] = aliases_.try_emplace(path, path);
    if (!isNew) return alias->second;
    for (const std::string& known : paths_)
      if (std::error_code missing; harmless(known) == path || fs::equivalent(known, path, missing))
        alias->second = known;
    return alias->second;
  }

  std::vector<std::string> paths_;
  std::map<std::string, std::size_t> numbers_;
  std::map<std::string, std::string> aliases_;
};

/// Gives the shown lines their examples, and keeps only the first few of the others.
void addEvidence(Json& point, const std::vector<infer::Examples>& examples) {
  Json lines = Json::array();
  std::size_t leftOut = 0;
  for (std::size_t at = 0; at < examples.size(); ++at) {
    Json& line = point["invariants"][at];
    if (line.contains("suppressed") && ++leftOut > kMostLeftOutLines) continue;
    if (const auto& [names, rows, ranges] = examples[at]; !names.empty())
      line["examples"] = {{"names", names}, {"rows", rows}, {"ranges", ranges}};
    lines.push_back(std::move(line));
  }
  point["invariants"] = std::move(lines);
  point["left_out"] = leftOut;
}

Json contractsWithEvidence(const Contents& contents, FileTable& files) {
  const report::Findings& findings = contents.findings;
  Json data = Json::parse(report::contractsAsJson(findings));
  const infer::ExampleFinder examples(contents.profile.summaries);
  for (std::size_t at = 0; at < findings.contracts.size(); ++at) {
    data["points"][at]["file"] = files.numberOf(findings.contracts[at].file);
    addEvidence(data["points"][at], examples.of(findings.contracts[at]));
  }
  for (std::size_t at = 0; at < findings.skipped.size(); ++at)
    data["skipped"][at]["file"] = files.numberOf(findings.skipped[at].file);
  return data;
}

Json functionsThatNeverRan(const Contents& contents, FileTable& files) {
  // Without values, nothing tells which functions ran.
  if (contents.profile.summaries.empty() || contents.outline.functions.empty()) return {};
  std::set<profile::FunctionPlace> idle = contents.outline.functions;
  for (const model::Contract& each : contents.findings.contracts)
    idle.erase({each.file, each.line, each.name});
  Json list = Json::array();
  for (const auto& [file, line, name] : idle)
    list.push_back({{"file", files.numberOf(file)}, {"line", line}, {"name", name}});
  return list;
}

Json filesWithText(const Contents& contents, const FileTable& files,
                   std::vector<std::string>& warnings) {
  auto branches = branchesOf(contents.profile.summaries);
  std::vector<std::string> missing;
  std::vector<std::string> changed;
  Json list = Json::array();
  for (const std::string& path : files.paths()) {
    const Source source = readSource(path, contents.outline, contents.sources);
    if (!source.text && !path.empty() && !contents.sources.omitted) missing.push_back(path);
    if (source.changed) changed.push_back(path);
    Json file = {{"path", displayPath(path)},
                 {"text", source.text ? Json(*source.text) : Json()},
                 {"problem", source.problem},
                 {"changed", source.changed},
                 {"branches", Json::array()}};
    for (const auto& [line, isSwitch, taken] : branches[path])
      file["branches"].push_back({{"line", line}, {"switch", isSwitch}, {"taken", taken}});
    list.push_back(std::move(file));
  }
  const auto some = [](const std::vector<std::string>& paths) {
    return displayPath(paths[0]) +
           (paths.size() > 1 ? " and " + counted(paths.size() - 1, "other file") : "");
  };
  if (!missing.empty())
    warnings.push_back("no source for " + some(missing) + "; name its folder with --source");
  if (!changed.empty())
    warnings.push_back(some(changed) + " changed after 'tacit learn', so the contracts are those "
                                       "of the earlier code");
  return list;
}

/// With no `<`, nothing in it can end the element that it stands in.
std::string inertText(Json data) {
  std::string text;
  for (const char c : report::withStrayBytesSpelled(std::move(data)).dump())
    if (c == '<')
      text += "\\u003c";
    else
      text += c;
  return text;
}

} // namespace

Report reportOf(const Contents& contents) {
  Report report;
  FileTable files;
  Json data = contractsWithEvidence(contents, files);
  const summary::Tally& tally = contents.profile.tally;
  data["title"] = contents.title;
  data["runs"] = {{"passed", tally.passedRuns}, {"failed", tally.failedRuns}};
  data["why_no_suspects"] = contents.whyNoSuspects;
  data["samples"] = tally.rows;
  data["never_ran"] = functionsThatNeverRan(contents, files);
  for (const auto& [command, text] : contents.results) {
    Json result = Json::parse(text, nullptr, false);
    if (!result.is_object() || result["format"] != 1) {
      report.warnings.push_back("the last result of 'tacit " + command +
                                "' is damaged, or from a newer release; run it again");
      continue;
    }
    const Json directory = result["directory"];
    result.erase("directory");
    files.numberAll(result, directory.is_string() ? fs::path(directory.get<std::string>())
                                                  : fs::current_path());
    data[command] = std::move(result);
  }
  data["files"] = filesWithText(contents, files, report.warnings);
  for (const std::string& warning : report.warnings) data["notes"].push_back(warning);

  report.html = blankPage();
  report.html.replace(report.html.find(kPlaceOfData), kPlaceOfData.size(),
                      inertText(std::move(data)));
  return report;
}

} // namespace tacit::html
