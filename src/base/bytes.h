// The encoding of descriptions and summaries: LEB128 integers and length-prefixed text.
#pragma once

#include "base/integer.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace tacit {

class ByteWriter {
public:
  void number(std::uint64_t value) { varint(value); }
  void integer(Int value);
  void text(std::string_view value);
  const std::string& bytes() const { return bytes_; }

private:
  void varint(UInt value);
  std::string bytes_;
};

/// Throws `Error` on input that ends early or is out of range.
class ByteReader {
public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}
  std::uint64_t number(std::uint64_t atMost = UINT64_MAX);
  Int integer();
  std::string_view text();
  /// The size of a list. Every item takes a byte, so damage cannot ask for a huge allocation.
  std::size_t count() { return number(rest_.size()); }
  bool atEnd() const { return rest_.empty(); }

private:
  UInt varint();
  std::string_view rest_;
};

} // namespace tacit
