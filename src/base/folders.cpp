#include "base/folders.h"

#include "base/error.h"

#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace tacit {

std::filesystem::path installationPrefix() {
  std::error_code error;
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", error);
  if (error) throw Error("cannot read /proc/self/exe, by which Tacit finds its parts; mount /proc");
  return program.parent_path().parent_path();
}

ScratchFolder::ScratchFolder(std::string_view purpose) {
  const char* variable = std::getenv("TMPDIR");
  const std::filesystem::path parent =
      std::filesystem::absolute(variable != nullptr && *variable != '\0' ? variable : "/tmp");
  std::string pattern = parent / ("tacit-" + std::string(purpose) + "-XXXXXX");
  if (::mkdtemp(pattern.data()) == nullptr)
    throw Error("cannot make a folder in '" + parent.string() +
                "': " + std::generic_category().message(errno) +
                "; set TMPDIR to a folder that can be written");
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

} // namespace tacit
