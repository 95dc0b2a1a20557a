#include "cli/learner.h"

#include "base/hash.h"

#include <algorithm>
#include <utility>

namespace tacit::cli {

void Learner::Desk::settle() {
  if (!unsettled) return;
  unsettled = false;
  if (outcome == collect::Outcome::Skipped)
    folder.abandonRun();
  else
    folder.endRun(outcome == collect::Outcome::Passed, lostRows);
}

class Learner::Lease final : public model::RowSink {
public:
  Lease(Learner& learner, Desk& desk, const collect::Run& run) : learner_(learner), desk_(desk) {
    for (const auto& recorder : learner.recorders_) others_.push_back(recorder->begin(run));
  }
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;

  ~Lease() override {
    {
      const std::scoped_lock lock(desk_.mutex);
      desk_.unsettled = true;
      desk_.outcome = outcome_;
      desk_.lostRows = lostRows_;
    }
    const std::scoped_lock lock(learner_.mutex_);
    learner_.vacant_.push_back(&desk_);
  }

  void addModule(const std::string& program, std::uint32_t firstPoint,
                 const model::ModulePtr& module) override {
    for (const auto& other : others_) other->addModule(program, firstPoint, module);
    const std::scoped_lock lock(desk_.mutex);
    desk_.folder.addModule(program, firstPoint, module);
  }

  void addRows(std::uint32_t thread, std::span<const wire::Word> rows) override {
    for (const auto& other : others_) other->addRows(thread, rows);
    if (!learner_.foldsValues_) return;
    const std::scoped_lock lock(desk_.mutex);
    desk_.folder.addRows(thread, rows);
    hasRows_ |= !rows.empty();
  }

  bool wantsEvents() const override {
    return std::ranges::any_of(others_, &model::RowSink::wantsEvents);
  }

  void addEvents(std::span<const wire::Word> events) override {
    for (const auto& other : others_) other->addEvents(events);
  }

  model::RowSink& sinkOfRecorder(std::size_t index) { return *others_[index]; }

  /// Says whether the run has rows that count. Without this call it was interrupted.
  bool conclude(const collect::Run& run, const collect::RunResult& result) {
    if (!result.recording.damaged) outcome_ = result.outcome;
    lostRows_ = result.recording.lostRows;
    if (outcome_ == collect::Outcome::Skipped) return false;
    for (std::size_t i = 0; i < others_.size(); ++i)
      hasRows_ |=
          learner_.recorders_[i]->end(run, result, desk_.folder.build(), std::move(others_[i]));
    return hasRows_;
  }

private:
  Learner& learner_;
  Desk& desk_;
  /// One for each recorder.
  std::vector<std::unique_ptr<model::RowSink>> others_;
  bool hasRows_ = false;
  collect::Outcome outcome_ = collect::Outcome::Skipped;
  std::uint64_t lostRows_ = 0;
};

Learner::Learner(std::span<const collect::Run> runs, profile::Writer& writer,
                 const std::filesystem::path& folder, const summary::FolderOptions& options,
                 bool foldsValues, Recorders recorders)
    : writer_(writer), options_(options), foldsValues_(foldsValues),
      recorders_(std::move(recorders)), line_(runs), schedule_(Clock::now()), unsaved_(folder) {}

std::unique_ptr<model::RowSink> Learner::begin(const collect::Run& run) {
  Desk* desk = nullptr;
  {
    const std::scoped_lock lock(mutex_);
    if (vacant_.empty()) vacant_.push_back(&desks_.emplace_back(options_));
    desk = vacant_.back();
    vacant_.pop_back();
  }
  const std::scoped_lock lock(desk->mutex);
  desk->settle();
  return std::make_unique<Lease>(*this, *desk, run);
}

std::vector<std::string> Learner::environmentFor(model::RowSink& sink) {
  std::vector<std::string> settings;
  for (std::size_t i = 0; i < recorders_.size(); ++i)
    std::ranges::move(recorders_[i]->environmentFor(static_cast<Lease&>(sink).sinkOfRecorder(i)),
                      std::back_inserter(settings));
  return settings;
}

void Learner::review(collect::RunResult& result, model::RowSink& sink) {
  for (std::size_t i = 0; i < recorders_.size(); ++i)
    recorders_[i]->review(result, static_cast<Lease&>(sink).sinkOfRecorder(i));
}

void Learner::end(const collect::Run& run, const collect::RunResult& result,
                  std::unique_ptr<model::RowSink> sink) {
  if (sink) lesson_.hasRows |= static_cast<Lease&>(*sink).conclude(run, result);
  lesson_.add(run, result);
  if (result.outcome == collect::Outcome::Passed)
    lesson_.recording.sampled.insert(result.recording.sampled.begin(),
                                     result.recording.sampled.end());
  lesson_.lastStatus = result.status;
}

void Learner::progress(const collect::Progress& progress) {
  line_.update(progress);
  const Clock::time_point start = Clock::now();
  if (std::exchange(runsEnded_, progress.finished) != progress.finished) lastEnd_ = start;
  if (!lesson_.hasRows || runsEnded_ == runsSaved_) return;
  unsaved_.set(runsEnded_ - runsSaved_);
  if (runsEnded_ == progress.total || !schedule_.isDue(start, lastEnd_)) return;
  save();
  schedule_.noteSave(start, Clock::now());
}

void Learner::count(const summary::Recording& recording) {
  lesson_.tally += recording.tally;
  for (const auto& [fingerprint, summary] : recording.summaries) {
    const bool isLoop = summary.point->kind == model::Point::Kind::Loop;
    const std::uint64_t identity = stableHash(summary.point->identity());
    (isLoop ? lesson_.loops : lesson_.functions).insert(identity);
    if (summary.sampled) lesson_.sampled.insert(identity);
  }
  for (const summary::LoadedModule& loaded : recording.modules)
    lesson_.skipped.insert(loaded.module->skipped.begin(), loaded.module->skipped.end());
}

void Learner::save() {
  if (!lesson_.hasRows) return;
  std::vector<summary::Recording> recordings;
  {
    const std::scoped_lock listLock(mutex_);
    for (Desk& desk : desks_) {
      const std::scoped_lock lock(desk.mutex);
      desk.settle();
      std::ranges::move(desk.folder.take(), std::back_inserter(recordings));
    }
  }
  for (summary::Recording& recording : recordings) {
    for (auto& [fingerprint, summary] : recording.summaries)
      summary.sampled = lesson_.recording.sampled.contains(fingerprint);
    count(recording);
  }
  std::vector<profile::Part> parts;
  for (const auto& recorder : recorders_)
    std::ranges::move(recorder->take(), std::back_inserter(parts));
  lesson_.hasPaths |=
      std::ranges::count(parts, profile::Section::Paths, &profile::Part::section) > 0;
  writer_.add(std::move(recordings), parts);
  runsSaved_ = runsEnded_;
  unsaved_.set(0);
}

Lesson Learner::finish() {
  save();
  for (const auto& recorder : recorders_)
    std::ranges::move(recorder->notices(), std::back_inserter(lesson_.notices));
  return std::move(lesson_);
}

} // namespace tacit::cli
