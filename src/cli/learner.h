// Folds the runs that `collect` starts, and saves those that have ended from time to time.
#pragma once

#include "cli/progress_line.h"
#include "cli/recorder.h"
#include "cli/run_accounts.h"
#include "collect/collect.h"
#include "profile/profile.h"
#include "profile/save_schedule.h"
#include "profile/unsaved.h"

#include <deque>
#include <mutex>

namespace tacit::cli {

/// What the runs came to.
struct Lesson : RunLog {
  /// Of what was saved.
  summary::Tally tally;
  /// Hashes of the identities of the points that had rows.
  std::set<std::uint64_t> functions;
  std::set<std::uint64_t> loops;
  /// Those of both at which rows were passed over.
  std::set<std::uint64_t> sampled;
  std::set<model::Skipped> skipped;
  /// Whether any run gave a row. Until then the profile is left alone.
  bool hasRows = false;
  bool hasPaths = false;
  /// What the recorders have to say.
  std::vector<std::string> notices;
  int lastStatus = 0;
};

class Learner final : public collect::Observer {
public:
  /// Without `foldsValues`, the rows go to the `recorders` alone.
  Learner(std::span<const collect::Run> runs, profile::Writer& writer,
          const std::filesystem::path& folder, const summary::FolderOptions& options,
          bool foldsValues = true, Recorders recorders = {});

  std::unique_ptr<model::RowSink> begin(const collect::Run& run) override;
  std::vector<std::string> environmentFor(model::RowSink& sink) override;
  void review(collect::RunResult& result, model::RowSink& sink) override;
  void end(const collect::Run& run, const collect::RunResult& result,
           std::unique_ptr<model::RowSink> sink) override;
  void progress(const collect::Progress& progress) override;

  /// Saves the rest.
  Lesson finish();

private:
  using Clock = profile::SaveSchedule::Clock;

  /// Serves one run at a time.
  struct Desk {
    explicit Desk(const summary::FolderOptions& options) : folder(options) {}
    /// Ends the last run. That is left to the next user, since runs are handed back one by one.
    void settle();

    std::mutex mutex;
    summary::Folder folder;
    bool unsettled = false;
    /// Of the last run. `Skipped` if its rows are not to be used.
    collect::Outcome outcome = collect::Outcome::Skipped;
    std::uint64_t lostRows = 0;
  };
  class Lease;

  void save();
  void count(const summary::Recording& recording);

  profile::Writer& writer_;
  summary::FolderOptions options_;
  bool foldsValues_;
  Recorders recorders_;
  ProgressLine line_;
  Lesson lesson_;
  profile::SaveSchedule schedule_;
  profile::UnsavedRuns unsaved_;
  Clock::time_point lastEnd_;
  std::size_t runsEnded_ = 0;
  std::size_t runsSaved_ = 0;

  /// Guards the two lists.
  std::mutex mutex_;
  std::deque<Desk> desks_;
  std::vector<Desk*> vacant_;
};

} // namespace tacit::cli
