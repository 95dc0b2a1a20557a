#include "refine/replayer.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "check/checker.h"
#include "collect/collect.h"
#include "refine/replay/script.h"
#include "spec/learn.h"

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace tacit::refine {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kInputsAtOnce = 64;
/// Inputs that were found in time are still worth this many seconds.
constexpr double kOverdraft = 3;
constexpr int kTimedOut = 124;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

/// The replays run in another folder.
std::string absoluteSearchPath() {
  std::vector<std::string> folders;
  std::istringstream list(variable("LD_LIBRARY_PATH"));
  for (std::string folder; std::getline(list, folder, ':');)
    folders.push_back(folder.starts_with('$') ? folder : (fs::current_path() / folder).string());
  return joined(folders, ":");
}

/// Hands each run's rows to the checker and the folder, and keeps those of the calls that train.
class ReplayObserver final : public collect::Observer {
public:
  ReplayObserver(const spec::Spec& spec, Replayed& replayed) : checker(spec), replayed_(replayed) {}

  std::unique_ptr<model::RowSink> begin(const collect::Run& /*run*/) override {
    return std::make_unique<Sinks>(checker.begin(), folder);
  }

  void end(const collect::Run& run, const collect::RunResult& result,
           std::unique_ptr<model::RowSink> sink) override {
    if (!sink) throw Error("cannot replay an input: " + result.reason);
    if (result.status == TACIT_REPLAY_FAILED)
      throw Error("cannot replay an input: " + std::string(trimmed(result.output)));
    if (!result.recording.mismatched.empty())
      throw Error(collect::warnings(result.recording).at(0));
    Test test{.input = std::move(inputs.at(std::stoul(run.name))),
              .failure = result.outcome == collect::Outcome::Passed ? "" : result.reason,
              .hasTimedOut = result.status == kTimedOut};
    const bool isBarred = result.status == 128 + SIGSYS;
    const bool isDoubtful =
        result.recording.damaged || (test.input.isSizedByGuess && !test.failure.empty());
    replayed_.barred += isBarred ? 1 : 0;
    if (test.hasTrained() && !isDoubtful) {
      folder.endRun(/*passed=*/true, result.recording.lostRows);
      const std::size_t index = replayed_.tests.size();
      checker.end({index, std::to_string(index), ""}, static_cast<Sinks&>(*sink).rows.get());
    } else {
      folder.abandonRun();
    }
    if (!isBarred && !isDoubtful) replayed_.tests.push_back(std::move(test));
  }

  std::vector<Input> inputs;
  check::Checker checker;
  summary::Folder folder;

private:
  struct Sinks final : model::RowSink {
    Sinks(std::unique_ptr<check::RunChecker> checked, summary::Folder& folded)
        : rows(std::move(checked)), folder(folded) {}

    void addModule(const std::string& program, std::uint32_t firstPoint,
                   const model::ModulePtr& module) override {
      rows->addModule(program, firstPoint, module);
      folder.addModule(program, firstPoint, module);
    }

    void addRows(std::uint32_t thread, std::span<const wire::Word> words) override {
      rows->addRows(thread, words);
      folder.addRows(thread, words);
    }

    std::unique_ptr<check::RunChecker> rows;
    summary::Folder& folder;
  };

  Replayed& replayed_;
};

std::string keyOf(const fs::path& file, const std::string& id) {
  return file.filename().string() + ':' + id;
}

} // namespace

std::string keyOf(const model::Contract& contract, const model::Invariant& line) {
  return keyOf(contract.file, model::invariantId(contract, line));
}

Replayer::Replayer(const std::string& program, const Entry& entry, double timeout,
                   const Budget& budget)
    : timeout_(timeout), budget_(budget) {
  const std::string library = partNamed("libtacit-replay.so");
  std::string preloads = preloadable(library);
  command_ = {fs::canonical(program)};
  if (entry.isInLibrary) preloads += ':' + preloadable(std::exchange(command_[0], "true"));
  environment_ = {"LD_PRELOAD=" + preloads + ':' + variable("LD_PRELOAD"),
                  "LD_LIBRARY_PATH=" + absoluteSearchPath(),
                  "ASAN_OPTIONS=verify_asan_link_order=0:" + variable("ASAN_OPTIONS"),
                  "TMPDIR=" + (scratch_ / "runs").string()};
}

/// LD_PRELOAD has no way to quote a space or a colon.
std::string Replayer::preloadable(const std::string& library) {
  if (library.find_first_of(" :") == std::string::npos) return library;
  const fs::path link = scratch_ / std::to_string(std::hash<std::string>()(library));
  fs::create_symlink(library, link);
  return link;
}

Replayed Replayer::replay(std::vector<Input> inputs, std::span<const model::Contract> contracts) {
  Replayed replayed;
  if (inputs.empty()) return replayed;
  const spec::Spec spec = spec::specOf(contracts, "").spec;
  ReplayObserver observer(spec, replayed);
  observer.inputs = std::move(inputs);
  const std::size_t count = observer.inputs.size();
  for (std::size_t first = 0;
       first < count && replayed.interruptedBy == 0 && budget_.secondsLeft() > -kOverdraft;
       first += kInputsAtOnce) {
    fs::remove_all(scratch_ / "runs");
    fs::create_directory(scratch_ / "runs");
    std::vector<collect::Run> runs;
    for (std::size_t index = first; index < std::min(count, first + kInputsAtOnce); ++index) {
      const std::string script = scratch_ / std::to_string(index - first);
      if (!(std::ofstream(script, std::ios::binary) << observer.inputs[index].script << std::flush))
        throwFileError("write", script, errno);
      runs.push_back({.name = std::to_string(index),
                      .command = command_,
                      .directory = scratch_ / "runs",
                      .environment = environment_});
      runs.back().environment.push_back(TACIT_REPLAY_VARIABLE "=" + script);
    }
    replayed.interruptedBy = collect::collect(runs, {.timeout = timeout_}, observer).interruptedBy;
  }
  observer.folder.abandonRun();
  replayed.recordings = observer.folder.take();
  for (const check::Violation& violation : observer.checker.finish().violations)
    replayed.broken.emplace(keyOf(violation.entry->subject.file, violation.id()),
                            std::stoul(violation.run));
  return replayed;
}

} // namespace tacit::refine
