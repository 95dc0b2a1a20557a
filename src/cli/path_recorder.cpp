#include "cli/path_recorder.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "localize/gatherer.h"
#include "localize/load.h"
#include "localize/wording.h"

#include <algorithm>

#include <fmt/core.h>

namespace tacit::cli {
namespace {

class PathSink final : public model::RowSink {
public:
  explicit PathSink(const PathRecording& options)
      : rows(options.withValues), takesRows_(options.ofEveryBuild) {}

  void addModule(const std::string& program, std::uint32_t firstPoint,
                 const model::ModulePtr& module) override {
    if (takesRows_) rows.addModule(program, firstPoint, module);
  }
  void addRows(std::uint32_t thread, std::span<const wire::Word> words) override {
    if (takesRows_) rows.addRows(thread, words);
  }

  /// Until the run has ended.
  std::optional<localize::TraceMemory> memory{std::in_place};
  localize::RunTrace trace;
  localize::RowKeeper rows;

private:
  bool takesRows_;
};

/// A profile from the field must not give away what the program was asked to do.
std::string nameToKeep(const collect::Run& run, const localize::RunTrace& trace) {
  const bool isCommandLine = run.foreground || run.command.front() == "/bin/sh";
  if (!trace.isLight || !isCommandLine) return run.name;
  const std::string first = run.name.substr(0, run.name.find_first_of(" \t=;<>|&"));
  return first.substr(first.rfind('/') + 1);
}

/// Whether it crashed, hung or was stopped by a sanitizer, whatever its checks would have said.
bool endedAbruptly(const collect::RunResult& result, const localize::RunTrace& trace) {
  return result.outcome == collect::Outcome::Failed &&
         (!trace.cutShort.empty() || result.wasKilled() ||
          result.output.find("Sanitizer: ") != std::string::npos);
}

class PathRecorder final : public Recorder {
public:
  explicit PathRecorder(PathRecording options) : options_(std::move(options)) {
    if (!options_.screeners.empty()) chosen_ = localize::parseScreeners(options_.screeners);
    if (options_.oracle.empty()) return;
    if (std::filesystem::exists(options_.oracle))
      oracle_ = localize::Gatherer(localize::loadEvidence(options_.oracle).evidence);
    trainedFiles_ = oracle_.evidence().program.table().files;
    if (!oracle_.evidence().hasValues())
      throw Error("--outcome screeners needs trained screeners, and '" + options_.oracle +
                  "' has none; first give 'tacit learn --record all' some runs that pass");
  }

  std::unique_ptr<model::RowSink> begin(const collect::Run& /*run*/) override {
    return std::make_unique<PathSink>(options_);
  }

  std::vector<std::string> environmentFor(model::RowSink& sink) override {
    return {static_cast<PathSink&>(sink).memory->setting(
        (options_.ofEveryBuild ? wire::kWantsPaths : 0) |
        (options_.withValues ? wire::kWantsValues : 0))};
  }

  void review(collect::RunResult& result, model::RowSink& rows) override {
    auto& sink = static_cast<PathSink&>(rows);
    sink.trace = sink.memory->read(tables_);
    sink.memory.reset();
    // The screeners have no opinion of a run that never reached the program.
    if (!options_.oracle.empty() && result.outcome != collect::Outcome::Skipped &&
        !sink.trace.entries.empty() && !endedAbruptly(result, sink.trace))
      askOracle(result, sink.trace);
  }

  bool end(const collect::Run& run, const collect::RunResult& result, std::uint64_t build,
           std::unique_ptr<model::RowSink> rows) override {
    const auto& sink = static_cast<const PathSink&>(*rows);
    if (sink.trace.entries.empty()) return false;
    cutRuns_ += sink.trace.isCut ? 1 : 0;
    std::string failure;
    if (result.outcome == collect::Outcome::Failed)
      failure = result.reason.empty() ? "it failed" : result.reason;
    builds_[build].add(nameToKeep(run, sink.trace), std::move(failure), sink.trace, sink.rows);
    return true;
  }

  std::vector<profile::Part> take() override {
    std::vector<profile::Part> parts;
    parts.reserve(builds_.size());
    for (const auto& [build, gatherer] : builds_)
      parts.push_back({.section = profile::Section::Paths,
                       .build = build,
                       .bytes = localize::encode(gatherer.evidence())});
    builds_.clear();
    return parts;
  }

  std::vector<std::string> notices() const override {
    if (cutRuns_ == 0) return {};
    return {
        "the paths of " + counted(cutRuns_, "run") +
        " are not whole; narrow the build with --tacit-only, and build all of it with this Tacit"};
  }

private:
  /// Screeners of other code would pass every run.
  void expectTrainedSources(const localize::RunTrace& trace) const {
    for (const localize::RunTrace::Module& module : trace.modules)
      for (const model::SourceFile& file : module.table->files)
        if (const auto trained =
                std::ranges::find(trainedFiles_, file.path, &model::SourceFile::path);
            trained != trainedFiles_.end() && trained->checksum != file.checksum)
          throw Error("the screeners were trained on another build, in which " +
                      displayPath(file.path) +
                      " differs; train them again with 'tacit learn --record all'");
  }

  void askOracle(collect::RunResult& result, const localize::RunTrace& trace) {
    expectTrainedSources(trace);
    const std::scoped_lock lock(oracleMutex_);
    const std::optional<model::SiteId> alarm = oracle_.firstAlarm(trace, chosen_);
    result.outcome = alarm ? collect::Outcome::Failed : collect::Outcome::Passed;
    result.reason.clear();
    if (!alarm) return;
    const localize::Program& program = oracle_.evidence().program;
    result.reason = fmt::format(
        "{} at {}:{} violates its screeners", localize::describeValue(program.site(*alarm)),
        displayPath(program.fileOf(program.functionOf(*alarm)).path), program.site(*alarm).line);
  }

  PathRecording options_;
  localize::SiteTables tables_;
  std::map<std::uint64_t, localize::Gatherer> builds_;
  std::size_t cutRuns_ = 0;

  std::optional<localize::Screeners> chosen_;
  std::vector<model::SourceFile> trainedFiles_;
  std::mutex oracleMutex_;
  localize::Gatherer oracle_;
};

} // namespace

std::unique_ptr<Recorder> makePathRecorder(const PathRecording& options) {
  return std::make_unique<PathRecorder>(options);
}

} // namespace tacit::cli
