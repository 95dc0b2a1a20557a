#pragma once

#include "check/point_checks.h"
#include "spec/bind.h"
#include "spec/match.h"

#include <set>
#include <unordered_map>

namespace tacit::check {

/// Finds which of a spec's lines belong at each point of the programs that run. Runs share it.
class Placement {
public:
  /// `spec` must outlive this.
  explicit Placement(const spec::Spec& spec) : spec_(spec) {}

  void addModule(const model::ModulePtr& module);
  /// For a point of a module that was added. Lasts as long as this.
  PointChecks& checksOf(const model::PointPtr& point);

  // The rest is for when the runs have ended.

  /// Matches again, since a module that came late may have shown an early match to be wrong.
  void settle();
  bool stands(const Obligation& obligation) const;
  /// Why a line has no obligation.
  Unchecked whyNowhere(const SpecLine& line) const;

private:
  /// A line that names what a point does not have.
  struct Misfit {
    std::size_t subject = 0;
    std::string problem;
    std::string unknownName;
  };

  std::size_t indexOf(const spec::Subject& subject);
  void addObligations(const model::Point& point, const model::TypeView* view,
                      std::vector<Obligation>& obligations);
  bool isMatched(const spec::Entry& entry, std::size_t subject) const;

  const spec::Spec& spec_;
  std::mutex mutex_;
  std::set<model::ModulePtr> modules_;
  std::vector<spec::Subject> subjects_;
  std::map<spec::Subject, std::size_t> subjectIndex_;
  /// By subject. Stale if `matchedSubjects_` is not the number of subjects.
  std::multimap<std::size_t, spec::Match> matches_;
  std::size_t matchedSubjects_ = 0;
  std::set<const spec::Entry*> matchedEntries_;
  std::unordered_map<const model::Point*, std::unique_ptr<PointChecks>> points_;
  std::multimap<const spec::Line*, Misfit> misfits_;
};

} // namespace tacit::check
