#include "base/error.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/inference.h"
#include "cli/order_profile.h"
#include "cli/output.h"
#include "cli/rom_export.h"
#include "export/precis.h"
#include "export/spin.h"
#include "profile/profile.h"
#include "spec/rules.h"
#include "spec/text.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>

namespace tacit::cli {
namespace {

/// What a kind of export is given.
struct ExportRequest {
  std::string profileFolder;
  /// Empty unless `--spec` was given.
  std::string specPath;
  Output output;
  RomOptions rom;
};

int exportPrecis(const ExportRequest& request) {
  if (!request.specPath.empty())
    throw Error("PRECIS invariants come from the profile; leave out --spec");
  const profile::Profile profile = profile::load(request.profileFolder);
  if (const auto lack = whyNoValues(profile)) throw Error(*lack);
  const exporting::PrecisFile file = exporting::precisFile(profile.summaries);
  if (file.written == 0) {
    throw Error("no output is known to be a linear function of its inputs, so there is nothing "
                "to export; learn from more varied runs");
  }
  request.output.write(file.text);
  say(fmt::format("exported {} of {}", counted(file.written, "invariant"),
                  counted(file.functions, "function")));
  if (file.omitted != 0) {
    say(fmt::format("left out {} in which an output is not linear or has too few samples",
                    counted(file.omitted, "case")));
  }
  return kSuccess;
}

/// The spec that was named, else the saved one if it has rules, else what the profile would save.
spec::Spec specWithRules(const ExportRequest& request) {
  if (!request.specPath.empty()) return spec::readSpec(request.specPath);
  if (std::error_code missing;
      request.profileFolder == ".tacit" && std::filesystem::exists("tacit.spec", missing))
    if (spec::Spec saved = spec::readSpec("tacit.spec"); !saved.rules.empty()) return saved;
  const temporal::Summary events = eventsIn(request.profileFolder);
  if (events.empty()) throw Error(whyNoEvents(request.profileFolder));
  return {.path = request.profileFolder, .rules = ruleLinesOf(events)};
}

template <std::string (*Write)(std::span<const model::Rule>)>
int exportRules(const ExportRequest& request) {
  const spec::Spec source = specWithRules(request);
  if (std::error_code error; std::filesystem::equivalent(request.output.file, source.path, error))
    throw Error("-o would write the claims over the spec; give another file");
  std::vector<model::Rule> rules;
  for (const spec::RuleLine& line : source.rules)
    if (const model::Rule rule = currentRule(source, line.rule);
        line.origin != spec::Line::Origin::Rejected && std::ranges::count(rules, rule) == 0)
      rules.push_back(rule);
  if (rules.empty())
    throw Error("'" + source.path +
                "' has no rule to export; learn from more events, or write "
                "a line such as 'rule Alternating lock -> unlock per object' in a spec");
  request.output.write(Write(rules));
  say(fmt::format("exported {} from {}", counted(rules.size(), "rule"), source.path));
  return kSuccess;
}

int exportRoms(const ExportRequest& request) {
  return exportRom(request.rom, request.profileFolder, request.specPath, request.output.file);
}

struct ExportKind {
  std::string_view name;
  /// Gives the exit status.
  int (*write)(const ExportRequest&);
};

constexpr std::array kExportKinds = {
    ExportKind{"ltl", exportRules<exporting::rulesAsLtl>},
    ExportKind{"promela", exportRules<exporting::rulesAsPromela>},
    ExportKind{"rom", exportRoms},
    ExportKind{"precis", exportPrecis},
};

class ExportCommand final : public Command {
public:
  Options options() override {
    std::vector<std::string> kinds;
    kinds.reserve(kExportKinds.size());
    for (const ExportKind& kind : kExportKinds) kinds.emplace_back(kind.name);
    return request_.rom.addTo({
        {"--as", &kind_, "KIND", "The tool to write for", kinds, true},
        {"--spec", &request_.specPath, "FILE",
         "The spec to export (default: tacit.spec if it has such lines, else the profile)"},
        {"-o,--output", &request_.output.file, "PATH",
         "Write here instead of to standard output; for rom, a folder"},
    });
  }

  int run() override {
    request_.profileFolder = profileFolder;
    if (kind_ != "rom" && request_.rom.runs.isGiven())
      throw Error("only --as rom takes a command to run; leave it out");
    return std::ranges::find(kExportKinds, kind_, &ExportKind::name)->write(request_);
  }

private:
  std::string kind_;
  ExportRequest request_;
};

} // namespace

CommandPtr makeExport() { return std::make_unique<ExportCommand>(); }

} // namespace tacit::cli
