#include "profile/unsaved.h"

#include "base/text.h"
#include "profile/layer.h"

#include <array>
#include <charconv>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace tacit::profile {
namespace {

constexpr std::string_view kNotePrefix = ".tacit-unsaved-";
/// Each count is padded to this, so that one write replaces the last.
constexpr std::size_t kNoteBytes = 20;

/// Nothing while its writer lives. A writer takes its lock before it writes.
std::optional<std::uint64_t> runsInAbandonedNote(const std::filesystem::path& file) {
  const int descriptor = ::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return std::nullopt;
  std::array<char, kNoteBytes> text = {};
  const bool isAbandoned = ::read(descriptor, text.data(), text.size()) > 0 &&
                           ::flock(descriptor, LOCK_SH | LOCK_NB) == 0 &&
                           ::pread(descriptor, text.data(), text.size(), 0) > 0;
  ::close(descriptor);
  if (!isAbandoned) return std::nullopt;
  std::uint64_t runs = 0;
  std::from_chars(text.data(), text.data() + text.size(), runs);
  return runs;
}

} // namespace

UnsavedRuns::~UnsavedRuns() {
  if (descriptor_ < 0) return;
  set(0);
  ::unlink(file_.c_str());
  ::close(descriptor_);
}

void UnsavedRuns::set(std::uint64_t runs) {
  if (descriptor_ < 0 && runs != 0) {
    std::error_code ignored;
    std::filesystem::create_directories(folder_, ignored);
    file_ = folder_ / (std::string(kNotePrefix) + std::to_string(randomId()));
    descriptor_ = ::open(file_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    ::flock(descriptor_, LOCK_EX);
  }
  if (descriptor_ < 0) return;
  std::string text = std::to_string(runs);
  text.resize(kNoteBytes, ' ');
  [[maybe_unused]] const ssize_t written = ::pwrite(descriptor_, text.data(), text.size(), 0);
}

std::optional<std::string> lossOfKilledWriters(const std::filesystem::path& folder, Notes notes) {
  std::uint64_t lost = 0;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (!entry->path().filename().string().starts_with(kNotePrefix)) continue;
    const std::optional<std::uint64_t> runs = runsInAbandonedNote(entry->path());
    lost += runs.value_or(0);
    if (runs && notes == Notes::Remove) ::unlink(entry->path().c_str());
  }
  if (lost == 0) return std::nullopt;
  return "an earlier 'tacit learn' into '" + harmless(folder.string()) +
         "' was killed before it had saved its last " + counted(lost, "finished run") +
         "; run it again";
}

} // namespace tacit::profile
