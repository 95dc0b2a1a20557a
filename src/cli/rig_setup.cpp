#include "cli/rig_setup.h"

#include "base/text.h"
#include "cli/output.h"
#include "cli/progress_line.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <poll.h>
#include <unistd.h>

namespace tacit::cli {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t kMostMegabytes = std::uint64_t{1} << 26U;
constexpr std::size_t kLargestInput = std::size_t{256} << 20U;

/// Each run needs it afresh. A pipe that stays silent is a caller's that nobody will write to.
std::string standardInput() {
  constexpr int kPatienceMilliseconds = 1000;
  if (isatty(STDIN_FILENO) != 0) return {};
  pollfd input{STDIN_FILENO, POLLIN, 0};
  if (poll(&input, 1, kPatienceMilliseconds) == 0) {
    warn("nothing came on standard input in a second, so the runs get none");
    return {};
  }
  std::string text;
  std::array<char, 65536> buffer{};
  for (ssize_t bytes = 0; (bytes = read(STDIN_FILENO, buffer.data(), buffer.size())) > 0;) {
    text.append(buffer.data(), bytes);
    if (text.size() > kLargestInput)
      throw Error("standard input has over 256 MB, which every run would read; give less");
  }
  return text;
}

/// Redraws one line on a terminal. A log gets a new line now and then.
class StageLine {
public:
  void update(const inject::Progress& progress) {
    const auto now = std::chrono::steady_clock::now();
    const bool redraws = canRedrawErrorStream();
    if (progress.done == progress.total) return erase();
    if (now - lastShown_ < (redraws ? 100ms : 10s)) return;
    lastShown_ = now;
    erase();
    isShown_ = redraws;
    const std::string line = withCommas(progress.done) + " of " + withCommas(progress.total) + ' ' +
                             std::string(progress.stage) + (redraws ? "" : "\n");
    std::fputs(line.c_str(), stderr);
  }

  void erase() {
    if (std::exchange(isShown_, false)) std::fputs(kEraseLine, stderr);
  }

private:
  std::chrono::steady_clock::time_point lastShown_ = std::chrono::steady_clock::now();
  bool isShown_ = false;
};

} // namespace

Options RigSetup::addTo(Options options) {
  options.push_back({"--memory", &megabytes_, "MB",
                     "What each process may allocate, with a fault or without (default 1024)"});
  return runOptions_.addTo(std::move(options));
}

int RigSetup::run(const std::string& profileFolder, std::string_view afterwards,
                  const std::function<int(inject::Rig&)>& work) const {
  const collect::Options given = runOptions_.collectOptions();
  if (given.outcome || !given.junit.empty())
    throw Error("a run is judged against itself without a fault; leave out --outcome and --junit");
  if (megabytes_ == 0) throw Error("--memory leaves none; give 1 or more");
  const std::vector<collect::Run> runs = runOptions_.runs();
  const std::string input = runOptions_.isOneCommand() ? standardInput() : "";
  StageLine line;
  try {
    inject::Rig rig(runs,
                    {.jobs = given.jobs,
                     .timeout = given.timeout,
                     .memoryBytes = std::min(megabytes_, kMostMegabytes) << 20U,
                     .cache = std::filesystem::path(profileFolder) / "inject",
                     .progress = [&](const inject::Progress& progress) { line.update(progress); }},
                    input);
    return work(rig);
  } catch (const inject::Interrupted& interruption) {
    line.erase();
    say("interrupted; " + std::string(afterwards));
    return 128 + interruption.signal;
  } catch (...) {
    line.erase();
    throw;
  }
}

} // namespace tacit::cli
