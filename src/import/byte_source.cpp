#include "import/byte_source.h"

#include "base/error.h"

#include <fmt/core.h>
#include <iconv.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <type_traits>

namespace tacit::import {
namespace {

using namespace std::string_view_literals;

constexpr unsigned kBlockBytes = 1U << 15U;

class FileSource final : public ByteSource {
public:
  explicit FileSource(const std::string& path)
      : path_(path),
        file_(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe"),
              gzclose) {
    if (!file_) failFromErrno();
    gzbuffer(file_.get(), kBlockBytes);
  }

  std::size_t read(std::span<char> buffer) override {
    const int count = gzread(file_.get(), buffer.data(), static_cast<unsigned>(buffer.size()));
    if (status() == Z_ERRNO) failFromErrno();
    if (count < 0) throw Error(fmt::format("{}: the gzip data is damaged; copy it again", path_));
    return static_cast<std::size_t>(count);
  }

  bool truncated() const override { return status() == Z_BUF_ERROR; }

private:
  int status() const {
    int code = Z_OK;
    gzerror(file_.get(), &code);
    return code;
  }

  [[noreturn]] void failFromErrno() const {
    throw Error(fmt::format("cannot read {}: {}; name a trace file, or - for standard input", path_,
                            std::strerror(errno)));
  }

  std::string path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
};

class MemorySource final : public ByteSource {
public:
  explicit MemorySource(std::string_view bytes) : rest_(bytes) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t count = rest_.copy(buffer.data(), buffer.size());
    rest_.remove_prefix(count);
    return count;
  }

private:
  std::string_view rest_;
};

/// Null for UTF-8 and its kin. With no mark, the zero half of the first letter gives UTF-16 away.
const char* wideEncodingOf(std::string_view head) {
  if (head.starts_with("\xff\xfe\0\0"sv)) return "UTF-32LE";
  if (head.starts_with("\0\0\xfe\xff"sv)) return "UTF-32BE";
  if (head.starts_with("\xff\xfe")) return "UTF-16LE";
  if (head.starts_with("\xfe\xff")) return "UTF-16BE";
  if (head.size() < 4) return nullptr;
  if (head[0] != 0 && head[1] == 0 && head[3] == 0) return "UTF-16LE";
  if (head[0] == 0 && head[1] != 0 && head[2] == 0) return "UTF-16BE";
  return nullptr;
}

class TextSource final : public ByteSource {
public:
  TextSource(std::unique_ptr<ByteSource> source, std::string name)
      : source_(std::move(source)), name_(std::move(name)) {
    readBlock();
    if (const char* encoding = wideEncodingOf(undecoded_)) {
      iconv_t converter = iconv_open("UTF-8", encoding);
      if (reinterpret_cast<std::intptr_t>(converter) == -1) failToDecode();
      converter_.reset(converter);
      decodeBlock();
    } else {
      ready_.swap(undecoded_);
    }
    if (ready_.starts_with("\xef\xbb\xbf")) ready_.erase(0, 3);
  }

  std::size_t read(std::span<char> buffer) override {
    while (converter_ && ready_.size() < buffer.size() && readBlock()) decodeBlock();
    const std::size_t count = ready_.copy(buffer.data(), buffer.size());
    ready_.erase(0, count);
    return converter_ ? count : count + source_->read(buffer.subspan(count));
  }

  bool truncated() const override { return source_->truncated() || !undecoded_.empty(); }

private:
  bool readBlock() {
    const std::size_t kept = undecoded_.size();
    undecoded_.resize(kept + kBlockBytes);
    undecoded_.resize(kept + source_->read(std::span(undecoded_).subspan(kept)));
    return undecoded_.size() > kept;
  }

  void decodeBlock() {
    const std::size_t kept = ready_.size();
    ready_.resize(kept + (2 * undecoded_.size()));
    char* in = undecoded_.data();
    char* out = ready_.data() + kept;
    std::size_t inLeft = undecoded_.size();
    std::size_t outLeft = ready_.size() - kept;
    // EINVAL is a character split between blocks, which the next block completes.
    if (iconv(converter_.get(), &in, &inLeft, &out, &outLeft) == SIZE_MAX && errno != EINVAL) {
      failToDecode();
    }
    ready_.resize(ready_.size() - outLeft);
    undecoded_.erase(0, undecoded_.size() - inLeft);
  }

  [[noreturn]] void failToDecode() const {
    throw Error(fmt::format("{}: cannot be decoded as UTF-16 or UTF-32; save it as UTF-8", name_));
  }

  std::unique_ptr<ByteSource> source_;
  std::string name_;
  std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter_{nullptr,
                                                                               iconv_close};
  std::string undecoded_;
  std::string ready_;
};

} // namespace

std::unique_ptr<ByteSource> openFile(const std::string& path) {
  return std::make_unique<FileSource>(path);
}

std::unique_ptr<ByteSource> openBytes(std::string_view bytes) {
  return std::make_unique<MemorySource>(bytes);
}

std::unique_ptr<ByteSource> decodeText(std::unique_ptr<ByteSource> source,
                                       const std::string& name) {
  return std::make_unique<TextSource>(std::move(source), name);
}

} // namespace tacit::import
