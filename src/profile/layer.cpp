#include "profile/layer.h"

#include "base/error.h"
#include "base/hash.h"
#include "profile/outline.h"
#include "profile/shard.h"
#include "summary/encoding.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace tacit::profile {
namespace {

std::string packValues(const summary::Summaries& summaries) {
  ByteWriter out;
  summary::encode(out, summaries);
  return compress(out.bytes());
}

summary::Summaries unpackValues(const Layer& layer) {
  const auto section = layer.sections.find(Section::Values);
  if (section == layer.sections.end()) return {};
  try {
    const std::string bytes = decompress(section->second);
    ByteReader in(bytes);
    return summary::decodeSummaries(in);
  } catch (const Error& error) {
    throwDamaged(layer.source, error.what());
  }
}

/// By a random id.
using PartsById = std::map<std::uint64_t, Part>;

std::string packParts(const PartsById& parts) {
  ByteWriter out;
  out.number(parts.size());
  for (const auto& [id, part] : parts) {
    out.number(id);
    out.text(part.bytes);
  }
  return compress(out.bytes());
}

PartsById unpackParts(std::span<const Layer> layers, Section section) {
  PartsById parts;
  for (const Layer& layer : layers) {
    const auto frame = layer.sections.find(section);
    if (frame == layer.sections.end()) continue;
    try {
      const std::string bytes = decompress(frame->second);
      ByteReader in(bytes);
      for (std::size_t left = in.count(); left > 0; --left) {
        const std::uint64_t id = in.number();
        parts[id] = {section, layer.build, std::string(in.text()), layer.learnedAt, layer.source};
      }
    } catch (const Error& error) {
      throwDamaged(layer.source, error.what());
    }
  }
  return parts;
}

/// Facts come out the same when a row is merged twice, but counts do not. This scales down the
/// counts of `added` wherever `known` may have some of its rows.
void discountOverlap(summary::Summaries& added, const summary::Summaries& known, double newShare) {
  for (auto& [fingerprint, point] : added) {
    const auto other = known.find(fingerprint);
    if (other == known.end()) continue;
    for (summary::Group& group : point.groups) {
      if (other->second.keptBits == point.keptBits &&
          !std::ranges::binary_search(other->second.groups, group, summary::comesBefore))
        continue;
      const double scaled = std::ceil(static_cast<double>(group.facts.count) * newShare);
      group.facts.count = std::max<std::uint64_t>(1, static_cast<std::uint64_t>(scaled));
    }
  }
}

class BatchCounter {
public:
  bool knowsNone(const Layer& layer) const {
    return std::ranges::none_of(layer.batches,
                                [&](const auto& batch) { return known_.contains(batch.first); });
  }

  /// Gives the rows of the batches that were not known.
  std::uint64_t add(const Layer& layer) {
    std::uint64_t rows = 0;
    for (const auto& [id, tally] : layer.batches)
      if (known_.insert(id).second) rows += tally.rows;
    return rows;
  }

private:
  std::set<std::uint64_t> known_;
};

} // namespace

summary::Tally Layer::tally() const {
  summary::Tally total;
  for (const auto& [id, each] : batches) total += each;
  return total;
}

bool Layer::hasUnknownSections() const {
  return std::ranges::any_of(sections, [](const auto& section) {
    return section.first != Section::Values && section.first != Section::Functions &&
           !holdsParts(section.first);
  });
}

std::uint64_t randomId() {
  std::random_device source;
  return (std::uint64_t{source()} << 32U) | source();
}

Layer layerOf(const summary::Recording& recording, std::uint64_t learnedAt,
              std::span<const Part> parts) {
  Layer layer{.build = recording.build,
              .learnedAt = learnedAt,
              .batches = {{randomId(), recording.tally}},
              .sections = {{Section::Values, packValues(recording.summaries)}}};
  for (const summary::LoadedModule& loaded : recording.modules) {
    const model::Module& module = *loaded.module;
    layer.skipped.insert(module.skipped.begin(), module.skipped.end());
    if (loaded.imported) continue;
    if (!loaded.program.empty())
      layer.subjects[{loaded.program, module.name}].insert(loaded.digest);
    for (const model::SourceFile& file : module.sources)
      layer.subjects[{"", file.path}].insert(stableHash(file.checksum));
  }
  if (std::optional<std::string> functions = packFunctions(recording.modules))
    layer.sections[Section::Functions] = std::move(*functions);
  std::map<Section, PartsById> sections;
  for (const Part& part : parts)
    if (part.build == recording.build) sections[part.section][randomId()] = part;
  for (const auto& [section, own] : sections) layer.sections[section] = packParts(own);
  return layer;
}

std::vector<Part> partsOf(std::span<const Layer> layers, Section section) {
  std::vector<Part> parts;
  for (auto& [id, part] : unpackParts(layers, section)) parts.push_back(std::move(part));
  return parts;
}

summary::Summaries summariesOf(std::span<const Layer> layers) {
  // The largest first, so that a layer which another covers is never opened.
  std::vector<const Layer*> order;
  for (const Layer& layer : layers) order.push_back(&layer);
  std::ranges::sort(order, [](const Layer* a, const Layer* b) {
    if (a->batches.size() != b->batches.size()) return a->batches.size() > b->batches.size();
    return std::ranges::lexicographical_compare(
        a->batches, b->batches, [](const auto& x, const auto& y) { return x.first < y.first; });
  });
  summary::Summaries summaries;
  BatchCounter counter;
  std::vector<const Layer*> overlapping;
  for (const Layer* layer : order) {
    if (!counter.knowsNone(*layer))
      overlapping.push_back(layer);
    else if (counter.add(*layer) > 0)
      summary::merge(summaries, unpackValues(*layer));
  }
  for (const Layer* layer : overlapping) {
    const std::uint64_t newRows = counter.add(*layer);
    if (newRows == 0) continue;
    summary::Summaries added = unpackValues(*layer);
    discountOverlap(added, summaries,
                    static_cast<double>(newRows) / static_cast<double>(layer->tally().rows));
    summary::merge(summaries, std::move(added));
  }
  return summaries;
}

Layer combine(std::span<const Layer> layers) {
  const auto newest = std::ranges::max_element(layers, {}, [](const Layer& layer) {
    return std::pair(layer.tally().passedRuns > 0, layer.learnedAt);
  });
  Layer whole{.build = newest->build,
              .learnedAt = newest->learnedAt,
              .sections = {{Section::Values, packValues(summariesOf(layers))}}};
  for (const Layer& layer : layers) {
    for (const auto& [subject, versions] : layer.subjects)
      whole.subjects[subject].insert(versions.begin(), versions.end());
    whole.skipped.insert(layer.skipped.begin(), layer.skipped.end());
    whole.batches.insert(layer.batches.begin(), layer.batches.end());
    for (const auto& [section, frame] : layer.sections) {
      if (whole.sections.contains(section)) continue;
      if (holdsParts(section)) whole.sections[section] = packParts(unpackParts(layers, section));
      // One build has one list of functions.
      if (section == Section::Functions) whole.sections[section] = frame;
    }
  }
  return whole;
}

} // namespace tacit::profile
