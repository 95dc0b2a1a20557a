#include "check/placement.h"

#include "model/conduct.h"

#include <algorithm>

namespace tacit::check {

std::size_t Placement::indexOf(const spec::Subject& subject) {
  const auto [entry, isNew] = subjectIndex_.try_emplace(subject, subjects_.size());
  if (isNew) subjects_.push_back(subject);
  return entry->second;
}

void Placement::addModule(const model::ModulePtr& module) {
  const std::scoped_lock lock(mutex_);
  if (!modules_.insert(module).second) return;
  for (const model::PointPtr& point : module->points) {
    indexOf(spec::subjectOf(*point));
    for (const model::TypeView& view : point->views) indexOf(spec::subjectOf(view));
  }
}

void Placement::settle() {
  if (matchedSubjects_ == subjects_.size()) return;
  matchedSubjects_ = subjects_.size();
  matches_.clear();
  matchedEntries_.clear();
  for (const spec::Match& each : spec::match(spec_, subjects_)) {
    matches_.emplace(each.subject, each);
    matchedEntries_.insert(&spec_.entries[each.entry]);
  }
}

void Placement::addObligations(const model::Point& point, const model::TypeView* view,
                               std::vector<Obligation>& obligations) {
  const std::size_t subject = indexOf(view ? spec::subjectOf(*view) : spec::subjectOf(point));
  for (auto [each, end] = matches_.equal_range(subject); each != end; ++each) {
    const spec::Entry& entry = spec_.entries[each->second.entry];
    for (const spec::BoundLine& bound : spec::bind(spec_, entry, point, view)) {
      if (!bound.unknownName.empty()) {
        misfits_.emplace(bound.line, Misfit{subject, bound.problem(), bound.unknownName});
        continue;
      }
      const model::Role role = bound.invariant.role;
      const bool isOfExit = role == model::Role::Ensures || role == model::Role::Step;
      const std::string doubt = each->second.fit == spec::Match::Fit::Retyped
                                    ? "the function's signature has changed"
                                    : bound.doubt;
      if (view ? view->onEntry : !isOfExit)
        obligations.push_back({{&entry, bound.line}, bound.invariant, true, subject, doubt});
      if (view ? view->onExit : isOfExit)
        obligations.push_back({{&entry, bound.line}, bound.invariant, false, subject, doubt});
    }
  }
}

PointChecks& Placement::checksOf(const model::PointPtr& point) {
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<PointChecks>& checks = points_[point.get()];
  if (checks) return *checks;
  settle();
  std::vector<Obligation> obligations;
  addObligations(*point, nullptr, obligations);
  for (const model::TypeView& view : point->views) addObligations(*point, &view, obligations);
  checks = std::make_unique<PointChecks>(
      std::make_shared<const model::Point>(model::withConductStated(*point)),
      std::move(obligations));
  return *checks;
}

bool Placement::isMatched(const spec::Entry& entry, std::size_t subject) const {
  const auto [first, end] = matches_.equal_range(subject);
  return std::any_of(first, end,
                     [&](const auto& each) { return &spec_.entries[each.second.entry] == &entry; });
}

bool Placement::stands(const Obligation& obligation) const {
  return isMatched(*obligation.entry, obligation.subject);
}

Unchecked Placement::whyNowhere(const SpecLine& line) const {
  if (!matchedEntries_.contains(line.entry))
    return {line, spec::whyUnmatched(spec_, *line.entry, subjects_), {}};
  for (auto [each, end] = misfits_.equal_range(line.line); each != end; ++each)
    if (isMatched(*line.entry, each->second.subject))
      return {line, each->second.problem, each->second.unknownName};
  const bool isType = line.entry->subject.kind == model::Contract::Kind::Type;
  return {line, isType ? "no operation on it ran" : "it never ran", {}};
}

} // namespace tacit::check
