#include "profile/outline.h"

#include "base/bytes.h"
#include "base/error.h"
#include "profile/shard.h"
#include "profile/store.h"
#include "profile/supersede.h"

#include <algorithm>
#include <functional>

namespace tacit::profile {
namespace {

void unpackFunctions(const Layer& layer, std::set<FunctionPlace>& functions) {
  const auto section = layer.sections.find(Section::Functions);
  if (section == layer.sections.end()) return;
  try {
    const std::string bytes = decompress(section->second);
    ByteReader in(bytes);
    for (std::size_t left = in.count(); left > 0; --left)
      functions.insert({std::string(in.text()), static_cast<std::uint32_t>(in.number(UINT32_MAX)),
                        std::string(in.text())});
  } catch (const Error& error) {
    throwDamaged(layer.source, error.what());
  }
}

} // namespace

std::optional<std::string> packFunctions(std::span<const summary::LoadedModule> modules) {
  std::set<const model::Module*> seen;
  std::set<FunctionPlace> functions;
  for (const summary::LoadedModule& loaded : modules) {
    if (loaded.imported || !seen.insert(loaded.module.get()).second) continue;
    for (const model::PointPtr& point : loaded.module->points)
      if (point->kind == model::Point::Kind::Function)
        functions.insert({point->file, point->line, point->name});
  }
  if (functions.empty()) return std::nullopt;
  ByteWriter out;
  out.number(functions.size());
  for (const FunctionPlace& function : functions) {
    out.text(function.file);
    out.number(function.line);
    out.text(function.name);
  }
  return compress(out.bytes());
}

Outline loadOutline(const std::filesystem::path& folder) {
  std::vector<Layer> layers = readShards(folder).layers;
  dropSuperseded(layers);
  Outline outline;
  // A build whose runs all failed supersedes nothing, and gave none of the contracts.
  const auto hasPassed = [](const Layer& layer) { return layer.tally().passedRuns > 0; };
  if (std::ranges::any_of(layers, hasPassed)) std::erase_if(layers, std::not_fn(hasPassed));
  for (const Layer& layer : layers) {
    unpackFunctions(layer, outline.functions);
    for (const auto& [subject, versions] : layer.subjects)
      if (subject.program.empty())
        outline.sources[subject.name].insert(versions.begin(), versions.end());
  }
  return outline;
}

} // namespace tacit::profile
