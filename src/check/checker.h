// Holds runs to a spec.
#pragma once

#include "check/run_checker.h"

namespace tacit::check {

struct RunSummary {
  /// Its place among the runs as they were given, whichever ended first.
  std::size_t index = 0;
  std::string name;
  /// Empty if it passed.
  std::string failure;
  bool brokeRule = false;
};

class Checker {
public:
  /// `spec` must outlive this and the result.
  explicit Checker(const spec::Spec& spec) : spec_(spec), placement_(spec) {}

  /// The sink for one run. Several may be made and fed at once.
  std::unique_ptr<RunChecker> begin() { return std::make_unique<RunChecker>(placement_); }
  /// For one thread at a time. `rows` is null if the run has none to be trusted.
  void end(const RunSummary& run, const RunChecker* rows);

  bool hasRows() const { return rows_ != 0; }
  /// For when every run has ended.
  Result finish();

private:
  /// What came of an obligation, or of all those of a line, over all the runs.
  struct Total {
    bool held = false;
    bool undecided = false;
    std::uint64_t broken = 0;
    bool inPassingRun = false;
    std::set<std::size_t> runs;
    /// Of the first of `runs`.
    Breach first;
    const Obligation* obligation = nullptr;
    const PointChecks* checks = nullptr;

    std::pair<std::size_t, Breach::Order> order() const { return {*runs.begin(), first.order}; }
    void merge(const Total& other);
  };

  struct LineTotal {
    Total sure;
    Total doubtful;
    std::optional<model::Expr> lack;
  };

  std::map<const spec::Line*, LineTotal> totalsByLine() const;
  std::vector<Violation> violationsOf(std::vector<const Total*> totals) const;
  std::vector<std::string> notes() const;

  const spec::Spec& spec_;
  Placement placement_;
  /// By obligation.
  std::unordered_map<const PointChecks*, std::vector<Total>> totals_;
  std::map<std::size_t, RunSummary> runs_;
  std::uint64_t rows_ = 0;
  std::uint64_t malformedRows_ = 0;
};

} // namespace tacit::check
