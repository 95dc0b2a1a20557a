#include "base/files.h"

#include "base/error.h"
#include "base/text.h"

#include <cerrno>
#include <filesystem>
#include <random>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace tacit {
namespace {

namespace fs = std::filesystem;

std::string_view remedyFor(int error) {
  switch (error) {
  case ENOSPC:
  case EDQUOT: return "free some space and try again";
  case EFBIG: return "raise the limit on file size (ulimit -f)";
  case EACCES:
  case EPERM: return "check its permissions and those of its folder";
  case EROFS: return "choose a place that can be written";
  case EISDIR: return "name a file, not a folder";
  default: return "check the path";
  }
}

/// Closes the file. Gives an `errno` value, or zero.
int writeAndClose(int file, std::string_view bytes, bool toDisk) {
  int error = 0;
  while (!bytes.empty() && error == 0) {
    const ssize_t written = ::write(file, bytes.data(), bytes.size());
    if (written >= 0)
      bytes.remove_prefix(static_cast<std::size_t>(written));
    else if (errno != EINTR)
      error = errno;
  }
  // Some file systems report a full disk only here.
  if (error == 0 && toDisk && ::fsync(file) != 0 && errno != EINVAL) error = errno;
  if (::close(file) != 0 && error == 0) error = errno;
  return error;
}

void writeInPlace(const std::string& path, std::string_view bytes) {
  const int file = ::open(path.c_str(), O_WRONLY | O_CLOEXEC | O_APPEND);
  if (const int error = file < 0 ? errno : writeAndClose(file, bytes, false))
    throwFileError("write", path, error);
}

std::string fromUtf16(std::string_view bytes, bool bigEndian) {
  const auto unitAt = [&](std::size_t at) -> char32_t {
    if (at + 2 > bytes.size()) return 0;
    const auto high = static_cast<unsigned char>(bytes[at + (bigEndian ? 0 : 1)]);
    return (high * 256U) + static_cast<unsigned char>(bytes[at + (bigEndian ? 1 : 0)]);
  };
  std::string text;
  for (std::size_t at = 0; at + 2 <= bytes.size(); at += 2) {
    char32_t value = unitAt(at);
    if (value / 0x400 == 0xd800 / 0x400 && unitAt(at + 2) / 0x400 == 0xdc00 / 0x400) {
      at += 2;
      value = 0x10000 + ((value % 0x400) * 0x400) + (unitAt(at) % 0x400);
    }
    appendUtf8(text, value >= 0xd800 && value <= 0xdfff ? 0xfffd : value);
  }
  return text;
}

std::string toUtf8(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe")) return fromUtf16(bytes.substr(2), false);
  if (bytes.starts_with("\xfe\xff")) return fromUtf16(bytes.substr(2), true);
  // With no mark, UTF-16 shows in the zero half of a first character that is ASCII.
  if (bytes.size() >= 2 && bytes.size() % 2 == 0 && (bytes[0] == 0) != (bytes[1] == 0))
    return fromUtf16(bytes, bytes[0] == 0);
  while (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
  return std::string(bytes);
}

} // namespace

void throwFileError(std::string_view action, const std::string& path, int error) {
  std::string cause = std::generic_category().message(error);
  cause[0] = static_cast<char>(std::tolower(cause[0]));
  throw Error("cannot " + std::string(action) + " '" + path + "': " + cause + "; " +
              std::string(remedyFor(error)));
}

std::string readFile(const std::string& path) {
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) throwFileError("read", path, errno);
  std::string bytes;
  std::string block(std::size_t{1} << 16U, '\0');
  ssize_t got = 0;
  while ((got = ::read(file, block.data(), block.size())) > 0 || (got < 0 && errno == EINTR))
    if (got > 0) bytes.append(block, 0, static_cast<std::size_t>(got));
  const int error = errno;
  ::close(file);
  if (got < 0) throwFileError("read", path, error);
  return bytes;
}

void replaceFile(const std::string& path, std::string_view bytes) {
  struct stat before = {};
  const bool existed = ::stat(path.c_str(), &before) == 0;
  // Standard output may be redirected to a regular file, which the shell still has open.
  if (existed && (!S_ISREG(before.st_mode) || path == "/dev/stdout" || path == "/dev/stderr")) {
    writeInPlace(path, bytes);
    return;
  }
  std::error_code unresolved;
  fs::path target = fs::canonical(path, unresolved);
  if (unresolved) target = path;
  const fs::path draft =
      target.parent_path() / (".tacit-" + std::to_string(std::random_device{}()) + ".tmp");
  const int file = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) throwFileError("write", path, errno);
  if (existed) ::fchmod(file, before.st_mode & 07777U);
  int error = writeAndClose(file, bytes, true);
  if (error == 0 && ::rename(draft.c_str(), target.c_str()) != 0) error = errno;
  if (error == 0) return;
  ::unlink(draft.c_str());
  throwFileError("write", path, error);
}

std::string decodeText(std::string_view bytes) {
  std::string text = toUtf8(bytes);
  std::size_t kept = 0;
  bool afterReturn = false;
  for (const char c : text) {
    if (c != '\n' || !afterReturn) text[kept++] = c == '\r' ? '\n' : c;
    afterReturn = c == '\r';
  }
  text.resize(kept);
  return text;
}

std::string displayPath(const std::string& path) {
  const fs::path target = fs::path(path).lexically_normal();
  std::error_code error;
  const fs::path here = fs::current_path(error);
  if (error || !target.is_absolute() || !target.has_relative_path() || !here.has_relative_path())
    return path;
  // The working directory comes with its links resolved, and a compiler's paths may not.
  const fs::path resolved = fs::weakly_canonical(target.parent_path(), error) / target.filename();
  const fs::path direct = target.lexically_relative(here);
  const fs::path& best = error || *direct.begin() != ".." ? target : resolved;
  if (*best.relative_path().begin() != *here.relative_path().begin()) return path;
  return best.lexically_relative(here).string();
}

} // namespace tacit
