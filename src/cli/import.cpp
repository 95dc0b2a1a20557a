#include "import/import.h"

#include "base/text.h"
#include "cli/commands.h"
#include "cli/log_options.h"
#include "cli/order_profile.h"
#include "cli/output.h"
#include "import/event_log.h"
#include "profile/profile.h"
#include "summary/folder.h"
#include "temporal/miner.h"

#include <fmt/core.h>

namespace tacit::cli {
namespace {

class ImportCommand final : public Command {
public:
  Options options() override {
    return withLogOptions(
        {
            {"FILE",
             &files_,
             "",
             "Logs, traces and declarations, plain or gzipped; - is standard input",
             {},
             true},
            {"--as",
             &kind_,
             "KIND",
             "The kind of trace, if it cannot be detected",
             {"daikon", "csv", "events"}},
            {"--fresh", &fresh_, "", "Replace the profile instead of adding to it"},
        },
        logOptions_);
  }

  int run() override {
    std::vector<import::Input> inputs;
    inputs.reserve(files_.size());
    for (const std::string& file : files_) inputs.push_back(import::fileInput(file));
    // Rows are folded as they come, since an import is kept whole or not at all.
    summary::Folder folder({.heldWords = 0});
    std::vector<profile::Part> parts;
    const import::Report report = read(inputs, folder, parts);
    folder.endRun(true);

    using Mode = profile::Writer::Mode;
    profile::Writer writer(profileFolder, fresh_ ? Mode::Replace : Mode::Add);
    writer.add(folder.take(), parts);
    for (const std::string& notice : writer.finish()) say(notice);
    for (const std::string& warning : report.warnings) warn(warning);
    if (report.events != 0)
      say(fmt::format("imported {} of {} in {}", counted(report.events, "event"),
                      counted(report.eventKinds, "kind"), counted(report.traces, "trace")));
    if (report.samples == 0) return kSuccess;
    say(fmt::format("imported {}: {}, {}{}", counted(files_.size(), "file"),
                    counted(report.points, "point"), counted(report.samples, "sample"),
                    report.unfinished == 0
                        ? ""
                        : fmt::format(" ({} never returned)", counted(report.unfinished, "call"))));
    return kSuccess;
  }

private:
  import::Report read(const std::vector<import::Input>& inputs, summary::Folder& folder,
                      std::vector<profile::Part>& parts) const {
    temporal::Miner miner;
    import::EventLogReader logs(logOptions_, miner);
    import::Report report = importTraces(inputs, format(), folder, &logs);
    if (report.events != 0) parts.push_back(orderPart(miner.finish(), folder.build()));
    return report;
  }

  std::optional<import::Format> format() const {
    const bool hasExpressions = !logOptions_.expressions.empty();
    if (hasExpressions && !kind_.empty() && kind_ != "events")
      throw Error("--event-regex reads logs of events; leave out '--as " + kind_ + "'");
    if (hasExpressions || kind_ == "events") return import::Format::Events;
    if (kind_.empty()) return std::nullopt;
    return kind_ == "csv" ? import::Format::Csv : import::Format::Daikon;
  }

  std::vector<std::string> files_;
  std::string kind_;
  import::EventLogOptions logOptions_;
  bool fresh_ = false;
};

} // namespace

CommandPtr makeImport() { return std::make_unique<ImportCommand>(); }

} // namespace tacit::cli
