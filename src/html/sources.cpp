#include "html/sources.h"

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"

#include <md5.h>

namespace tacit::html {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kLargestSourceMegabytes = 32;

/// The path itself, then each of its endings under `folder`, the longest first.
std::vector<fs::path> placesToLook(const fs::path& path, const fs::path& folder) {
  std::vector<fs::path> places;
  fs::path ending;
  const fs::path relative = path.relative_path();
  for (auto part = relative.end(); part != relative.begin();) {
    ending = ending.empty() ? *--part : *--part / ending;
    places.push_back(folder / ending);
  }
  places.push_back(path);
  return {places.rbegin(), places.rend()};
}

/// Nothing if the compiler took no checksum, as with DWARF 4.
std::optional<bool> wasCompiled(const std::string& bytes, const std::string& path,
                                const profile::Outline& outline) {
  const auto known = outline.sources.find(path);
  if (known == outline.sources.end() || known->second.contains(stableHash(""))) return std::nullopt;
  char digest[MD5_DIGEST_STRING_LENGTH];
  MD5Data(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), digest);
  return known->second.contains(stableHash(digest));
}

} // namespace

Source readSource(const std::string& path, const profile::Outline& outline,
                  const SourceOptions& options) {
  if (path.empty()) return {.problem = "imported traces come without source."};
  if (options.omitted) return {.problem = "the source was left out with --no-source."};
  Source best{.problem = "the source was not found. Name its folder with --source."};
  for (const fs::path& place : placesToLook(path, options.folder)) {
    std::error_code error;
    if (!fs::is_regular_file(place, error)) continue;
    if (fs::file_size(place, error) > kLargestSourceMegabytes << 20U) {
      best.problem =
          "the source is larger than " + std::to_string(kLargestSourceMegabytes) + " MB.";
      continue;
    }
    try {
      const std::string bytes = readFile(place);
      if (wasCompiled(bytes, path, outline).value_or(true)) return {.text = decodeText(bytes)};
      if (!best.text) best = {.text = decodeText(bytes), .changed = true};
    } catch (const Error& unreadable) {
      best.problem = unreadable.what();
    }
  }
  return best;
}

} // namespace tacit::html
