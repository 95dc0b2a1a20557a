#include "base/files.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/inference.h"
#include "cli/kept_results.h"
#include "cli/order_profile.h"
#include "cli/output.h"
#include "html/page.h"
#include "localize/localize.h"
#include "profile/store.h"
#include "report/localization.h"
#include "report/rules.h"

#include <algorithm>

namespace tacit::cli {
namespace {

class ReportCommand final : public Command {
public:
  Options options() override {
    return {{"-o,--output", &output_.file, "FILE", "The page to write"},
            {"--title", &title_, "TEXT", "Its heading (default: the working folder's name)"},
            {"--source", &sources_.folder, "DIR", "Where to look for source files that have moved"},
            {"--no-source", &sources_.omitted, "", "Leave the source text out"}};
  }

  int run() override {
    if (std::error_code error; !std::filesystem::is_directory(sources_.folder, error))
      throw Error("'" + sources_.folder +
                  "' is not a folder; give --source the root of the source");
    html::Contents contents{.title = title_, .sources = sources_};
    if (title_.empty()) contents.title = std::filesystem::current_path().filename();
    for (const char* command : {"check", "refine", "inject"}) {
      const std::string kept = keptResultPath(profileFolder, command);
      if (std::error_code error; std::filesystem::exists(kept, error))
        contents.results[command] = readFile(kept);
    }
    // A CI job may have a spec and a check's result, but no profile.
    if (contents.results.empty() || !profile::shardsIn(profileFolder).empty()) addProfile(contents);

    const html::Report report = html::reportOf(contents);
    output_.write(report.html);
    for (const std::string& warning : report.warnings) warn(warning);
    if (output_.file != "-")
      say("wrote " + output_.file + " (" + withCommas(report.html.size() / 1000) +
          " kB); open it in a browser");
    return kSuccess;
  }

private:
  void addProfile(html::Contents& contents) const {
    warnOfLostRuns(profileFolder);
    contents.profile = profile::load(profileFolder);
    contents.outline = profile::loadOutline(profileFolder);
    contents.findings = findingsOf(contents.profile, {}, true);
    if (const std::optional<temporal::Rules> rules = bestRules())
      contents.results["rules"] = report::rulesAsJson(*rules);
    try {
      contents.results["localize"] = report::localizationAsJson(localize::localize(profileFolder));
    } catch (const Error& lack) {
      contents.whyNoSuspects = lack.what();
    }
  }

  /// What `tacit rules` prints, and then the others that `tacit save` would keep.
  std::optional<temporal::Rules> bestRules() const {
    constexpr std::size_t kMostRulesDrawn = 240;
    std::optional<temporal::Rules> best = rulesIn(profileFolder);
    if (!best) return best;
    const auto notable = rulesIn(profileFolder, {.extent = temporal::Query::Extent::Notable});
    for (const temporal::Finding& each : notable.value().rules)
      if (best->rules.size() < kMostRulesDrawn &&
          std::ranges::count(best->rules, each.rule, &temporal::Finding::rule) == 0)
        best->rules.push_back(each);
    return best;
  }

  Output output_{.file = "tacit.html"};
  std::string title_;
  html::SourceOptions sources_;
};

} // namespace

CommandPtr makeReport() { return std::make_unique<ReportCommand>(); }

} // namespace tacit::cli
