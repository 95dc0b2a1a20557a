#include "cli/inspector.h"

#include "summary/folder.h"

namespace tacit::cli {

class Inspector::Sinks final : public model::RowSink {
public:
  void addModule(const std::string& program, std::uint32_t firstPoint,
                 const model::ModulePtr& module) override {
    checker->addModule(program, firstPoint, module);
    if (folder) folder->addModule(program, firstPoint, module);
  }

  void addRows(std::uint32_t thread, std::span<const wire::Word> rows) override {
    checker->addRows(thread, rows);
    if (folder) folder->addRows(thread, rows);
  }

  bool wantsEvents() const override { return rules != nullptr; }
  void addEvents(std::span<const wire::Word> events) override {
    if (rules) rules->addEvents(events);
  }

  std::unique_ptr<check::RunChecker> checker;
  std::unique_ptr<model::RowSink> rules;
  std::unique_ptr<summary::Folder> folder;
};

std::unique_ptr<model::RowSink> Inspector::begin(const collect::Run& /*run*/) {
  auto sinks = std::make_unique<Sinks>();
  sinks->checker = checker_.begin();
  if (rules_.hasRules()) sinks->rules = rules_.begin();
  if (relearn_) sinks->folder = std::make_unique<summary::Folder>();
  return sinks;
}

void Inspector::end(const collect::Run& run, const collect::RunResult& result,
                    std::unique_ptr<model::RowSink> sink) {
  log_.add(run, result);
  if (result.outcome == collect::Outcome::Skipped) return;
  const bool passed = result.outcome == collect::Outcome::Passed;
  const Sinks* sinks = result.recording.damaged ? nullptr : static_cast<Sinks*>(sink.get());
  const std::string failure = result.reason.empty() ? "counted as failed" : result.reason;
  const bool brokeRule = sinks != nullptr && sinks->rules && rules_.end(run, result, *sinks->rules);
  checker_.end(
      {static_cast<std::size_t>(&run - runs_.data()), run.name, passed ? "" : failure, brokeRule},
      sinks != nullptr ? sinks->checker.get() : nullptr);
  if (passed && sinks != nullptr && sinks->folder) merge(log_.summaries, sinks->folder->finish());
}

} // namespace tacit::cli
