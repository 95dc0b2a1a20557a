// The runs of a campaign, and the threads and temporary files that perform them.
#pragma once

#include "base/folders.h"
#include "inject/station.h"

#include <condition_variable>
#include <functional>
#include <mutex>

namespace tacit::inject {

struct Progress {
  /// "faults".
  std::string_view stage;
  std::size_t done = 0;
  std::size_t total = 0;
};

struct RigOptions {
  unsigned jobs = 1;
  /// For each run, with a fault or without.
  std::optional<double> timeout;
  /// What a process may map beyond what it starts with.
  std::uint64_t memoryBytes = std::uint64_t{1} << 30U;
  /// Where overlays and journals are kept.
  std::filesystem::path cache;
  /// Called by one thread at a time.
  std::function<void(const Progress&)> progress;
};

class Rig {
public:
  /// `input` is what each run reads on its standard input.
  Rig(std::span<const collect::Run> runs, RigOptions options, std::string_view input);
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;

  /// Without those that are to be skipped, and each after those that it needs.
  const std::vector<collect::Run>& runs() const { return runs_; }
  const RigOptions& options() const { return options_; }
  const std::filesystem::path& folder() const { return folder_.path(); }
  const collect::StopSignal& stop() const { return stop_; }
  /// Whether a program's addresses are the same each time.
  bool fixesAddresses() const { return fixesAddresses_; }

  /// For the stations that are made from now on.
  void expectSites(std::size_t sites) { sites_ = sites; }
  /// Lets the run overlap with itself, which it otherwise does not.
  void allowOverlap(std::size_t run);

  using Task = std::function<void(Station&, std::size_t)>;
  /// Calls `task` for each number below `count`, on several threads. Rethrows what one threw.
  void forEach(std::string_view stage, std::size_t count, const Task& task);

  /// Waits until nothing is running that the run must not overlap with.
  Trial perform(Station& station, std::size_t run, Order order);

private:
  bool mayStart(const collect::Run& run) const;
  void release(const collect::Run& run);

  std::vector<collect::Run> runs_;
  RigOptions options_;
  collect::StopSignal stop_;
  ScratchFolder folder_;
  bool fixesAddresses_ = false;
  std::size_t sites_ = 0;

  std::mutex mutex_;
  std::condition_variable released_;
  std::multiset<const collect::Run*> running_;
};

} // namespace tacit::inject
