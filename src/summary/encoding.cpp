#include "summary/encoding.h"

#include "base/error.h"
#include "model/encoding.h"
#include "summary/candidates.h"

#include <algorithm>
#include <utility>

namespace tacit::summary {
namespace {

void expectSound(bool condition) {
  if (!condition) throw Error("a summary in the data is malformed");
}

void writeFlag(ByteWriter& out, bool flag) { out.number(flag ? 1 : 0); }
bool readFlag(ByteReader& in) { return in.number(1) != 0; }

/// A value, or the difference of two.
Int readBounded(ByteReader& in) {
  constexpr Int kLimit = Int{1} << 66U;
  const Int value = in.integer();
  expectSound(value > -kLimit && value < kLimit);
  return value;
}

std::uint32_t readPosition(ByteReader& in, const Facts& facts) {
  const std::uint64_t position = in.number();
  expectSound(position < facts.types.size());
  return static_cast<std::uint32_t>(position);
}

// Values are stored as distances from the hull's origin, which most of them equal.

void writeColumn(ByteWriter& out, const ColumnFacts& column, Int origin) {
  const bool hasValues = column.min <= column.max;
  out.number((hasValues ? 1U : 0U) | (column.zeroSeen ? 2U : 0U) | (column.nanSeen ? 4U : 0U));
  if (!hasValues) return;
  out.integer(column.min - origin);
  out.integer(column.max - column.min);
  if (column.min == column.max) return;
  out.number(static_cast<Word>(column.modulus));
  out.number(column.values.size());
  for (const Int value : column.values) out.integer(value - column.min);
}

ColumnFacts readColumn(ByteReader& in, Int origin) {
  const std::uint64_t flags = in.number(7);
  ColumnFacts column{.zeroSeen = (flags & 2U) != 0, .nanSeen = (flags & 4U) != 0};
  if ((flags & 1U) == 0) {
    expectSound(column.nanSeen);
    return column;
  }
  column.min = origin + readBounded(in);
  column.max = column.min + readBounded(in);
  if (column.min == column.max) {
    column.values = {column.min};
    return column;
  }
  column.modulus = in.number();
  column.values.resize(in.number(kMaxValues));
  for (Int& value : column.values) value = column.min + readBounded(in);
  expectSound(column.min < column.max && column.modulus > 0);
  return column;
}

void writeRelations(ByteWriter& out, const Facts& facts) {
  const std::span<const Int> origin = facts.hull.origin();
  // Apart from their ranges, since the groups of a point have much the same pairs.
  out.number(facts.pairs.size());
  for (const PairFacts& pair : facts.pairs) {
    out.number(pair.left);
    out.number(pair.right);
  }
  for (const PairFacts& pair : facts.pairs) {
    out.integer(pair.min - (origin[pair.left] - origin[pair.right]));
    out.integer(pair.max - pair.min);
    writeFlag(out, pair.equalSeen);
  }
  out.number(facts.extrema.size());
  for (const Extremum& extremum : facts.extrema) {
    for (const std::uint32_t position : {extremum.result, extremum.left, extremum.right})
      out.number(position);
    writeFlag(out, extremum.isMax);
  }
}

void readRelations(ByteReader& in, Facts& facts) {
  const std::span<const Int> origin = facts.hull.origin();
  facts.pairs.resize(in.count());
  for (PairFacts& pair : facts.pairs) {
    pair.left = readPosition(in, facts);
    pair.right = readPosition(in, facts);
    expectSound(pair.left < pair.right);
  }
  for (PairFacts& pair : facts.pairs) {
    pair.min = readBounded(in) + (origin[pair.left] - origin[pair.right]);
    pair.max = pair.min + readBounded(in);
    pair.equalSeen = readFlag(in);
  }
  facts.extrema.resize(in.count());
  for (Extremum& extremum : facts.extrema)
    extremum = {readPosition(in, facts), readPosition(in, facts), readPosition(in, facts),
                readFlag(in)};
  expectSound(std::ranges::is_sorted(facts.extrema) &&
              std::ranges::is_sorted(facts.pairs, {}, [](const PairFacts& pair) {
                return std::pair(pair.right, pair.left);
              }));
}

bool varies(const ColumnFacts& column) { return column.min != column.max || column.nanSeen; }

void writeFacts(ByteWriter& out, const Facts& facts) {
  const std::span<const Int> origin = facts.hull.origin();
  out.number(facts.count);
  facts.hull.encode(out);
  for (std::size_t i = 0; i < facts.columns.size(); ++i)
    writeColumn(out, facts.columns[i], origin[i]);
  writeRelations(out, facts);
  out.number(facts.samples.size());
  auto key = facts.sampleKeys.begin();
  for (const std::vector<Word>& sample : facts.samples) {
    for (std::size_t i = 0; i < sample.size(); ++i)
      if (varies(facts.columns[i])) out.integer(numberOf(facts.types[i], sample[i]) - origin[i]);
    if (!facts.isCut) continue;
    out.number(key->identity);
    out.number(key++->addresses);
  }
}

/// `facts` has its types, and knows whether it is cut.
void readFacts(ByteReader& in, Facts& facts) {
  facts.count = in.number();
  facts.hull = Hull::decode(in, facts.types.size());
  expectSound(facts.count > 0 && facts.hull.rank() > 0);
  const std::span<const Int> origin = facts.hull.origin();
  facts.columns.reserve(origin.size());
  for (const Int value : origin) facts.columns.push_back(readColumn(in, value));
  readRelations(in, facts);
  std::vector<Int> row(origin.size());
  for (std::uint64_t left = in.number(kMaxSamples); left > 0; --left) {
    for (std::size_t i = 0; i < row.size(); ++i)
      row[i] = varies(facts.columns[i]) ? origin[i] + readBounded(in) : facts.columns[i].min;
    facts.offerSample(row, facts.isCut ? SampleKey{in.number(), in.number()}
                                       : sampleKeyOf(facts.types, row));
  }
}

constexpr std::uint64_t kUnfinishedGroup = 1;
constexpr std::uint64_t kCutGroup = 2;

void writeGroup(ByteWriter& out, const Group& group) {
  for (const Word word : group.key) out.number(word);
  out.number(group.unfinished ? kUnfinishedGroup : group.facts.isCut ? kCutGroup : 0);
  writeFacts(out, group.facts);
  group.sequences.encode(out);
}

Group readGroup(ByteReader& in, const model::Point& point, std::uint32_t keptBits) {
  Group group{.key = std::vector<Word>(point.keyWords)};
  for (Word& word : group.key) word = in.number();
  const std::uint64_t kind = in.number(kCutGroup);
  group.unfinished = kind == kUnfinishedGroup;
  group.facts.isCut = kind == kCutGroup;
  const std::optional<std::vector<model::ColumnId>> columns = columnsOf(point, group, keptBits);
  if (!columns) throw Error("a summary in the data names a path that does not exist");
  group.facts.types.reserve(columns->size());
  for (const model::ColumnId column : *columns)
    group.facts.types.push_back(point.columns[column].type);
  readFacts(in, group.facts);
  group.sequences = SequenceFacts::decode(in, point);
  return group;
}

void writePointSummary(ByteWriter& out, const PointSummary& summary) {
  model::encode(out, *summary.point);
  out.number(summary.keptBits);
  writeFlag(out, summary.sampled);
  summary.polynomials.encode(out);
  out.number(summary.groups.size());
  for (const Group& group : summary.groups) writeGroup(out, group);
}

PointSummary readPointSummary(ByteReader& in) {
  PointSummary summary{.point = std::make_shared<const model::Point>(model::decodePoint(in)),
                       .keptBits = static_cast<std::uint32_t>(in.number(UINT32_MAX))};
  expectSound(summary.keptBits >= summary.point->flagBits);
  summary.sampled = readFlag(in);
  summary.polynomials = PolynomialFacts::decode(in, *summary.point);
  for (std::size_t left = in.count(); left > 0; --left) {
    Group group = readGroup(in, *summary.point, summary.keptBits);
    expectSound(summary.groups.empty() || comesBefore(summary.groups.back(), group));
    summary.groups.push_back(std::move(group));
  }
  return summary;
}

} // namespace

void encode(ByteWriter& out, const Summaries& summaries) {
  out.number(summaries.size());
  for (const auto& [fingerprint, summary] : summaries) writePointSummary(out, summary);
}

Summaries decodeSummaries(ByteReader& in) {
  Summaries summaries;
  for (std::size_t left = in.count(); left > 0; --left) {
    PointSummary summary = readPointSummary(in);
    const std::uint64_t fingerprint = model::fingerprint(*summary.point);
    expectSound(summaries.emplace(fingerprint, std::move(summary)).second);
  }
  return summaries;
}

} // namespace tacit::summary
