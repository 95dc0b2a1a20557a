#include "localize/scene.h"

#include "base/text.h"

namespace tacit::localize {
namespace {

bool mentions(const model::SiteFunction& function, std::uint32_t line, std::string_view name) {
  const auto work = std::ranges::find(function.lines, line, &model::LineWork::line);
  return work != function.lines.end() &&
         std::ranges::any_of(work->mentions, [&](const model::Mention& each) {
           return each.name.find(name) != std::string::npos;
         });
}

} // namespace

Location Scene::locate(const model::SiteFunction& function, std::uint32_t line) const {
  const model::SourceFile& file = program.fileOf(function);
  return {file.path, line, function.name, std::string(trimmed(sources.line(file, line)))};
}

Location Scene::locateLine(LineId line) const {
  const Line& found = spectrum.lines()[line];
  return locate(program.table().functions[found.function], found.work.line);
}

Location Scene::locateSite(SiteId site) const {
  return locate(program.functionOf(site), program.site(site).line);
}

std::string_view Scene::sourceOf(SiteId site) const {
  return sources.line(program.fileOf(program.functionOf(site)), program.site(site).line);
}

Step Scene::stepAt(SiteId site) const {
  const model::Site& step = program.site(site);
  if (step.kind != model::Site::Kind::Branch) return {locateSite(site), step.name, true};
  const ConditionText condition = conditionAt(sourceOf(site), step.column);
  const std::string macro = possibleMacroAt(sourceOf(site), step.column);
  if (!macro.empty() && !mentions(program.functionOf(site), step.line, macro))
    return {locateSite(site), condition.text, step.index == 1, true};
  return {locateSite(site), condition.text, (step.index == 1) != condition.isNegated};
}

bool Scene::touchesTests(NodeId path) const {
  for (; path != PathTree::kRoot; path = evidence.tree[path].parent)
    if (spectrum.isLeftOut(evidence.tree[path].last)) return true;
  return false;
}

} // namespace tacit::localize
