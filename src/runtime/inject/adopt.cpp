// Joins a process to its run, and puts the overlay's functions in place of each module's.
#include "runtime/inject/overlay.h"
#include "runtime/message.h"
#include "wire/shadow.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names.
extern "C" [[gnu::weak, gnu::visibility("hidden")]] tacit::wire::fault::Unit __start_tacit_units[],
    __stop_tacit_units[];
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace tacit::runtime::inject {

constinit Control* control = nullptr;

std::span<Unit> allUnits() { return {__start_tacit_units, __stop_tacit_units}; }

namespace {

constinit pid_t joinedAs = 0;

void noteFiring(const char* id, std::uint32_t* slot) {
  if (*slot == 0) {
    const std::uint32_t index = control->firings++;
    if (index >= kMostFirings) return;
    Firing& firing = firingsOf(*control)[index];
    std::strncpy(firing.id.data(), id, firing.id.size() - 1);
    firing.firstStep = control->steps;
    firing.count = 0;
    *slot = index + 1;
  }
  if (control->mode == Mode::Census) ++firingsOf(*control)[*slot - 1].count;
}

void lowerLimit(int resource, rlim_t most) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, most);
  setrlimit(resource, &limit);
}

std::uint64_t bytesMapped() {
  std::array<char, 32> text{};
  const int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  const bool isKnown = read(file, text.data(), text.size() - 1) > 0;
  close(file);
  return isKnown ? std::strtoull(text.data(), nullptr, 10) * getpagesize() : UINT64_MAX / 2;
}

void limitResources() {
  lowerLimit(RLIMIT_CORE, 0);
  lowerLimit(RLIMIT_AS, bytesMapped() + control->memoryBytes);
  lowerLimit(RLIMIT_FSIZE, control->fileBytes);
  lowerLimit(RLIMIT_CPU, control->cpuSeconds);
}

bool join(const char* path) {
  const int file = open(path, O_RDWR | O_CLOEXEC);
  if (file < 0) return false;
  struct stat status{};
  fstat(file, &status);
  void* memory = mmap(nullptr, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (memory == MAP_FAILED) return false;
  control = static_cast<Control*>(memory);
  ++control->unfinished;
  joinedAs = getpid();
  std::uint64_t sites = 0;
  for (Unit& unit : allUnits()) {
    unit.firstSite = sites;
    sites += unit.siteCount;
  }
  if (control->mode != Mode::Survey) __tacit_violation_sink = noteFiring;
  return true;
}

[[gnu::destructor]] void noteExit() {
  if (joinedAs != getpid()) return;
  --control->unfinished;
  if (control->mode != Mode::Census) return;
  if (const char* name = __tacit_shadow_stranger()) {
    control->metStranger = 1;
    std::strncpy(control->stranger.data(), name, control->stranger.size() - 1);
  }
}

/// Whoever makes the file writes it, and `tacit` reads it only once all the runs have ended.
void leaveContents(const Offer& offer, const char* controlPath) {
  Message<4096> path;
  path.add("%.*s/../%016lx.module", static_cast<int>(std::strrchr(controlPath, '/') - controlPath),
           controlPath, offer.hash);
  const int file = open(path.text(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return;
  for (std::uint64_t done = 0; done < offer.bytes;) {
    const ssize_t bytes = write(file, offer.contents + done, offer.bytes - done);
    if (bytes <= 0) break;
    done += bytes;
  }
  close(file);
}

bool adopt(const Offer& offer, const char* controlPath) {
  if (offer.version != kVersion) return false;
  if (control->mode == Mode::Survey) {
    leaveContents(offer, controlPath);
    return true;
  }
  const auto unit = std::ranges::find(allUnits(), offer.hash, &Unit::hash);
  if (unit == allUnits().end()) return false;
  // A second copy of a module has globals of its own, so it keeps to its own code.
  if (*unit->symbols != nullptr && *unit->symbols != offer.symbols) return true;
  *unit->symbols = offer.symbols;
  if (unit->start != nullptr) unit->start();
  // Only now, so that the shadow of memory does not count.
  limitResources();
  std::copy_n(unit->standIns, unit->functions, offer.standIns);
  return true;
}

} // namespace
} // namespace tacit::runtime::inject

void __tacit_adopt(tacit::wire::fault::Offer* offer) {
  using namespace tacit::runtime::inject;
  const char* path = std::getenv(kControlVariable);
  if (path == nullptr || (control == nullptr && !join(path))) return;
  ++(adopt(*offer, path) ? control->adopted : control->misfits);
}
