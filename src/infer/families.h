// The families of invariants over scalars. Each looks at one observation and reports what held.
#pragma once

#include "infer/body_analysis.h"
#include "infer/observation.h"

namespace tacit::infer {

enum class Family : std::uint8_t {
  Constant,
  ValueSet,
  NonZero,
  Bound,
  Congruence,
  Equality,
  Linear,
  Extremum,
  Order,
  /// An order between two values that the code itself compares.
  TestedOrder,
  Difference,
  Inequality,
};

struct Finding {
  Family family = Family::Constant;
  model::Expr holds;
  std::vector<Position> columns;
  /// Why it fails the test of confidence. Empty if it passes.
  std::string_view doubt;
};

struct Survey {
  const Observation& seen;
  const CodeHints& hints;
  /// Whether two values meet in the data flow.
  std::function<bool(const model::Expr&, const model::Expr&)> related;
  /// Whether a linear equality may join values that do not meet, as a loop's counters do.
  bool anyLinear = false;
  bool imported = false;
  bool atLoop = false;
};

std::vector<Finding> runFamilies(const Survey& survey);

/// What the families share.
class Field {
public:
  explicit Field(const Survey& survey);

  const Survey& survey() const { return survey_; }
  const Observation& seen() const { return survey_.seen; }
  const model::Expr& leaf(Position at) const { return seen().meanings()[at]; }
  const model::Type& type(Position at) const { return seen().facts().types[at]; }
  const summary::ColumnFacts& column(Position at) const { return seen().facts().columns[at]; }
  bool isConstant(Position at) const {
    return column(at).min == column(at).max && !column(at).nanSeen;
  }
  bool related(Position a, Position b) const { return survey_.related(leaf(a), leaf(b)); }
  /// The first related column that this one always equalled: itself, if none.
  Position leader(Position at) const { return leaders_[at]; }
  /// The columns that are their own leaders. The others add nothing.
  const std::vector<Position>& leading() const { return leading_; }
  std::size_t variety() const { return variety_; }
  model::Expr literal(Position at, Int value) const;

  void report(Family family, model::Expr holds, std::vector<Position> columns,
              std::string_view doubt);
  std::vector<Finding> findings() && { return std::move(findings_); }

private:
  const Survey& survey_;
  std::vector<Position> leaders_;
  std::vector<Position> leading_;
  std::size_t variety_;
  std::vector<Finding> findings_;
};

inline constexpr std::string_view kTooFew = "too few distinct samples";

void findConstants(Field& field);
void findValueSets(Field& field);
void findNonZero(Field& field);
void findBounds(Field& field);
void findCongruences(Field& field);
void findEqualities(Field& field);
void findLinearEqualities(Field& field);
void findExtrema(Field& field);
void findOrders(Field& field);

} // namespace tacit::infer
