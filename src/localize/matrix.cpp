#include "base/files.h"
#include "localize/load.h"
#include "localize/localize.h"
#include "localize/scene.h"

#include <algorithm>

#include <fmt/core.h>

namespace tacit::localize {
namespace {

/// A spreadsheet would take a cell that starts with one of `=+-@` for a formula.
std::string csvCell(std::string_view text) {
  std::string cell = text.find_first_of("=+-@") == 0 ? "'" : "";
  for (const char letter : text)
    cell += letter == '"' ? std::string("\"\"") : std::string(1, letter);
  return cell.find_first_of(",\"\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

struct MatrixColumn {
  std::string file;
  std::uint32_t line = 0;
  /// Empty for a line.
  std::string outcome;
  std::uint32_t id = 0;

  friend auto operator<=>(const MatrixColumn&, const MatrixColumn&) = default;
};

std::vector<MatrixColumn> columnsOf(const Scene& scene) {
  std::vector<MatrixColumn> columns;
  for (LineId id = 0; id < scene.spectrum.lines().size(); ++id)
    if (const Location line = scene.locateLine(id); scene.spectrum.lines()[id].ran.total() > 0)
      columns.push_back({line.file, line.line, "", id});
  for (SiteId id = 0; id < scene.program.size(); ++id) {
    const model::Site& site = scene.program.site(id);
    if (!site.isStep() || scene.spectrum.isLeftOut(id) || scene.spectrum.observed(id).total() == 0)
      continue;
    const Step step = scene.stepAt(id);
    const std::string outcome = site.kind == model::Site::Kind::Branch
                                    ? fmt::format(":{} {}", site.column, step.taken)
                                    : ' ' + (site.name.empty() ? "goto" : site.name);
    columns.push_back({step.file, step.line, outcome, id});
  }
  std::ranges::sort(columns);
  return columns;
}

} // namespace

Spectra spectraOf(const std::filesystem::path& profile, const Scope& scope) {
  const Loaded loaded = loadEvidence(profile);
  expectPaths(loaded, profile);
  const Scene scene(loaded.evidence, scope);
  const std::vector<MatrixColumn> columns = columnsOf(scene);
  std::string text = "run,failed";
  for (const MatrixColumn& column : columns)
    text += ',' +
            csvCell(fmt::format("{}:{}{}", displayPath(column.file), column.line, column.outcome));
  text += '\n';

  std::vector<const RunRecord*> runs;
  runs.reserve(loaded.evidence.runs.size());
  for (const RunRecord& run : loaded.evidence.runs) runs.push_back(&run);
  std::ranges::sort(runs, {},
                    [](const RunRecord* run) { return std::tie(run->name, run->failure); });
  for (const RunRecord* run : runs) {
    std::vector<bool> lines(scene.spectrum.lines().size());
    for (const LineId line : scene.spectrum.linesOfRun(*run)) lines[line] = true;
    text += csvCell(run->name) + (run->failed() ? ",1" : ",0");
    for (const MatrixColumn& column : columns) {
      const bool ran = column.outcome.empty() ? lines[column.id]
                                              : std::ranges::binary_search(run->covered, column.id);
      text += ran ? ",1" : ",0";
    }
    text += '\n';
  }
  return {std::move(text), loaded.notes};
}

} // namespace tacit::localize
