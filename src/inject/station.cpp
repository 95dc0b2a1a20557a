#include "inject/station.h"

#include "base/files.h"
#include "base/text.h"
#include "collect/child.h"
#include "inject/orphans.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

namespace tacit::inject {
namespace {

using namespace wire::fault;

constexpr int kSignalStatus = 128;
constexpr std::uint64_t kLargestFile = std::uint64_t{256} << 20U;
constexpr std::size_t kEnvironmentStride = 16384;
constexpr double kLongestWait = 1e7;

std::string excerptAt(std::string_view text, std::size_t at) {
  constexpr std::size_t kContext = 40;
  if (at >= text.size()) return "the end of the output";
  const std::size_t lineStart = at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
  const std::size_t start = std::max(lineStart, at - std::min(at, kContext));
  const std::size_t end = std::min(text.find('\n', at), at + kContext);
  return "'" + harmless(text.substr(start, end - start)) + "'";
}

} // namespace

int Trial::signal() const {
  if (WIFSIGNALED(status)) return WTERMSIG(status);
  const int number = WEXITSTATUS(status) - kSignalStatus;
  return number > 0 && number <= SIGSYS && unfinished > 0 ? number : 0;
}

std::string Trial::ending() const {
  if (timedOut) return fmt::format("stopped after {:.1f} s", seconds);
  if (signal() == 0) return fmt::format("exit status {}", WEXITSTATUS(status));
  const char* name = sigabbrev_np(signal());
  return name != nullptr ? fmt::format("killed by SIG{}", name)
                         : fmt::format("killed by signal {}", signal());
}

bool Trial::behavesLike(const Trial& other) const {
  return timedOut == other.timedOut && status == other.status && output == other.output;
}

std::string differenceBetween(const Trial& first, const Trial& second) {
  std::vector<std::string> parts;
  if (first.status != second.status || first.timedOut != second.timedOut)
    parts.push_back(first.ending() + ", then " + second.ending());
  if (first.output != second.output) {
    const auto at = std::ranges::mismatch(first.output, second.output).in1;
    const std::size_t offset = at - first.output.begin();
    parts.push_back(fmt::format("line {} of the output has {}, then {}",
                                std::count(first.output.begin(), at, '\n') + 1,
                                excerptAt(first.output, offset), excerptAt(second.output, offset)));
  }
  return joined(parts, "; ");
}

Station::Station(const std::filesystem::path& folder, std::size_t sites,
                 const collect::StopSignal& stop)
    : folder_(folder),
      controlSetting_(fmt::format("{}={}/control", kControlVariable, folder.string())),
      sites_(sites), stop_(stop),
      bytes_(sizeof(Control) + (kMostFirings * sizeof(wire::fault::Firing)) +
             (sites * sizeof(std::uint64_t))) {
  std::filesystem::create_directories(folder / "scratch");
  const std::string path = folder / "control";
  const collect::Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRWXU));
  // Space that is only promised would end in SIGBUS on a full disk.
  const int error =
      file.get() < 0 ? errno : posix_fallocate(file.get(), 0, static_cast<off_t>(bytes_));
  if (error != 0) throwFileError("write", path, error);
  void* memory = mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  if (memory == MAP_FAILED) throwFileError("map", path, errno);
  control_ = static_cast<Control*>(memory);
}

Station::~Station() { munmap(control_, bytes_); }

std::vector<std::string> Station::environmentFor(const collect::Run& run,
                                                 const Order& order) const {
  std::vector<std::string> settings = run.environment;
  settings.insert(settings.end(),
                  {fmt::format("{}={}", kOverlayVariable, order.overlay), controlSetting_,
                   "TACIT_SCRATCH=" + (folder_ / "scratch").string()});
  // The environment decides where the stack starts, and so what a flipped pointer meets there.
  std::size_t bytes = 0;
  for (char** setting = environ; *setting != nullptr; ++setting)
    bytes += std::strlen(*setting) + 1 + sizeof(char*);
  for (const std::string& setting : settings) bytes += setting.size();
  settings.push_back("TACIT_PADDING=" +
                     std::string(kEnvironmentStride - (bytes % kEnvironmentStride), '-'));
  return settings;
}

/// A faulty run may have written anything there.
void Station::readControl(Trial& trial, const Order& order) const {
  trial.adopted = control_->adopted;
  trial.misfits = control_->misfits;
  trial.unfinished = control_->unfinished;
  trial.steps = control_->steps;
  trial.struckAt = control_->struckAt;
  trial.aim = control_->aim;
  trial.victim = control_->victim;
  trial.victim.text.back() = '\0';
  for (const wire::fault::Firing& firing :
       std::span(firingsOf(*control_), std::min(control_->firings.load(), kMostFirings)))
    trial.firings.push_back(
        {std::string(firing.id.data(), strnlen(firing.id.data(), firing.id.size())),
         firing.firstStep, firing.count});
  if (order.mode != Mode::Census) return;
  if (control_->metStranger != 0)
    trial.stranger.emplace(control_->stranger.data(),
                           strnlen(control_->stranger.data(), control_->stranger.size()));
  for (std::uint32_t site = 0; site < sites_; ++site)
    if (const std::uint64_t count = countsOf(*control_)[site].exchange(0); count != 0)
      trial.counts.emplace_back(site, count);
}

Trial Station::perform(const collect::Run& run, const Order& order) {
  const double seconds = std::min(order.seconds.value_or(kLongestWait), kLongestWait);
  // The limit on processor time is for a run that outlives a `tacit` that was killed.
  new (control_) Control{.mode = order.mode,
                         .site = order.site,
                         .execution = order.execution,
                         .seed = order.seed,
                         .stepLimit = order.stepLimit,
                         .memoryBytes = order.memoryBytes,
                         .fileBytes = kLargestFile,
                         .cpuSeconds = static_cast<std::uint64_t>(std::ceil(seconds)) *
                                       static_cast<std::uint64_t>(sysconf(_SC_NPROCESSORS_ONLN)),
                         .aim = order.aim};
  const auto start = std::chrono::steady_clock::now();
  Trial trial;
  {
    collect::Child child({.command = run.command,
                          .directory = run.directory,
                          .environment = environmentFor(run, order),
                          .outputLimit = order.outputBytes});
    trial.timedOut =
        !child.wait(std::chrono::milliseconds(std::llround(seconds * 1000)), stop_.descriptor());
    child.signal(SIGKILL);
    trial.status = child.status();
    trial.output = child.takeOutput();
  }
  trial.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  endOrphans(controlSetting_);
  if (stop_.requested()) throw Interrupted{stop_.signal()};
  readControl(trial, order);
  std::error_code ignored;
  for (const auto& file : std::filesystem::directory_iterator(folder_ / "scratch", ignored))
    std::filesystem::remove_all(file, ignored);
  return trial;
}

} // namespace tacit::inject
