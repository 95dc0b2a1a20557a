#include "summary/sequence_facts.h"

#include "base/error.h"
#include "wire/row.h"

#include <algorithm>

namespace tacit::summary {

template <typename Item>
void FewItems<Item>::add(const Item& item) {
  const auto place = std::ranges::lower_bound(items, item);
  if (many || (place != items.end() && *place == item)) return;
  items.insert(place, item);
  if (items.size() > kLimit) overflow();
}

template <typename Item>
void FewItems<Item>::merge(const FewItems& other) {
  if (other.many) overflow();
  for (const Item& item : other.items) add(item);
}

template <typename Item>
void FewItems<Item>::overflow() {
  many = true;
  items.clear();
}

template struct FewItems<Int>;
template struct FewItems<std::vector<Int>>;

void ContentFacts::addHash(std::uint64_t hash) {
  if (hashes.size() == kMaxHashes && hash >= hashes.back()) return;
  const auto place = std::ranges::lower_bound(hashes, hash);
  if (place != hashes.end() && *place == hash) return;
  hashes.insert(place, hash);
  if (hashes.size() > kMaxHashes) hashes.pop_back();
}

void ContentFacts::merge(const ContentFacts& other) {
  rows += other.rows;
  tooLong += other.tooLong;
  min = std::min(min, other.min);
  max = std::max(max, other.max);
  elements.merge(other.elements);
  wholes.merge(other.wholes);
  for (const std::uint64_t hash : other.hashes) addHash(hash);
}

namespace {

template <typename Part>
void mergeByPosition(std::vector<Part>& parts, const std::vector<Part>& others) {
  parts.resize(std::max(parts.size(), others.size()));
  for (std::size_t i = 0; i < others.size(); ++i) parts[i].merge(others[i]);
}

void writeElements(ByteWriter& writer, const std::vector<Int>& elements) {
  writer.number(elements.size());
  for (const Int element : elements) writer.integer(element);
}

std::vector<Int> readElements(ByteReader& reader, std::size_t atMost) {
  std::vector<Int> elements(reader.number(atMost));
  for (Int& element : elements) element = reader.integer();
  return elements;
}

void writeContent(ByteWriter& writer, const ContentFacts& content) {
  writer.number(content.rows);
  writer.number(content.tooLong);
  writer.integer(content.min);
  writer.integer(content.max);
  writer.number(content.elements.many ? 1 : 0);
  writeElements(writer, content.elements.items);
  writer.number(content.wholes.many ? 1 : 0);
  writer.number(content.wholes.items.size());
  for (const auto& whole : content.wholes.items) writeElements(writer, whole);
  writer.number(content.hashes.size());
  for (const std::uint64_t hash : content.hashes) writer.number(hash);
}

ContentFacts readContent(ByteReader& reader) {
  ContentFacts content;
  content.rows = reader.number();
  content.tooLong = reader.number();
  content.min = reader.integer();
  content.max = reader.integer();
  content.elements.many = reader.number(1) != 0;
  content.elements.items = readElements(reader, FewItems<Int>::kLimit);
  content.wholes.many = reader.number(1) != 0;
  content.wholes.items.resize(reader.number(FewItems<Int>::kLimit));
  for (auto& whole : content.wholes.items) whole = readElements(reader, wire::kMaxSequenceLength);
  content.hashes.resize(reader.number(ContentFacts::kMaxHashes));
  for (std::uint64_t& hash : content.hashes) hash = reader.number();
  return content;
}

} // namespace

void SequenceFacts::giveUp() { *this = {.scanned = kMaxScannedElements + 1}; }

void SequenceFacts::merge(const SequenceFacts& other) {
  scanned += other.scanned;
  if (gaveUp()) {
    giveUp();
    return;
  }
  mergeByPosition(contents, other.contents);
  for (std::size_t i = 0; i < cases.size(); ++i) mergeByPosition(cases[i], other.cases[i]);
}

void SequenceFacts::encode(ByteWriter& writer) const {
  writer.number(scanned);
  writer.number(contents.size());
  if (contents.empty()) return;
  for (const ContentFacts& content : contents) writeContent(writer, content);
  for (const auto& candidates : cases) {
    writer.number(candidates.size());
    for (const Outcomes& outcomes : candidates) {
      writer.number(outcomes.seen);
      if (!outcomes.dead()) writer.number(outcomes.support);
    }
  }
}

SequenceFacts SequenceFacts::decode(ByteReader& reader, const model::Point& point) {
  SequenceFacts facts;
  facts.scanned = reader.number(kMaxScannedElements + 1);
  facts.contents.resize(reader.number(point.sequences.size()));
  if (facts.contents.empty()) return facts;
  if (facts.contents.size() != point.sequences.size())
    throw Error("the stored sequences do not match their point");
  for (ContentFacts& content : facts.contents) content = readContent(reader);
  for (auto& candidates : facts.cases) {
    candidates.resize(reader.number(kMaxSequenceCandidates));
    for (Outcomes& outcomes : candidates) {
      outcomes.seen = static_cast<unsigned>(reader.number(Outcomes::kDead));
      if (!outcomes.dead()) outcomes.support = reader.number();
    }
  }
  return facts;
}

} // namespace tacit::summary
