#include "runtime/sampler.h"

#include "runtime/machine.h"
#include "runtime/process.h"

#include <algorithm>
#include <span>
#include <sys/mman.h>
#include <sys/syscall.h>

namespace tacit::runtime {
namespace {

/// The first so many calls of a function are all probed, and rows of a path all recorded.
constexpr std::uint32_t kSeenWhole = 1000;
/// After that, the gaps between a path's rows double each time that so many more are kept.
constexpr std::uint32_t kRowsPerDoubling = 128;
constexpr std::uint32_t kMostDoublings = 12;

/// A path is rare until it has this many rows.
constexpr std::uint32_t kRareRows = 32;
/// Or else a point with endless paths would never let its function rest.
constexpr std::uint32_t kMostRareRows = 256 * kRareRows;
/// No function rests until the process has made so many calls, whose probes cost little.
constexpr std::uint32_t kCallsOfShortRun = 1'000'000;
/// A function starts to rest after this many rows without a rare one.
constexpr std::uint32_t kPatience = 20'000;
constexpr std::uint32_t kQuietRowsPerDoubling = 1000;

/// Less than 2 to the `bits`. Uneven gaps keep a sample from falling into step with the program.
std::uint32_t randomGap(Word seed, std::uint32_t bits) {
  seed *= 0x9e3779b97f4a7c15;
  seed = (seed ^ (seed >> 32U)) * 0xd6e8feb86659fd93;
  return static_cast<std::uint32_t>(seed >> (64 - bits));
}

void report(std::uint32_t point, wire::Sampling sampling) {
  auto& reported = process.arena->sampled[point % wire::kPoints];
  if (reported.load(std::memory_order_relaxed) < sampling && stillRecording()) reported = sampling;
}

} // namespace

Sampler* Sampler::create() {
  const long address = systemCall(SYS_mmap, 0, sizeof(Sampler), PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
  if (address < 0) return nullptr;
  systemCall(SYS_madvise, address, sizeof(Sampler), MADV_DONTDUMP);
  return reinterpret_cast<Sampler*>(address);
}

void Sampler::noteCall(const wire::ModuleRecord& module, std::uint32_t point) {
  Point& function = pointAt(module.firstPoint + point);
  const std::uint32_t calls = function.calls + 1;
  function.calls = calls;
  if (const std::uint32_t all = calls_; all < kCallsOfShortRun) {
    calls_ = all + 1;
    return;
  }
  const std::uint32_t quietRows = function.quietRows;
  if (quietRows < kPatience || calls <= kSeenWhole) return;
  report(module.firstPoint + point, wire::Sampling::Calls);
  const std::uint32_t bits = std::min(1 + ((quietRows - kPatience) / kQuietRowsPerDoubling), 8U);
  const auto flag = static_cast<std::uint8_t>(std::min(1 + randomGap(calls, bits), 0xffU));
  __atomic_store_n(&module.flags[point], flag, __ATOMIC_RELAXED);
}

/// Null if the table is too full.
Sampler::Path* Sampler::find(Word hash) {
  for (Path& path : std::span(paths_).subspan(slotOf(hash), kProbes)) {
    if (path.tag == 0) path.tag = tagOf(hash);
    if (path.tag == tagOf(hash)) return &path;
  }
  return nullptr;
}

bool Sampler::admits(Frame& frame, const Word* row) {
  const std::uint32_t id = frame.firstPoint + wire::readMark(*row).point;
  const Word hash = hashOf(frame, row);
  Path* path = find(hash);
  if (const std::uint16_t left = path == nullptr ? 0 : path->toSkip; left != 0) {
    path->toSkip = left - 1;
    return false;
  }
  Point& point = pointAt(id);
  point.kept = point.kept + 1;
  constexpr std::uint32_t kMostCounted = kSeenWhole + (kRowsPerDoubling * kMostDoublings) - 1;
  const std::uint32_t kept =
      path == nullptr ? kRareRows + 1 : std::min(path->kept + 1U, kMostCounted);
  std::uint32_t gap = 0;
  if (kept >= kSeenWhole) {
    gap = randomGap(point.kept, 1 + ((kept - kSeenWhole) / kRowsPerDoubling));
    report(id, wire::Sampling::Rows);
  }
  if (path != nullptr) {
    path->kept = static_cast<std::uint16_t>(kept);
    path->toSkip = static_cast<std::uint16_t>(gap);
  }

  Point& function = pointAt(frame.firstPoint + wire::readMark(*rowsOf(&frame)).point);
  if (kept <= kRareRows && point.rareRows < kMostRareRows) {
    point.rareRows = point.rareRows + 1;
    function.quietRows = 0;
  } else {
    function.quietRows = std::min(function.quietRows + 1 + gap, 2 * kPatience);
  }
  return true;
}

} // namespace tacit::runtime
