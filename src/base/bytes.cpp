#include "base/bytes.h"

#include "base/error.h"

namespace tacit {

void ByteWriter::varint(UInt value) {
  for (; value >= 0x80; value >>= 7U) bytes_ += static_cast<char>(value | 0x80U);
  bytes_ += static_cast<char>(value);
}

void ByteWriter::integer(Int value) {
  const UInt doubled = static_cast<UInt>(value) << 1U;
  varint(value < 0 ? ~doubled : doubled);
}

void ByteWriter::text(std::string_view value) {
  number(value.size());
  bytes_ += value;
}

UInt ByteReader::varint() {
  UInt value = 0;
  for (unsigned shift = 0; shift < 128 && !rest_.empty(); shift += 7) {
    const auto byte = static_cast<unsigned char>(rest_.front());
    rest_.remove_prefix(1);
    value |= static_cast<UInt>(byte & 0x7fU) << shift;
    if (byte < 0x80) return value;
  }
  throw Error("the data ends inside a number");
}

std::uint64_t ByteReader::number(std::uint64_t atMost) {
  const UInt value = varint();
  if (value > atMost) throw Error("a number in the data is out of range");
  return static_cast<std::uint64_t>(value);
}

Int ByteReader::integer() {
  const UInt value = varint();
  return static_cast<Int>((value & 1U) != 0 ? ~(value >> 1U) : value >> 1U);
}

std::string_view ByteReader::text() {
  const std::uint64_t size = number();
  if (size > rest_.size()) throw Error("the data ends inside a text");
  const std::string_view value = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return value;
}

} // namespace tacit
