#include "localize/flow.h"

#include <algorithm>
#include <cmath>

namespace tacit::localize {
namespace {

using Mentioned = model::Mention::Kind;

/// Lines come in order, so a repeat can only be the last.
void addOnce(std::vector<LineId>& lines, LineId line) {
  if (lines.empty() || lines.back() != line) lines.push_back(line);
}

} // namespace

Flow::Flow(const Scene& scene) {
  const std::vector<Line>& lines = scene.spectrum.lines();
  for (LineId id = 0; id < lines.size(); ++id)
    if (lines[id].ran.failed > 0)
      addMentions(id, lines[id], scene.program.table().functions[lines[id].function].name);
  addGuards(scene);
}

void Flow::addMentions(LineId id, const Line& line, std::string_view function) {
  for (const model::Mention& mention : line.work.mentions) {
    const Key local(Mentioned::WriteLocal, line.function, mention.name);
    const Key memory(Mentioned::WriteMemory, 0, mention.name);
    switch (mention.kind) {
    case Mentioned::ReadParameter:
      addOnce(values_[{Mentioned::Call, 0, function}].takers, id);
      [[fallthrough]];
    case Mentioned::ReadLocal: addOnce(values_[local].takers, id); break;
    case Mentioned::WriteLocal: addOnce(values_[local].givers, id); break;
    case Mentioned::ReadMemory: addOnce(values_[memory].takers, id); break;
    case Mentioned::WriteMemory: addOnce(values_[memory].givers, id); break;
    case Mentioned::Return: addOnce(values_[{Mentioned::Return, 0, function}].givers, id); break;
    case Mentioned::Call:
      addOnce(values_[{Mentioned::Return, 0, mention.name}].takers, id);
      addOnce(values_[{Mentioned::Call, 0, mention.name}].givers, id);
      addOnce(calls_[mention.name].givers, id);
      break;
    }
  }
}

void Flow::addGuards(const Scene& scene) {
  for (SiteId id = 0; id < scene.program.size(); ++id) {
    const model::Site& site = scene.program.site(id);
    if (scene.spectrum.passedThrough(id).failed == 0) continue;
    if (site.kind == model::Site::Kind::Entry) {
      for (const LineId line : scene.spectrum.linesFrom(id))
        calls_[scene.program.functionOf(id).name].takers.push_back(line);
    } else if (const LineId own = scene.spectrum.lineOf(id); site.isStep() && own != model::kNone) {
      guards_.push_back({{own}, scene.spectrum.linesDecidedBy(id)});
    }
  }
}

void Flow::Channel::pass(const ByLine& weights, ByLine& passed) const {
  double weight = 0;
  for (const LineId taker : takers) weight += weights[taker];
  for (const LineId giver : givers)
    passed[giver] = std::min(1.0, passed[giver] + (weight / std::sqrt(givers.size())));
}

ByLine Flow::feedersOf(const ByLine& weights) const {
  ByLine passed(weights.size());
  for (const auto& [key, channel] : values_) channel.pass(weights, passed);
  return passed;
}

ByLine Flow::guardsOf(const ByLine& weights) const {
  ByLine passed(weights.size());
  for (const auto& [callee, channel] : calls_) channel.pass(weights, passed);
  for (const Channel& channel : guards_) channel.pass(weights, passed);
  return passed;
}

} // namespace tacit::localize
