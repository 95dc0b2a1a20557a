// Finds the arena for paths, and gives modules and threads their places in it.
#include "runtime/trace_link.h"

#include "runtime/libc_internals.h"
#include "runtime/machine.h"
#include "runtime/shared_file.h"

#include <algorithm>
#include <cstdlib>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>

namespace tacit::runtime {

constinit wire::TraceArena* traceArena = nullptr;
constinit thread_local TraceCursor traceCursor{};

namespace {

constinit thread_local wire::Word privateHistory = 0;

/// glibc allocates for the later keys, which a probe in a signal handler must not do.
constexpr pthread_key_t kKeysWithoutAllocation = 32;
constinit pthread_key_t threadEndKey = kKeysWithoutAllocation;

void noteThreadEnd(void* thread) { static_cast<wire::TraceThread*>(thread)->exited = 1; }

struct TraceSetting {
  std::uint32_t wants = 0;
  std::uint32_t nonce = 0;
  const char* path = nullptr;
};

TraceSetting readTraceSetting() {
  TraceSetting setting{.path = secure_getenv(wire::kTraceVariable)};
  if (setting.path == nullptr) return setting;
  for (std::uint32_t* number : {&setting.wants, &setting.nonce}) {
    for (; *setting.path >= '0' && *setting.path <= '9'; ++setting.path)
      *number = (*number * 10) + (*setting.path - '0');
    if (*setting.path == ':') ++setting.path;
  }
  return setting;
}

wire::TraceThread* claimTraceThread() {
  if (traceArena == nullptr) return nullptr;
  const std::uint32_t index = traceArena->threadCount++;
  if (index >= wire::kTraceThreads) return nullptr;
  traceArena->threads[index].process = systemCall(SYS_getpid);
  return &traceArena->threads[index];
}

/// Probes hold the history's address in registers, so the child needs another page there.
void separateChildHistory() {
  wire::TraceThread* inherited = traceCursor.shared;
  if (inherited == nullptr) return;
  const wire::Word history = inherited->history;
  constexpr std::size_t kBytes = sizeof(wire::TraceThread);
  wire::TraceThread* own = claimTraceThread();
  if (own == nullptr ||
      systemCall(SYS_mremap, own, 0, kBytes, MREMAP_MAYMOVE | MREMAP_FIXED, inherited) < 0)
    systemCall(SYS_mmap, inherited, kBytes, PROT_READ | PROT_WRITE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1);
  inherited->history = history;
}

void mapTraceArena(const TraceSetting& setting) {
  const long address = mapSealedFile(setting.path, sizeof(wire::TraceArena));
  if (address < 0) return;
  auto* arena = reinterpret_cast<wire::TraceArena*>(address);
  if (arena->version != wire::kTraceVersion || arena->nonce != setting.nonce) {
    systemCall(SYS_munmap, arena, sizeof(wire::TraceArena));
    return;
  }
  pthread_key_create(&threadEndKey, noteThreadEnd);
  traceArena = arena;
  __register_atfork(nullptr, nullptr, separateChildHistory, nullptr);
}

/// The processes of a run share a module's ids. Two that race each add an entry, which is harmless.
const wire::TraceModule* findOrAddTraceModule(const wire::TraceRecord& module) {
  wire::TraceArena& arena = *traceArena;
  for (std::uint32_t i = 0; i < std::min(arena.moduleCount.load(), wire::kTraceModules); ++i)
    if (arena.modules[i].ready != 0 && arena.modules[i].hash == module.hash)
      return &arena.modules[i];
  const std::uint64_t offset = arena.textBytes.fetch_add(module.descriptionBytes);
  const std::uint64_t firstSite = arena.siteCount.fetch_add(module.sites);
  const std::uint32_t index = arena.moduleCount++;
  if (offset + module.descriptionBytes > wire::kTraceTextBytes ||
      firstSite + module.sites > wire::kTraceSites || index >= wire::kTraceModules)
    return nullptr;
  copyBytes(&arena.text[offset], module.description, module.descriptionBytes);
  wire::TraceModule& entry = arena.modules[index];
  entry.firstSite = static_cast<std::uint32_t>(firstSite);
  entry.isLight = module.isLight;
  entry.hash = module.hash;
  entry.textOffset = offset;
  entry.textBytes = module.descriptionBytes;
  entry.ready = 1;
  return &entry;
}

[[gnu::destructor(101)]] void noteOrderlyExit() {
  if (traceArena == nullptr) return;
  const long process = systemCall(SYS_getpid);
  for (std::uint32_t i = 0; i < std::min(traceArena->threadCount.load(), wire::kTraceThreads); ++i)
    if (traceArena->threads[i].process == process) traceArena->threads[i].exited = 1;
}

void registerTrace(wire::TraceRecord& module) {
  static constinit TraceSetting setting;
  static constinit std::atomic<bool> searched{false};
  if (!searched) setting = readTraceSetting();
  if (setting.path == nullptr || (module.isLight == 0 && (setting.wants & wire::kWantsPaths) == 0))
    return;
  if (!searched.exchange(true)) mapTraceArena(setting);
  if (traceArena == nullptr) return;
  const wire::TraceModule* entry =
      module.version == wire::kTraceVersion ? findOrAddTraceModule(module) : nullptr;
  if (entry == nullptr) {
    ++traceArena->lostModules;
    return;
  }
  module.firstSite = entry->firstSite;
  module.wants = setting.wants | wire::kWantsPaths;
}

} // namespace

void attachTraceCursor() {
  wire::TraceThread* shared = claimTraceThread();
  if (threadEndKey < kKeysWithoutAllocation) pthread_setspecific(threadEndKey, shared);
  traceCursor = {.history = shared != nullptr ? &shared->history : &privateHistory,
                 .shared = shared};
}

} // namespace tacit::runtime

void __tacit_trace_register(tacit::wire::TraceRecord* module) {
  tacit::runtime::registerTrace(*module);
}
