// What has been learned so far, as a folder of shards. docs/profile.md gives the rules.
// Everything here throws `Error` on a damaged or newer profile, and when a write fails.
#pragma once

#include "profile/part.h"
#include "profile/proofs.h"
#include "summary/folder.h"

#include <cstdint>
#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace tacit::profile {

struct Profile {
  summary::Summaries summaries;
  summary::Tally tally;
  std::set<model::Skipped> skipped;
  Proofs proofs;
};

/// The data of the newest builds. It is an error if the folder holds no profile.
Profile load(const std::filesystem::path& folder);

/// The parts of the same builds. Whoever cannot decode one calls `throwDamaged` with its `source`.
std::vector<Part> loadParts(const std::filesystem::path& folder, Section section);

/// Lines for the user, such as what a newer build has superseded.
using Notices = std::vector<std::string>;

/// Adds to a profile, beside any number of other writers. For one thread at a time.
class Writer {
public:
  enum class Mode : std::uint8_t {
    Add,
    /// What the profile held is removed once the first new data is on the disk.
    Replace,
  };

  /// Checks that the profile is sound and can be written, so that no work is done in vain.
  Writer(std::filesystem::path folder, Mode mode);

  /// Writes one shard, which is on the disk when this returns. Each part must be of the build of
  /// one of the recordings, which counts its runs.
  void add(std::vector<summary::Recording> recordings, std::span<const Part> parts = {});
  /// Drops what newer builds supersede, and compacts the profile if it has many shards.
  Notices finish();

private:
  std::filesystem::path folder_;
  Mode mode_;
  /// Nanoseconds since 1970. All of a writer's data is equally new.
  std::uint64_t startedAt_;
  std::size_t shardsWritten_ = 0;
  Notices notices_;
};

struct Merged {
  /// Of the whole resulting profile.
  summary::Tally tally;
  Notices notices;
};

/// Adds the profiles in `sources` to the one in `target`, which need not exist.
Merged merge(std::span<const std::filesystem::path> sources, const std::filesystem::path& target);

} // namespace tacit::profile
