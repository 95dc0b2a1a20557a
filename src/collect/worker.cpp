#include "collect/worker.h"

#include "base/error.h"
#include "collect/judge.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <future>
#include <poll.h>
#include <sys/wait.h>

namespace tacit::collect {
namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;

constexpr std::size_t kOutputShown = std::size_t{16} << 10U;
constexpr std::size_t kOutputSearched = std::size_t{64} << 20U;
constexpr auto kTick = 200ms;
constexpr auto kTimeToDie = 2000ms;
constexpr int kNotStartedStatus = 127;

/// Drains on a thread of its own, since one thread cannot wait for both a futex and a process.
class DrainThread {
public:
  DrainThread(Drain& drain, wire::Counter& doorbell, StopSignal& stop)
      : doorbell_(doorbell), result_(std::async(std::launch::async, [this, &drain, &stop] {
          try {
            drainUntilDone(drain);
          } catch (...) {
            stop.request();
            throw;
          }
        })) {}
  ~DrainThread() { dismiss(); }
  DrainThread(const DrainThread&) = delete;
  DrainThread& operator=(const DrainThread&) = delete;

  /// Rethrows what the sink threw.
  void join() {
    dismiss();
    result_.get();
  }

private:
  void drainUntilDone(Drain& drain) {
    std::uint32_t seen = 0;
    while (!done_) {
      waitWhile(doorbell_, seen, kTick);
      seen = doorbell_;
      if (!done_) drain.round();
    }
  }

  void dismiss() {
    if (done_.exchange(true)) return;
    ++doorbell_;
    wakeAll(doorbell_);
  }

  wire::Counter& doorbell_;
  std::atomic<bool> done_ = false;
  std::future<void> result_;
};

bool hasTerminal() { return Descriptor(open("/dev/tty", O_RDONLY | O_CLOEXEC)).get() >= 0; }

Launch launchFor(const Run& run, bool hasTimeout) {
  const PassRule& rule = run.rule;
  const bool searched =
      !rule.passPatterns.empty() || !rule.failPatterns.empty() || !rule.skipPatterns.empty();
  return {.command = run.command,
          .directory = run.directory,
          .environment = run.environment,
          .streams = run.foreground ? Launch::Streams::Inherit : Launch::Streams::Capture,
          .outputLimit = searched ? kOutputSearched : kOutputShown,
          // In a group of its own, a command could not read the terminal.
          .ownGroup = !run.foreground || (hasTimeout && !hasTerminal())};
}

std::optional<double> shorter(std::optional<double> a, std::optional<double> b) {
  if (a && b) return std::min(*a, *b);
  return a ? a : b;
}

} // namespace

std::optional<RunResult> Worker::perform(const Run& run, model::RowSink& sink) {
  const std::optional<double> timeout = shorter(run.timeout, workshop_.timeout);
  if (!arena_) arena_.emplace();
  Launch launch = launchFor(run, timeout.has_value());
  launch.environment.push_back(arena_->open(workshop_.sampling));
  EventDrain::prepare(*arena_, sink);

  const auto start = std::chrono::steady_clock::now();
  std::optional<Child> child;
  try {
    child.emplace(launch);
  } catch (const Error& error) {
    if (run.foreground) throw;
    return RunResult{
        .outcome = Outcome::Failed, .status = kNotStartedStatus, .reason = error.what()};
  }
  Drain drain(*arena_, workshop_.cache, sink, workshop_.words);
  DrainThread draining(drain, arena_->memory().tallies.doorbell, workshop_.stop);
  const Ending ending = supervise(*child, launch, timeout);
  draining.join();
  if (ending == Ending::Interrupted) return std::nullopt;

  RunResult result{.output = child->takeOutput(),
                   .seconds = Seconds(std::chrono::steady_clock::now() - start).count(),
                   .recording = drain.finish(ending == Ending::TimedOut ? kTimeToDie : 0ms)};
  if (result.recording.damaged || result.recording.outlived) arena_.reset();
  if (ending == Ending::TimedOut) {
    result.outcome = Outcome::Failed;
    result.status = RunResult::kTimedOutStatus;
    result.reason = fmt::format("timed out after {:g} s", *timeout);
  } else {
    judge(run.rule, child->status(), result);
  }
  result.output.erase(0, result.output.size() - std::min(result.output.size(), kOutputShown));
  return result;
}

Worker::Ending Worker::supervise(Child& child, const Launch& launch,
                                 std::optional<double> timeout) const {
  const StopSignal& stop = workshop_.stop;
  const auto start = std::chrono::steady_clock::now();
  while (!stop.requested()) {
    Seconds patience = kTick;
    if (timeout)
      patience = std::min<Seconds>(patience,
                                   Seconds(*timeout) - (std::chrono::steady_clock::now() - start));
    if (patience <= 0s) {
      child.signal(SIGKILL);
      child.wait(kTimeToDie);
      return Ending::TimedOut;
    }
    if (child.wait(std::chrono::ceil<std::chrono::milliseconds>(patience), stop.descriptor())) {
      // A signal to our group may end the child before our own handler has had its turn.
      pollfd stopped{stop.descriptor(), POLLIN, 0};
      if (!launch.ownGroup && WIFSIGNALED(child.status())) poll(&stopped, 1, 20);
      return stop.requested() && !launch.ownGroup ? Ending::Interrupted : Ending::ByItself;
    }
    workshop_.tick();
  }
  if (launch.ownGroup || !stop.fromTerminal())
    child.signal(stop.signal() != 0 ? stop.signal() : SIGTERM);
  child.wait(kTimeToDie);
  child.signal(SIGKILL);
  return Ending::Interrupted;
}

} // namespace tacit::collect
