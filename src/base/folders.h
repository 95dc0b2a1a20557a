// The folders that Tacit finds or makes for itself.
#pragma once

#include <filesystem>
#include <string_view>

namespace tacit {

/// That of the installation or build tree which holds the running program in its `bin`.
std::filesystem::path installationPrefix();

/// A new folder under `TMPDIR`, which is removed with all that it holds.
class ScratchFolder {
public:
  /// `purpose` goes into its name. Throws `Error` if it cannot be made.
  explicit ScratchFolder(std::string_view purpose);
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  /// Absolute.
  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

private:
  std::filesystem::path path_;
};

} // namespace tacit
