#include "inject/rig.h"

#include "base/error.h"
#include "base/files.h"
#include "collect/schedule.h"
#include "inject/orphans.h"

#include <algorithm>
#include <cstdlib>
#include <fmt/core.h>
#include <sys/personality.h>
#include <thread>

namespace tacit::inject {
namespace {

std::string ownLockOf(std::size_t run) { return fmt::format("\n{}", run); }

std::vector<collect::Run> inWorkingOrder(std::span<const collect::Run> runs) {
  std::vector<collect::Run> ordered;
  collect::Schedule schedule(runs);
  while (const auto index = schedule.start()) {
    schedule.end(*index, collect::Outcome::Passed);
    const collect::Run& run = runs[*index];
    if (!run.failReason.empty())
      throw Error("cannot run '" + run.name + "': " + run.failReason + "; mend it or leave it out");
    if (!run.skipReason.empty()) continue;
    ordered.push_back(run);
    ordered.back().locks.push_back(ownLockOf(ordered.size() - 1));
  }
  if (ordered.empty()) throw Error("every run is to be skipped; give some that can run");
  return ordered;
}

} // namespace

Rig::Rig(std::span<const collect::Run> runs, RigOptions options, std::string_view input)
    : runs_(inWorkingOrder(runs)), options_(std::move(options)), folder_("inject") {
  adoptOrphans();
  // Threads inherit it, and so do the programs that they start.
  fixesAddresses_ = personality(personality(UINT32_MAX) | ADDR_NO_RANDOMIZE) != -1;
  if (std::ranges::any_of(runs_, [](const collect::Run& run) { return !run.after.empty(); }))
    options_.jobs = 1;
  if (input.empty()) return;
  replaceFile(folder_ / "input", input);
  for (collect::Run& run : runs_)
    run.command.insert(run.command.begin(),
                       {"/bin/sh", "-c", R"(exec "$@" < "$0")", folder_ / "input"});
}

void Rig::allowOverlap(std::size_t run) {
  const std::scoped_lock lock(mutex_);
  std::erase(runs_[run].locks, ownLockOf(run));
}

void Rig::forEach(std::string_view stage, std::size_t count, const Task& task) {
  std::atomic<std::size_t> next = 0;
  std::size_t done = 0;
  std::exception_ptr failure;
  std::size_t failedAt = SIZE_MAX;
  const auto work = [&](unsigned worker) {
    std::size_t index = 0;
    try {
      // Of one length, so that a run has the same addresses at every station.
      Station station(folder_ / fmt::format("{:05}", worker), sites_, stop_);
      while ((index = next++) < count) {
        task(station, index);
        const std::scoped_lock lock(mutex_);
        if (options_.progress) options_.progress({stage, ++done, count});
      }
    } catch (...) {
      next = count;
      const std::scoped_lock lock(mutex_);
      if (index < failedAt) failure = std::current_exception();
      failedAt = std::min(failedAt, index);
    }
  };
  {
    std::vector<std::jthread> workers;
    for (unsigned worker = 0; worker < std::min<std::size_t>(options_.jobs, count); ++worker)
      workers.emplace_back(work, worker);
  }
  if (stop_.requested()) throw Interrupted{stop_.signal()};
  if (failure) std::rethrow_exception(failure);
}

bool Rig::mayStart(const collect::Run& run) const {
  return std::ranges::none_of(running_, [&](const collect::Run* other) {
    return run.serial || other->serial ||
           std::ranges::find_first_of(run.locks, other->locks) != run.locks.end();
  });
}

void Rig::release(const collect::Run& run) {
  const std::scoped_lock lock(mutex_);
  running_.erase(running_.find(&run));
  released_.notify_all();
}

Trial Rig::perform(Station& station, std::size_t run, Order order) {
  const collect::Run& chosen = runs_[run];
  {
    std::unique_lock lock(mutex_);
    released_.wait(lock, [&] { return mayStart(chosen); });
    running_.insert(&chosen);
  }
  order.memoryBytes = options_.memoryBytes;
  if (options_.timeout || !order.seconds)
    order.seconds = options_.timeout ? options_.timeout : chosen.timeout;
  try {
    Trial trial = station.perform(chosen, order);
    release(chosen);
    return trial;
  } catch (...) {
    release(chosen);
    throw;
  }
}

} // namespace tacit::inject
