#include "import/import.h"

#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "profile/profile.h"
#include "summary/folder.h"

#include <fmt/core.h>

namespace tacit::cli {
namespace {

class ImportCommand final : public Command {
public:
  Options options() override {
    return {
        {"FILE",
         &files_,
         "",
         "Traces and declarations, plain or gzipped; - is standard input",
         {},
         true},
        {"--as", &kind_, "KIND", "The kind of trace, if it cannot be detected", {"daikon", "csv"}},
        {"--fresh", &fresh_, "", "Replace the profile instead of adding to it"},
    };
  }

  int run() override {
    std::vector<import::Input> inputs;
    inputs.reserve(files_.size());
    for (const std::string& file : files_) inputs.push_back(import::fileInput(file));
    // Rows are folded as they come, since an import is kept whole or not at all.
    summary::Folder folder({.heldWords = 0});
    const import::Report report = importTraces(inputs, format(), folder);
    folder.endRun(true);

    using Mode = profile::Writer::Mode;
    profile::Writer writer(profileFolder, fresh_ ? Mode::Replace : Mode::Add);
    writer.add(folder.take());
    for (const std::string& notice : writer.finish()) say(notice);
    for (const std::string& warning : report.warnings) warn(warning);
    say(fmt::format("imported {}: {}, {}{}", counted(files_.size(), "file"),
                    counted(report.points, "point"), counted(report.samples, "sample"),
                    report.unfinished == 0
                        ? ""
                        : fmt::format(" ({} never returned)", counted(report.unfinished, "call"))));
    return kSuccess;
  }

private:
  std::optional<import::Format> format() const {
    if (kind_.empty()) return std::nullopt;
    return kind_ == "csv" ? import::Format::Csv : import::Format::Daikon;
  }

  std::vector<std::string> files_;
  std::string kind_;
  bool fresh_ = false;
};

} // namespace

CommandPtr makeImport() { return std::make_unique<ImportCommand>(); }

} // namespace tacit::cli
