#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace tacit::import {

/// A stream that is read once. A failure throws `Error`.
class ByteSource {
public:
  virtual ~ByteSource() = default;
  /// Fills `buffer` unless the stream ends first, and gives the number of bytes.
  virtual std::size_t read(std::span<char> buffer) = 0;
  /// Whether the stream is known to have ended before its time.
  virtual bool truncated() const { return false; }
};

/// Unpacks gzip, whatever the file is called. `-` is standard input.
std::unique_ptr<ByteSource> openFile(const std::string& path);

/// `bytes` must outlive the source.
std::unique_ptr<ByteSource> openBytes(std::string_view bytes);

/// Turns UTF-16 and UTF-32 into UTF-8, and drops a byte-order mark. Other bytes pass unchanged.
std::unique_ptr<ByteSource> decodeText(std::unique_ptr<ByteSource> source, const std::string& name);

} // namespace tacit::import
