#include "localize/run_trace.h"

#include "base/error.h"
#include "base/hash.h"
#include "collect/sealed_memory.h"

#include <algorithm>
#include <span>

#include <fmt/core.h>
#include <sys/mman.h>

namespace tacit::localize {
namespace {

std::uint32_t nextNonce() {
  static std::atomic<std::uint32_t> nonce = 0;
  return ++nonce;
}

/// Gives the site of each id, or null.
std::vector<const model::Site*> readModules(const wire::TraceArena& arena, SiteTables& tables,
                                            RunTrace& trace) {
  const std::string_view text(arena.text.data(), arena.text.size());
  std::vector<const model::Site*> sites;
  const std::uint32_t count = std::min(arena.moduleCount.load(), wire::kTraceModules);
  for (const wire::TraceModule& module : std::span(arena.modules).first(count)) {
    if (module.ready == 0) continue;
    const std::size_t first = module.firstSite;
    const std::size_t offset = module.textOffset;
    const SiteTablePtr table =
        tables.find(module.hash, text.substr(std::min(offset, text.size()), module.textBytes));
    if (table == nullptr || first + table->sites.size() > wire::kTraceSites) {
      trace.isCut = true;
      continue;
    }
    sites.resize(std::max(sites.size(), first + table->sites.size()));
    for (std::size_t i = 0; i < table->sites.size(); ++i) sites[first + i] = &table->sites[i];
    trace.modules.push_back({static_cast<std::uint32_t>(first), table});
    trace.isLight &= module.isLight != 0;
  }
  trace.sites = sites.size();
  return sites;
}

void readEntries(const wire::TraceArena& arena, std::span<const model::Site* const> sites,
                 RunTrace& trace) {
  const std::uint64_t count = arena.entryCount;
  trace.isCut |= count > wire::kTraceEntries;
  std::vector<bool> screened(sites.size());
  for (const wire::TraceEntry& entry :
       std::span(arena.entries).first(std::min<std::size_t>(count, wire::kTraceEntries))) {
    // A thread that was killed may have left its entry unwritten.
    const std::uint32_t site = entry.site.load() - 1;
    if (site >= sites.size() || sites[site] == nullptr) continue;
    trace.entries.push_back({site, entry.history, entry.value});
    if (!sites[site]->hasValue() || screened[site]) continue;
    screened[site] = true;
    trace.screens.emplace_back(site, arena.screens[site]);
  }
}

void readThreads(const wire::TraceArena& arena, std::span<const model::Site* const> sites,
                 RunTrace& trace) {
  const std::uint32_t count = std::min(arena.threadCount.load(), wire::kTraceThreads);
  for (const wire::TraceThread& thread : std::span(arena.threads).first(count)) {
    if (thread.exited != 0) continue;
    RunTrace::Thread& copy =
        trace.cutShort.emplace_back(RunTrace::Thread{.history = thread.history});
    const std::uint64_t end = thread.steps;
    for (std::uint64_t at = end - std::min<std::uint64_t>(end, wire::kLastSteps); at < end; ++at) {
      const std::uint32_t site = thread.last[at % wire::kLastSteps];
      if (site < sites.size() && sites[site] != nullptr) copy.lastSteps.push_back(site);
    }
  }
}

} // namespace

SiteTablePtr SiteTables::find(std::uint64_t hash, std::string_view description) {
  const std::scoped_lock lock(mutex_);
  if (const auto known = tables_.find(hash); known != tables_.end()) return known->second;
  const std::string copy(description);
  if (stableHash(copy) != hash) return nullptr;
  try {
    ByteReader in(copy);
    return tables_[hash] = std::make_shared<const model::SiteTable>(model::decodeSiteTable(in));
  } catch (const Error&) {
    return nullptr;
  }
}

TraceMemory::TraceMemory() : nonce_(nextNonce()) {
  arena_ = static_cast<wire::TraceArena*>(
      collect::mapSealedMemory("tacit-paths", sizeof(wire::TraceArena), file_));
  arena_->version = wire::kTraceVersion;
  arena_->nonce = nonce_;
}

TraceMemory::~TraceMemory() { munmap(arena_, sizeof(wire::TraceArena)); }

std::string TraceMemory::setting(std::uint32_t wants) const {
  return fmt::format("{}={}:{}:/proc/{}/fd/{}", wire::kTraceVariable, wants, nonce_, getpid(),
                     file_.get());
}

RunTrace TraceMemory::read(SiteTables& tables) const {
  RunTrace trace{.isCut = arena_->lostModules != 0};
  const std::vector<const model::Site*> sites = readModules(*arena_, tables, trace);
  readEntries(*arena_, sites, trace);
  readThreads(*arena_, sites, trace);
  return trace;
}

} // namespace tacit::localize
