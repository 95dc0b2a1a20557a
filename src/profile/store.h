// The files of a profile. Shards appear whole and never change, and one is removed only after its
// data is in another, so nobody who reads or adds has to wait.
#pragma once

#include "profile/layer.h"

#include <filesystem>
#include <vector>

namespace tacit::profile {

using Files = std::set<std::filesystem::path>;

/// None if the folder does not exist. Other files in it are not Tacit's.
Files shardsIn(const std::filesystem::path& folder);

struct Snapshot {
  Files files;
  std::vector<Layer> layers;
};

/// Has all that was in the profile when the call began, whatever others do meanwhile.
Snapshot readShards(const std::filesystem::path& folder);

/// Throws `Error` unless a shard could be put in the folder, which need not exist yet.
void expectWritable(const std::filesystem::path& folder);

/// The shard is on the disk when this returns.
void writeShard(const std::filesystem::path& folder, std::span<const Layer> layers);

/// Also removes the drafts that writers left long ago when they were killed.
void removeShards(const std::filesystem::path& folder, const Files& files);

/// Held by whoever removes shards, so that two do not rewrite the same ones. It ends with the
/// process. Where the file system has no locks everybody gets it, which loses no data.
class RemovalLock {
public:
  enum class Wait : std::uint8_t { No, Yes };

  RemovalLock(const std::filesystem::path& folder, Wait wait);
  RemovalLock(const RemovalLock&) = delete;
  RemovalLock& operator=(const RemovalLock&) = delete;
  ~RemovalLock();

  bool held() const { return held_; }

private:
  int descriptor_;
  bool held_ = true;
};

} // namespace tacit::profile
