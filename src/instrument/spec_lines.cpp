#include "instrument/spec_lines.h"

#include "spec/bind.h"
#include "spec/match.h"

#include <filesystem>
#include <fstream>
#include <sstream>

namespace tacit::instrument {
namespace {

/// A compiler sees one file, where something that has moved looks just like a namesake.
bool mayStillBeThere(const spec::Spec& spec, const spec::Subject& saved) {
  std::error_code ignored;
  const auto path = std::filesystem::path(spec.path).parent_path() / saved.file;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  const std::string name = saved.name.substr(0, saved.name.find('<'));
  return text.view().find(name.substr(name.rfind(':') + 1)) != std::string_view::npos;
}

std::string doubtAboutFit(const spec::Spec& spec, const spec::Subject& saved,
                          spec::Match::Fit fit) {
  if (fit == spec::Match::Fit::Retyped) return "the signature is not the one in the spec";
  if (fit == spec::Match::Fit::Moved && mayStillBeThere(spec, saved))
    return "the spec has it in " + saved.file + ", which may hold a namesake";
  return {};
}

} // namespace

std::vector<std::vector<SpecLine>> linesOf(const spec::Spec& spec,
                                           std::span<const model::Point> points) {
  std::vector<spec::Subject> subjects;
  std::vector<std::pair<std::size_t, const model::TypeView*>> owners;
  for (std::size_t index = 0; index < points.size(); ++index) {
    subjects.push_back(spec::subjectOf(points[index]));
    owners.emplace_back(index, nullptr);
    for (const model::TypeView& view : points[index].views) {
      subjects.push_back(spec::subjectOf(view));
      owners.emplace_back(index, &view);
    }
  }
  std::vector<std::vector<SpecLine>> lines(points.size());
  for (const spec::Match& match : spec::match(spec, subjects)) {
    const auto [index, view] = owners[match.subject];
    const spec::Entry& entry = spec.entries[match.entry];
    const std::string doubt = doubtAboutFit(spec, entry.subject, match.fit);
    for (spec::BoundLine& bound : spec::bind(spec, entry, points[index], view)) {
      const model::Role role = bound.invariant.role;
      const bool isOfExit = role == model::Role::Ensures || role == model::Role::Step;
      lines[index].push_back({.entry = &entry,
                              .line = bound.line,
                              .invariant = std::move(bound.invariant),
                              .onEntry = view != nullptr ? view->onEntry : !isOfExit,
                              .onExit = view != nullptr ? view->onExit : isOfExit,
                              .doubt = doubt.empty() ? bound.doubt : doubt,
                              .unknownName = bound.unknownName,
                              .hint = bound.hint});
    }
  }
  return lines;
}

} // namespace tacit::instrument
