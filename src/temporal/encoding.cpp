// A summary as bytes, in the numbers and texts of base/bytes.h:
//
//   summary = version | kinds | a table for each scope | breaches
//   table   = strands | for each kind: events, strands, and its meetings by the gap to their cause
#include "base/bytes.h"
#include "base/error.h"
#include "temporal/summary.h"

#include <algorithm>
#include <limits>

namespace tacit::temporal {
namespace {

constexpr std::uint64_t kSummaryVersion = 1;

void put(ByteWriter& out, const model::EventKind& kind) {
  out.text(kind.name);
  out.text(kind.function);
  out.number(kind.traits);
  out.number(kind.callers.size());
  for (const std::string& caller : kind.callers) out.text(caller);
  out.number(kind.stretches.size());
  for (const std::uint64_t stretch : kind.stretches) out.number(stretch);
}

model::EventKind takeKind(ByteReader& in) {
  model::EventKind kind{.name = std::string(in.text()),
                        .function = std::string(in.text()),
                        .traits = static_cast<unsigned>(in.number(UINT8_MAX))};
  for (std::size_t left = in.count(); left > 0; --left) kind.callers.emplace(in.text());
  for (std::size_t left = in.count(); left > 0; --left) kind.stretches.insert(in.number());
  return kind;
}

void put(ByteWriter& out, Table table) {
  out.number(table.strands);
  out.number(table.kinds.size());
  for (KindCounts& each : table.kinds) {
    const KindCounts counts = std::move(each);
    out.number(counts.events);
    out.number(counts.strands);
    out.number(counts.meetings.size());
    std::uint64_t next = 0;
    for (const Meeting& meeting : counts.meetings) {
      out.number(meeting.cause - next);
      out.number(meeting.opening);
      out.number(meeting.renewed);
      out.number(meeting.doubled);
      next = meeting.cause + 1;
    }
  }
}

Table takeTable(ByteReader& in, std::size_t kinds) {
  Table table{.strands = in.number()};
  table.kinds.resize(in.number(kinds));
  for (KindCounts& counts : table.kinds) {
    counts.events = in.number();
    counts.strands = in.number(counts.events);
    counts.meetings.resize(in.number(table.kinds.size()));
    std::uint64_t next = 0;
    for (Meeting& meeting : counts.meetings) {
      const std::uint64_t cause = next + in.number(kinds);
      if (cause >= table.kinds.size()) throw Error("an event follows one that is not listed");
      meeting.cause = cause;
      meeting.opening = in.number(counts.strands);
      meeting.renewed = in.number(counts.events);
      meeting.doubled = in.number(counts.events);
      next = cause + 1;
    }
  }
  return table;
}

void put(ByteWriter& out, const model::EventPlace& place) {
  out.text(place.file);
  out.number(place.line);
  out.text(place.function);
}

model::EventPlace takePlace(ByteReader& in) {
  return {std::string(in.text()), in.number(), std::string(in.text())};
}

void put(ByteWriter& out, const Breaches& breaches) {
  out.number(breaches.size());
  for (const auto& [pair, list] : breaches) {
    out.number(model::indexOf(pair.scope));
    out.text(pair.first);
    out.text(pair.second);
    out.number(list.size());
    for (const model::Breach& breach : list) {
      out.number(static_cast<std::uint64_t>(breach.fault));
      put(out, breach.place);
      put(out, breach.other);
      out.text(breach.strand);
      out.text(breach.run);
      out.number(breach.count);
    }
  }
}

Breaches takeBreaches(ByteReader& in) {
  Breaches breaches;
  for (std::size_t pairs = in.count(); pairs > 0; --pairs) {
    std::vector<model::Breach>& list =
        breaches[{model::kScopes[in.number(model::kScopes.size() - 1)], std::string(in.text()),
                  std::string(in.text())}];
    for (std::size_t left = in.count(); left > 0; --left)
      list.push_back({model::kFaults[in.number(model::kFaults.size() - 1)], takePlace(in),
                      takePlace(in), std::string(in.text()), std::string(in.text()), in.number()});
  }
  return breaches;
}

} // namespace

std::string encode(Summary summary) {
  ByteWriter out;
  out.number(kSummaryVersion);
  out.number(summary.kinds.size());
  for (const model::EventKind& kind : summary.kinds) put(out, kind);
  for (Table& table : summary.tables) put(out, std::move(table));
  put(out, summary.breaches);
  return out.bytes();
}

Summary decodeSummary(std::string_view bytes) {
  ByteReader in(bytes);
  if (in.number() != kSummaryVersion)
    throw Error("a newer tacit recorded its events; upgrade tacit");
  Summary summary;
  for (std::size_t left = in.number(std::numeric_limits<KindId>::max() + 1); left > 0; --left)
    summary.kinds.push_back(takeKind(in));
  for (Table& table : summary.tables) table = takeTable(in, summary.kinds.size());
  summary.breaches = takeBreaches(in);
  if (!in.atEnd()) throw Error("the order of events is followed by stray bytes");
  return summary;
}

} // namespace tacit::temporal
