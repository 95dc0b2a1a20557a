// What `tacit localize` found, as plain data. Files are absolute, and every list is best first.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tacit::localize {

enum class Method : std::uint8_t { Combined, Paths, Spectrum, Screeners };
enum class Formula : std::uint8_t { Ochiai, Tarantula, DStar, Op2 };

inline constexpr auto kMethodNames =
    std::to_array<std::string_view>({"combined", "paths", "spectrum", "screeners"});
inline constexpr auto kFormulaNames =
    std::to_array<std::string_view>({"ochiai", "tarantula", "dstar", "op2"});

/// How many runs did something.
struct Runs {
  std::uint32_t passed = 0;
  std::uint32_t failed = 0;

  std::uint32_t total() const { return passed + failed; }
  void count(bool hasFailed) { ++(hasFailed ? failed : passed); }
  Runs& operator+=(const Runs& other) {
    passed += other.passed;
    failed += other.failed;
    return *this;
  }
  Runs& operator-=(const Runs& other) {
    passed -= other.passed;
    failed -= other.failed;
    return *this;
  }
  friend bool operator==(const Runs&, const Runs&) = default;
};

struct Location {
  std::string file;
  std::uint32_t line = 0;
  std::string function;
  /// The line without its indentation. Empty if the file is gone or has changed.
  std::string source;
};

struct Suspect : Location {
  double score = 0;
  /// Lines of equal score hold the ranks from `rank` to `lastRank` together.
  std::size_t rank = 0;
  std::size_t lastRank = 0;
  Runs ran;
  /// What it scores by each formula, by paths and by screeners, whichever the ranking is by.
  std::array<double, kFormulaNames.size()> byFormula{};
  double byPaths = 0;
  double byScreeners = 0;
  /// In words. Only the first lines have any.
  std::vector<std::string> evidence;
  /// What the combined score is made of, in the order of `Result::clueNames`.
  std::vector<double> clues;
};

struct Step : Location {
  /// As the source has it, or `case 3` or `default`. Empty if that cannot be told.
  std::string condition;
  bool taken = true;
  /// The condition is a macro, and the step is one of the tests that it expands to.
  bool isWithinMacro = false;
};

struct Branch : Step {
  double score = 0;
  Runs ran;
};

struct PathInvariant {
  std::string function;
  /// "ensures when n > 0: return == 1".
  std::string claim;
};

struct PathScores {
  double sensitivity = 0;
  double context = 0;
  double increase = 0;
  double importance = 0;
};

struct Path : PathScores {
  std::vector<Step> steps;
  /// The runs that reached its first condition, and those that took all of it.
  Runs observed;
  Runs executed;
  /// How many near-duplicates it stands for.
  std::size_t folded = 0;
  std::vector<PathInvariant> invariants;
};

/// The mean Importance of the first five of each kind.
struct Importances {
  double subpaths = 0;
  double branches = 0;
  /// Whole paths through one function or loop body. Absent for a `--tacit-paths` build.
  std::optional<double> wholePaths;
};

/// A screened point that some failing run violates.
struct ScreenedPoint : Location {
  /// Names it for `--tacit-screen`.
  std::string id;
  /// "the value stored in count".
  std::string what;
  /// The failing runs that violate those of its screeners that count, and each kind.
  std::uint32_t violations = 0;
  std::uint32_t range = 0;
  std::uint32_t bitmask = 0;
  std::uint32_t bloom = 0;
  /// With this point as the only oracle, the share of the other lines that rank before the fault.
  std::optional<double> cost;
  /// The mean number of new steps from the fault's first run to the violation, or -1 if that
  /// always comes first.
  std::optional<double> distance;
  bool selected = false;
};

struct BrokenInvariant : Location {
  std::string claim;
  /// The values that broke it first.
  std::string values;
  std::uint32_t runs = 0;
};

struct FailedRun {
  std::string name;
  std::string reason;
  /// Of a crash, hang or abort, oldest first.
  std::vector<Step> lastSteps;
  /// Indexes into `Result::points`, for each kind of screener and for the default oracle.
  std::vector<std::uint32_t> range;
  std::vector<std::uint32_t> bitmask;
  std::vector<std::uint32_t> bloom;
  std::vector<std::uint32_t> alarms;
  /// Absent if its calls were not checked.
  std::optional<std::uint32_t> invariantsBroken;
};

struct Result {
  Method method = Method::Combined;
  Formula formula = Formula::Ochiai;
  Runs runs;
  /// How many lines of the product some run reached.
  std::size_t linesRun = 0;
  /// Those that a failing run reached.
  std::vector<Suspect> lines;
  std::vector<std::string> clueNames;
  std::vector<Branch> branches;
  std::vector<Path> paths;
  Importances importances;
  std::vector<ScreenedPoint> points;
  /// The line that costs and distances refer to: the known fault, or else the first suspect.
  std::optional<Location> fault;
  std::vector<BrokenInvariant> broken;
  std::vector<FailedRun> failures;
  /// What was left out or capped.
  std::vector<std::string> notes;
};

} // namespace tacit::localize
