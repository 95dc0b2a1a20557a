#include "collect/collect.h"

#include "base/text.h"
#include "collect/override.h"
#include "collect/schedule.h"
#include "collect/worker.h"

#include <algorithm>
#include <condition_variable>
#include <sys/resource.h>
#include <thread>

namespace tacit::collect {
namespace {

/// Gives children what they need from us: more stack, because probed frames are larger than plain
/// ones, and a SIGCHLD that is not ignored, because that would discard their status.
class ParentSettings {
public:
  ParentSettings() : childAction_(std::signal(SIGCHLD, SIG_DFL)) {
    constexpr rlim_t kGrowth = 4;
    constexpr rlim_t kAmple = rlim_t{256} << 20U;
    getrlimit(RLIMIT_STACK, &stack_);
    if (stack_.rlim_cur >= kAmple) return;
    const rlimit raised{std::min(stack_.rlim_cur * kGrowth, stack_.rlim_max), stack_.rlim_max};
    setrlimit(RLIMIT_STACK, &raised);
  }
  ~ParentSettings() {
    setrlimit(RLIMIT_STACK, &stack_);
    std::signal(SIGCHLD, childAction_);
  }
  ParentSettings(const ParentSettings&) = delete;
  ParentSettings& operator=(const ParentSettings&) = delete;

private:
  sighandler_t childAction_;
  rlimit stack_{};
};

class Collection {
public:
  Collection(std::span<const Run> runs, const Options& options, Observer& observer)
      : runs_(runs), override_(runs, options), observer_(observer), schedule_(runs),
        workshop_{.timeout = options.timeout, .sampling = options.sampling, .tick = [this] {
                    const std::scoped_lock lock(mutex_);
                    showProgress();
                  }} {}

  void work() noexcept {
    try {
      Worker worker(workshop_);
      while (const std::optional<std::size_t> index = nextRun()) perform(worker, *index);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      workshop_.stop.request();
    }
    // Taking the lock keeps a worker from missing the stop between its test and its wait.
    const std::scoped_lock lock(mutex_);
    changed_.notify_all();
  }

  Totals conclude() {
    if (failure_) std::rethrow_exception(failure_);
    totals_.interruptedBy = workshop_.stop.signal();
    return totals_;
  }

private:
  std::optional<std::size_t> nextRun() {
    std::unique_lock lock(mutex_);
    while (!workshop_.stop.requested() && !schedule_.allStarted()) {
      const std::optional<std::size_t> index = schedule_.start();
      if (!index) {
        changed_.wait(lock);
      } else if (const std::optional<RunResult> result = resultWithoutRunning(*index)) {
        end(*index, *result, nullptr);
      } else {
        return index;
      }
    }
    return std::nullopt;
  }

  std::optional<RunResult> resultWithoutRunning(std::size_t index) const {
    const Run& run = runs_[index];
    if (!run.skipReason.empty()) return RunResult{.reason = run.skipReason};
    if (!run.failReason.empty())
      return RunResult{.outcome = Outcome::Failed, .status = 1, .reason = run.failReason};
    if (const Run* need = schedule_.failedNeed(index))
      return RunResult{.outcome = Outcome::Failed,
                       .status = 1,
                       .reason = "not run, because " + harmless(need->name) + " failed"};
    return std::nullopt;
  }

  void perform(Worker& worker, std::size_t index) {
    std::unique_ptr<model::RowSink> sink = observer_.begin(runs_[index]);
    Run run = runs_[index];
    std::ranges::move(observer_.environmentFor(*sink), std::back_inserter(run.environment));
    std::optional<RunResult> result = worker.perform(run, *sink);
    if (!result) return;
    observer_.review(*result, *sink);
    override_.apply(runs_[index], *result);
    const std::scoped_lock lock(mutex_);
    end(index, *result, std::move(sink));
  }

  void end(std::size_t index, const RunResult& result, std::unique_ptr<model::RowSink> sink) {
    switch (result.outcome) {
    case Outcome::Passed: ++totals_.passed; break;
    case Outcome::Failed: ++totals_.failed; break;
    case Outcome::Skipped: ++totals_.skipped; break;
    }
    schedule_.end(index, result.outcome);
    changed_.notify_all();
    observer_.end(runs_[index], result, std::move(sink));
    showProgress();
  }

  void showProgress() {
    observer_.progress({.total = runs_.size(),
                        .finished = totals_.passed + totals_.failed + totals_.skipped,
                        .failed = totals_.failed,
                        .words = workshop_.words});
  }

  std::span<const Run> runs_;
  Override override_;
  Observer& observer_;

  std::mutex mutex_;
  std::condition_variable changed_;
  Schedule schedule_;
  Totals totals_;
  std::exception_ptr failure_;
  Workshop workshop_;
};

} // namespace

Totals collect(std::span<const Run> runs, const Options& options, Observer& observer) {
  const ParentSettings settings;
  Collection collection(runs, options, observer);
  {
    std::vector<std::jthread> others;
    while (others.size() + 1 < std::min<std::size_t>(options.jobs, runs.size()))
      others.emplace_back([&] { collection.work(); });
    collection.work();
  }
  return collection.conclude();
}

} // namespace tacit::collect
