#include "summary/folder.h"

#include "summary/spreader.h"

#include <algorithm>
#include <optional>
#include <set>

namespace tacit::summary {

class Folder::State {
public:
  explicit State(const FolderOptions& options) : options_(options) {}

  void addModule(const std::string& program, std::uint32_t firstPoint,
                 const model::ModulePtr& module) {
    std::shared_ptr<const KnownModule>& known = known_[module.get()];
    if (!known) known = std::make_shared<KnownModule>(module);
    const Binding binding{firstPoint, known};
    // Held rows are read with the bindings of the whole run, so an id must not change its meaning.
    if (!long_ && !held_.empty() && redefines(binding)) stopHolding();
    bindings_.push_back(binding);
    loaded_.push_back({program, module, known->digest, known->imported});
    if (long_) long_->bind(binding);
  }

  void addRows(std::span<const Word> rows) {
    if (!long_ && held_.size() + rows.size() > options_.heldWords) stopHolding();
    if (long_) {
      long_->addRows(rows);
      return;
    }
    held_.reserve(options_.heldWords);
    held_.insert(held_.end(), rows.begin(), rows.end());
    heldSizes_.push_back(rows.size());
  }

  void endRun(bool passed, std::uint64_t lostRows) {
    Build& build = currentBuild();
    build.recording.tally +=
        passed ? Tally{.passedRuns = 1, .lostRows = lostRows} : Tally{.failedRuns = 1};
    if (passed && long_) {
      std::move(*long_).finishInto(build.recording);
    } else if (passed) {
      if (!build.shortRuns) build.shortRuns.emplace(options_);
      build.shortRuns->rebind(bindings_);
      replayInto(*build.shortRuns);
      limitBatches();
    }
    abandonRun();
  }

  void abandonRun() {
    bindings_.clear();
    loaded_.clear();
    held_.clear();
    heldSizes_.clear();
    long_.reset();
  }

  std::vector<Recording> take() {
    std::vector<Recording> recordings;
    for (auto& [key, build] : builds_) {
      if (build.shortRuns) std::move(*build.shortRuns).finishInto(build.recording);
      recordings.push_back(std::move(build.recording));
    }
    builds_.clear();
    std::erase_if(known_, [](const auto& entry) { return entry.second->module.use_count() == 1; });
    return recordings;
  }

  const FolderOptions& options() const { return options_; }

  std::uint64_t buildKey() const {
    std::set<std::uint64_t> digests;
    for (const LoadedModule& loaded : loaded_)
      if (!loaded.imported) digests.insert(loaded.digest);
    std::uint64_t key = 0;
    for (const std::uint64_t digest : digests) key = mixHash(key, digest);
    return key;
  }

private:
  struct Build {
    Recording recording;
    /// The programs and digests of `recording.modules`.
    std::set<std::pair<std::string, std::uint64_t>> listed;
    std::optional<Accumulator> shortRuns;
  };

  bool redefines(const Binding& binding) const {
    return std::ranges::any_of(bindings_, [&](const Binding& earlier) {
      return earlier.firstPoint < binding.endPoint() && binding.firstPoint < earlier.endPoint() &&
             earlier != binding;
    });
  }

  template <typename Target>
  void replayInto(Target& target) const {
    std::span<const Word> rest = held_;
    for (const std::size_t size : heldSizes_) {
      target.addRows(rest.first(size));
      rest = rest.subspan(size);
    }
  }

  void stopHolding() {
    long_.emplace(options_);
    for (const Binding& binding : bindings_) long_->bind(binding);
    replayInto(*long_);
  }

  Build& currentBuild() {
    const std::uint64_t key = buildKey();
    Build& build = builds_[key];
    build.recording.build = key;
    for (const LoadedModule& loaded : loaded_)
      if (build.listed.emplace(loaded.program, loaded.digest).second)
        build.recording.modules.push_back(loaded);
    return build;
  }

  void limitBatches() {
    std::size_t words = 0;
    for (const auto& [key, build] : builds_)
      if (build.shortRuns) words += build.shortRuns->batchWords();
    if (words <= Accumulator::kMaxBatchWords) return;
    for (auto& [key, build] : builds_)
      if (build.shortRuns) build.shortRuns->release();
  }

  FolderOptions options_;
  std::unordered_map<const model::Module*, std::shared_ptr<const KnownModule>> known_;
  std::map<std::uint64_t, Build> builds_;

  // The run in progress.
  std::vector<Binding> bindings_;
  std::vector<LoadedModule> loaded_;
  std::vector<Word> held_;
  /// Of each call of `addRows`, since a wrong length spoils the rest of that one only.
  std::vector<std::size_t> heldSizes_;
  /// Once the run has outgrown `held_`.
  std::optional<Spreader> long_;
};

Tally& Tally::operator+=(const Tally& other) {
  passedRuns += other.passedRuns;
  failedRuns += other.failedRuns;
  rows += other.rows;
  lostRows += other.lostRows;
  return *this;
}

Folder::Folder(const FolderOptions& options) : state_(std::make_unique<State>(options)) {}
Folder::~Folder() = default;

void Folder::addModule(const std::string& program, std::uint32_t firstPoint,
                       const model::ModulePtr& module) {
  state_->addModule(program, firstPoint, module);
}

void Folder::addRows(std::uint32_t /*thread*/, std::span<const Word> rows) {
  state_->addRows(rows);
}

void Folder::endRun(bool passed, std::uint64_t lostRows) { state_->endRun(passed, lostRows); }
std::uint64_t Folder::build() const { return state_->buildKey(); }
void Folder::abandonRun() { state_->abandonRun(); }
std::vector<Recording> Folder::take() { return state_->take(); }

Summaries Folder::finish() {
  endRun(true);
  Summaries summaries;
  for (Recording& recording : take())
    merge(summaries, std::move(recording.summaries), state_->options().maxGroups);
  return summaries;
}

} // namespace tacit::summary
