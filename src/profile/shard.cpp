#include "profile/shard.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/hash.h"

#include <new>

#include <zstd.h>

namespace tacit::profile {
namespace {

constexpr std::string_view kMagic = "TACITSHD";
constexpr std::size_t kChecksumBytes = 8;

std::string checksumOf(std::string_view body) {
  const std::uint64_t hash = stableHash(body);
  std::string bytes;
  for (std::size_t i = 0; i < kChecksumBytes; ++i) bytes += static_cast<char>(hash >> (8 * i));
  return bytes;
}

std::string encodeDescription(const Layer& layer) {
  ByteWriter out;
  out.number(layer.build);
  out.number(layer.learnedAt);
  out.number(layer.subjects.size());
  for (const auto& [subject, versions] : layer.subjects) {
    out.text(subject.program);
    out.text(subject.name);
    out.number(versions.size());
    for (const std::uint64_t version : versions) out.number(version);
  }
  out.number(layer.skipped.size());
  for (const model::Skipped& skipped : layer.skipped) {
    out.text(skipped.name);
    out.text(skipped.file);
    out.number(skipped.line);
    out.text(skipped.reason);
  }
  out.number(layer.batches.size());
  for (const auto& [id, tally] : layer.batches)
    for (const std::uint64_t number :
         {id, tally.passedRuns, tally.failedRuns, tally.rows, tally.lostRows})
      out.number(number);
  return out.bytes();
}

Layer decodeDescription(std::string_view bytes) {
  ByteReader in(bytes);
  const auto text = [&] { return std::string(in.text()); };
  Layer layer{.build = in.number(), .learnedAt = in.number()};
  for (std::size_t subjects = in.count(); subjects > 0; --subjects) {
    Versions& versions = layer.subjects[{text(), text()}];
    for (std::size_t left = in.count(); left > 0; --left) versions.insert(in.number());
  }
  for (std::size_t left = in.count(); left > 0; --left)
    layer.skipped.insert(
        {text(), text(), static_cast<std::uint32_t>(in.number(UINT32_MAX)), text()});
  for (std::size_t left = in.count(); left > 0; --left) {
    const std::uint64_t id = in.number();
    layer.batches.emplace_hint(layer.batches.end(), id,
                               summary::Tally{in.number(), in.number(), in.number(), in.number()});
  }
  return layer;
}

Layer decodeLayer(ByteReader& in) {
  std::map<Section, std::string> sections;
  for (std::size_t left = in.count(); left > 0; --left) {
    const auto tag = static_cast<Section>(in.number(UINT32_MAX));
    sections[tag] = in.text();
  }
  const auto description = sections.extract(Section::Description);
  if (description.empty()) throw Error("a layer has no description");
  Layer layer = decodeDescription(decompress(description.mapped()));
  layer.sections = std::move(sections);
  return layer;
}

/// Gives nothing but the version if that is not ours.
std::uint64_t decodeBody(std::string_view body, std::vector<Layer>& layers) {
  ByteReader in(body);
  const std::uint64_t version = in.number();
  if (version != kShardVersion) return version;
  for (std::size_t left = in.count(); left > 0; --left) layers.push_back(decodeLayer(in));
  if (!in.atEnd()) throw Error("it goes on after its last layer");
  return version;
}

} // namespace

void throwDamaged(const std::string& path, const std::string& fault) {
  throw Error("the profile's shard '" + path + "' is damaged (" + fault +
              "); delete that file to keep the rest, or start again with 'tacit learn --fresh'");
}

std::string compress(std::string_view bytes) {
  constexpr int kLevel = 1;
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size =
      ZSTD_compress(frame.data(), frame.size(), bytes.data(), bytes.size(), kLevel);
  // With room for the worst case, only memory can run out.
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  return frame.substr(0, size);
}

std::string decompress(std::string_view frame) {
  // No block of zstd's holds more than 128 KB or takes less than 4 bytes.
  constexpr std::size_t kBestRatio = 1U << 15U;
  const std::size_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size / kBestRatio > frame.size()) throw Error("a section has no valid size");
  std::string bytes(size, '\0');
  if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != size)
    throw Error("a section cannot be decompressed");
  return bytes;
}

std::string encodeShard(std::span<const Layer> layers) {
  ByteWriter out;
  out.number(kShardVersion);
  out.number(layers.size());
  for (const Layer& layer : layers) {
    out.number(layer.sections.size() + 1);
    out.number(static_cast<std::uint32_t>(Section::Description));
    out.text(compress(encodeDescription(layer)));
    for (const auto& [tag, frame] : layer.sections) {
      out.number(static_cast<std::uint32_t>(tag));
      out.text(frame);
    }
  }
  return std::string(kMagic) + checksumOf(out.bytes()) + out.bytes();
}

std::vector<Layer> decodeShard(std::string_view bytes, const std::string& path) {
  if (bytes.size() < kMagic.size() + kChecksumBytes) throwDamaged(path, "it is cut short");
  if (!bytes.starts_with(kMagic)) throwDamaged(path, "it does not start as a shard does");
  const std::string_view body = bytes.substr(kMagic.size() + kChecksumBytes);
  if (bytes.substr(kMagic.size(), kChecksumBytes) != checksumOf(body))
    throwDamaged(path, "its checksum is wrong");
  std::vector<Layer> layers;
  std::uint64_t version = 0;
  try {
    version = decodeBody(body, layers);
  } catch (const Error& error) {
    throwDamaged(path, error.what());
  }
  if (version == 0) throwDamaged(path, "it has no version");
  if (version > kShardVersion)
    throw Error("the profile's shard '" + path + "' is from a newer Tacit (format " +
                std::to_string(version) + ", not " + std::to_string(kShardVersion) +
                "); upgrade Tacit, or use another --profile");
  for (Layer& layer : layers) layer.source = path;
  return layers;
}

} // namespace tacit::profile
