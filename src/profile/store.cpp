#include "profile/store.h"

#include "base/error.h"
#include "base/files.h"
#include "profile/shard.h"

#include <cerrno>
#include <chrono>
#include <optional>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace tacit::profile {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHexDigits = "0123456789abcdef";
constexpr std::size_t kNameDigits = 16;

bool isShardName(const fs::path& path) {
  const std::string stem = path.stem();
  return path.extension() == ".shard" && stem.size() == kNameDigits &&
         stem.find_first_not_of(kHexDigits) == std::string::npos;
}

std::string newShardName() {
  const std::uint64_t id = randomId();
  std::string name;
  for (std::size_t i = 0; i < kNameDigits; ++i) name += kHexDigits[(id >> (4 * i)) % 16];
  return name + ".shard";
}

template <typename Wanted>
Files filesIn(const fs::path& folder, const Wanted& wanted) {
  Files files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error))
    if (wanted(entry->path())) files.insert(entry->path());
  if (error == std::errc::not_a_directory)
    throw Error("'" + folder.string() +
                "' is not a folder, so it cannot be a profile; name another");
  if (error && error != std::errc::no_such_file_or_directory)
    throwFileError("read the profile", folder, error.value());
  return files;
}

/// Nothing if somebody has removed it.
std::optional<std::string> readIfPresent(const fs::path& file) {
  try {
    return readFile(file);
  } catch (const Error&) {
    std::error_code ignored;
    if (fs::symlink_status(file, ignored).type() == fs::file_type::not_found) return std::nullopt;
    throw;
  }
}

std::optional<Snapshot> tryToRead(const fs::path& folder) {
  // A listing that a compaction overtakes can miss both the old shards and the new one. The second
  // listing then has the new one.
  Snapshot snapshot{.files = shardsIn(folder)};
  snapshot.files.merge(shardsIn(folder));
  for (const fs::path& file : snapshot.files) {
    const std::optional<std::string> bytes = readIfPresent(file);
    if (!bytes) return std::nullopt;
    for (Layer& layer : decodeShard(*bytes, file)) snapshot.layers.push_back(std::move(layer));
  }
  return snapshot;
}

int openFolder(const fs::path& folder) {
  return ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

bool isAbandonedDraft(const fs::path& path) {
  const std::string name = path.filename();
  if (!name.starts_with(".tacit-") || !name.ends_with(".tmp")) return false;
  std::error_code error;
  const fs::file_time_type written = fs::last_write_time(path, error);
  return !error && fs::file_time_type::clock::now() - written > std::chrono::hours(1);
}

} // namespace

Files shardsIn(const fs::path& folder) { return filesIn(folder, isShardName); }

Snapshot readShards(const fs::path& folder) {
  for (;;)
    if (std::optional<Snapshot> snapshot = tryToRead(folder)) return std::move(*snapshot);
}

void expectWritable(const fs::path& folder) {
  if (folder.empty()) throw Error("the profile's name is empty; give --profile a folder");
  fs::path existing = folder;
  while (::access(existing.c_str(), F_OK) != 0 && errno == ENOENT && existing != ".")
    existing = existing.has_parent_path() ? existing.parent_path() : ".";
  if (::access((existing / ".").c_str(), W_OK | X_OK) != 0)
    throwFileError("write the profile", folder, errno);
}

void writeShard(const fs::path& folder, std::span<const Layer> layers) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throwFileError("create the profile", folder, error.value());
  replaceFile(folder / newShardName(), encodeShard(layers));
  // The name must reach the disk before the removal of any shard that this one replaces.
  if (const int descriptor = openFolder(folder); descriptor >= 0) {
    ::fsync(descriptor);
    ::close(descriptor);
  }
}

void removeShards(const fs::path& folder, const Files& files) {
  for (const fs::path& file : files)
    if (::unlink(file.c_str()) != 0 && errno != ENOENT) throwFileError("remove", file, errno);
  for (const fs::path& draft : filesIn(folder, isAbandonedDraft)) ::unlink(draft.c_str());
}

RemovalLock::RemovalLock(const fs::path& folder, Wait wait) : descriptor_(openFolder(folder)) {
  const int operation = wait == Wait::Yes ? LOCK_EX : LOCK_EX | LOCK_NB;
  int result = ::flock(descriptor_, operation);
  while (result != 0 && errno == EINTR) result = ::flock(descriptor_, operation);
  held_ = result == 0 || errno != EWOULDBLOCK;
}

RemovalLock::~RemovalLock() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

} // namespace tacit::profile
