#include "cli/order_recorder.h"

#include "base/text.h"
#include "cli/order_profile.h"
#include "temporal/miner.h"
#include "temporal/program_events.h"
#include "temporal/ranking.h"

namespace tacit::cli {
namespace {

class MinedRun final : public model::RowSink {
public:
  MinedRun(std::string name, const temporal::EventFilter& filter)
      : name(std::move(name)), events(std::in_place, miner, filter) {}

  void addModule(const std::string&, std::uint32_t, const model::ModulePtr&) override {}
  void addRows(std::uint32_t, std::span<const wire::Word>) override {}
  bool wantsEvents() const override { return true; }
  void addEvents(std::span<const wire::Word> words) override { events->add(words); }

  std::string name;
  std::uint64_t build = 0;
  temporal::Miner miner;
  std::optional<temporal::ProgramEvents> events;
};

/// A short run that leaks its only object shows no rule by itself. So runs wait with their last
/// steps until the counts of many say which rules to look for.
class OrderRecorder final : public Recorder {
public:
  explicit OrderRecorder(temporal::EventFilter filter) : filter_(std::move(filter)) {}

  std::unique_ptr<model::RowSink> begin(const collect::Run& run) override {
    return std::make_unique<MinedRun>(run.name, filter_);
  }

  bool end(const collect::Run& /*run*/, const collect::RunResult& result, std::uint64_t build,
           std::unique_ptr<model::RowSink> sink) override {
    std::unique_ptr<MinedRun> run(static_cast<MinedRun*>(sink.release()));
    if (!run->events->hasEvents()) return false;
    if (result.outcome != collect::Outcome::Passed) return true;
    run->events->finish(/*wasCutShort=*/false);
    for (std::string& notice : run->events->notices()) notices_.insert(std::move(notice));
    run->events.reset();
    run->build = build;

    temporal::Summary counts = run->miner.takeCounts();
    merge(everything_, counts);
    merge(unsaved_[build], std::move(counts));
    heldSteps_ += run->miner.heldSteps();
    waiting_.push_back(std::move(run));
    if (heldSteps_ > kMostHeldSteps || waiting_.size() == kMostHeldRuns) findBreaches();
    return true;
  }

  std::vector<profile::Part> take() override {
    findBreaches();
    std::vector<profile::Part> parts;
    for (auto& [build, summary] : std::exchange(unsaved_, {}))
      if (!summary.empty()) parts.push_back(orderPart(std::move(summary), build));
    return parts;
  }

  std::vector<std::string> notices() const override {
    std::vector<std::string> lines(notices_.begin(), notices_.end());
    if (!everything_.empty())
      lines.push_back("saw " + counted(everything_.table(model::Scope::Trace).events(), "event") +
                      " of " + counted(everything_.kinds.size(), "kind") +
                      "; 'tacit rules' prints their order");
    else if (sawPassingRun_)
      lines.emplace_back("no event was kept; check the globs of --events and --skip-events");
    return lines;
  }

private:
  static constexpr std::size_t kMostHeldSteps = std::size_t{1} << 22U;
  static constexpr std::size_t kMostHeldRuns = 128;

  void findBreaches() {
    if (waiting_.empty()) return;
    sawPassingRun_ = true;
    const temporal::Watcher::Wanted suspects = likelyRules(everything_, /*onlyBroken=*/true);
    for (const auto& run : std::exchange(waiting_, {}))
      temporal::merge(unsaved_[run->build].breaches, run->miner.findBreaches(suspects, run->name));
    heldSteps_ = 0;
  }

  temporal::EventFilter filter_;
  temporal::Summary everything_;
  /// By build.
  std::map<std::uint64_t, temporal::Summary> unsaved_;
  std::vector<std::unique_ptr<MinedRun>> waiting_;
  std::size_t heldSteps_ = 0;
  bool sawPassingRun_ = false;
  std::set<std::string> notices_;
};

} // namespace

std::unique_ptr<Recorder> orderRecorder(std::vector<std::string> only,
                                        std::vector<std::string> skip) {
  return std::make_unique<OrderRecorder>(
      temporal::eventsMatching(std::move(only), std::move(skip)));
}

} // namespace tacit::cli
