// The collector's side of `wire/trace.h`.
#pragma once

#include "collect/descriptor.h"
#include "model/sites.h"
#include "wire/trace.h"

#include <map>
#include <memory>
#include <mutex>

namespace tacit::localize {

using SiteTablePtr = std::shared_ptr<const model::SiteTable>;

/// What one run logged. Site ids are those of its arena, and each lies in one of its modules.
struct RunTrace {
  struct Module {
    std::uint32_t firstSite = 0;
    SiteTablePtr table;
  };

  struct Entry {
    std::uint32_t site = 0;
    wire::Word history = 0;
    wire::Word value = 0;
  };

  struct Thread {
    wire::Word history = 0;
    /// Oldest first. Empty in a `--tacit-paths` build.
    std::vector<std::uint32_t> lastSteps;
  };

  std::vector<Module> modules;
  /// One more than the highest site id.
  std::uint32_t sites = 0;
  std::vector<Entry> entries;
  /// Of each site with a value among the entries.
  std::vector<std::pair<std::uint32_t, wire::Screen>> screens;
  /// Those of the processes that did not reach their destructors.
  std::vector<Thread> cutShort;
  /// Whether every module is of a `--tacit-paths` build.
  bool isLight = true;
  /// Whether there was more than the arena has room for, or something in it was malformed.
  bool isCut = false;
};

/// Decoded descriptions by their hash. Runs share it.
class SiteTables {
public:
  /// Null if `description` is not one with that hash.
  SiteTablePtr find(std::uint64_t hash, std::string_view description);

private:
  std::mutex mutex_;
  std::map<std::uint64_t, SiteTablePtr> tables_;
};

/// The arena of one run.
class TraceMemory {
public:
  /// Throws `Error` if there are no addresses for it.
  TraceMemory();
  ~TraceMemory();
  TraceMemory(const TraceMemory&) = delete;
  TraceMemory& operator=(const TraceMemory&) = delete;

  /// `NAME=value`, for the run's environment.
  std::string setting(std::uint32_t wants) const;
  /// The program may have written anything, and may still be writing.
  RunTrace read(SiteTables& tables) const;

private:
  collect::Descriptor file_;
  wire::TraceArena* arena_ = nullptr;
  std::uint32_t nonce_;
};

} // namespace tacit::localize
