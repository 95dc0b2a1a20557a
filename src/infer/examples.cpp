#include "infer/examples.h"

#include "infer/observed_point.h"
#include "infer/sample_value.h"
#include "model/syntax.h"

#include <algorithm>

namespace tacit::infer {
namespace {

using model::Expr;

constexpr std::size_t kExamplesShown = 3;
constexpr std::size_t kRowsTriedOnAPath = 4;

using ToTimedForm = std::function<Expr(const Expr&)>;

/// Finds the columns of one path by the names in a printed line, which drops `old` wherever that
/// changes nothing.
class NamedColumns {
public:
  NamedColumns(const Observation& seen, ToTimedForm timed)
      : seen_(&seen), timed_(std::move(timed)) {
    for (Position at = 0; at < seen.meanings().size(); ++at) {
      const Expr& meaning = seen.meanings()[at];
      (meaning.isCall("old") ? onEntry_ : onExit_).try_emplace(logic::withoutOld(meaning), at);
    }
  }

  const Observation& seen() const { return *seen_; }

  std::optional<Position> find(const Expr& part, bool isEntryState) const {
    if (const auto exact = seen_->find(isEntryState ? timed_(part) : part)) return exact;
    const Expr plain = logic::withoutOld(part);
    if (!isEntryState && !part.isCall("old") && onExit_.contains(plain)) return onExit_.at(plain);
    return onEntry_.contains(plain) ? std::optional(onEntry_.at(plain)) : std::nullopt;
  }

private:
  const Observation* seen_;
  ToTimedForm timed_;
  std::unordered_map<Expr, Position> onEntry_;
  std::unordered_map<Expr, Position> onExit_;
};

bool speaksOfExit(const model::Invariant& line) {
  return line.role == model::Role::Ensures || line.role == model::Role::Step;
}

using UsedColumns = std::vector<std::pair<Expr, Position>>;

/// The columns that show the line to be true on a sample row, or nothing if they do not.
std::optional<UsedColumns> columnsBearingOut(const model::Invariant& line,
                                             const NamedColumns& columns, std::size_t row) {
  const Observation& seen = columns.seen();
  UsedColumns used;
  const auto isTrue = [&](const Expr& claim, bool isEntryState) {
    const auto valueOf = [&](const Expr& part) -> std::optional<model::Value> {
      const std::optional<Position> at = columns.find(part, isEntryState);
      if (!at) return std::nullopt;
      const Expr& meaning = seen.meanings()[*at];
      used.emplace_back(isEntryState && speaksOfExit(line) ? meaning : part, *at);
      return valueInSample(seen.facts(), row, *at);
    };
    return model::evaluateTruth(claim, valueOf).value_or(false);
  };
  if (line.when && !isTrue(*line.when, true)) return std::nullopt;
  return isTrue(line.holds, !speaksOfExit(line)) ? std::optional(used) : std::nullopt;
}

class ExampleTable {
public:
  /// `rank` is the row's place among those of its path. The lowest are shown, so that as many
  /// paths as possible appear.
  void addRow(const Observation& seen, std::size_t row, const UsedColumns& used, std::size_t rank) {
    std::vector<std::string>& cells = rows_.emplace(rank, std::vector<std::string>())->second;
    for (const auto& [name, at] : used) {
      const std::size_t column = columnOf(name);
      cells.resize(std::max(cells.size(), column + 1));
      cells[column] = print(seen.sampleValue(row, at));
    }
  }

  void addRanges(const Observation& seen, const UsedColumns& used) {
    for (const auto& [name, at] : used) {
      if (!seen.facts().types[at].isIntegral()) continue;
      const summary::ColumnFacts& facts = seen.facts().columns[at];
      Range& range = ranges_[columnOf(name)];
      range = {std::min(range.low, facts.min), std::max(range.high, facts.max),
               seen.facts().types[at]};
    }
  }

  Examples finish() const {
    Examples examples;
    for (std::size_t column = 0; column < names_.size(); ++column) {
      examples.names.push_back(print(names_[column]));
      examples.ranges.push_back(ranges_[column].text());
    }
    for (auto [rank, cells] : rows_) {
      cells.resize(names_.size());
      if (examples.rows.size() < kExamplesShown && std::ranges::count(examples.rows, cells) == 0)
        examples.rows.push_back(std::move(cells));
    }
    return examples;
  }

private:
  struct Range {
    Int low = kIntMax;
    Int high = kIntMin;
    model::Type type;

    std::string text() const {
      if (low > high) return {};
      const std::string first = print(model::literalOf(low, type));
      return low == high ? first : first + " to " + print(model::literalOf(high, type));
    }
  };

  std::size_t columnOf(const Expr& name) {
    const std::size_t column = std::ranges::find(names_, name) - names_.begin();
    if (column == names_.size()) {
      names_.push_back(name);
      ranges_.emplace_back();
    }
    return column;
  }

  std::vector<Expr> names_;
  std::vector<Range> ranges_;
  std::multimap<std::size_t, std::vector<std::string>> rows_;
};

Examples examplesOf(const model::Invariant& line, std::span<const NamedColumns> paths) {
  if (line.suppression != model::Suppression::None) return {};
  ExampleTable table;
  for (const NamedColumns& path : paths) {
    const std::size_t tried = std::min(path.seen().facts().samples.size(), kRowsTriedOnAPath);
    std::size_t borneOut = 0;
    for (std::size_t row = 0; row < tried; ++row) {
      const std::optional<UsedColumns> used = columnsBearingOut(line, path, row);
      if (!used) continue;
      table.addRow(path.seen(), row, *used, borneOut);
      if (++borneOut == tried) table.addRanges(path.seen(), *used);
    }
  }
  return table.finish();
}

} // namespace

ExampleFinder::ExampleFinder(const summary::Summaries& summaries)
    : points_(buildsByPoint(summaries)), types_(typeUses(summaries)) {}

std::vector<Examples> ExampleFinder::of(const model::Contract& contract) const {
  std::vector<Examples> examples;
  examples.reserve(contract.invariants.size());
  std::vector<NamedColumns> all;
  if (!contract.point) {
    const std::vector<Observation> sightings =
        sightingsOf(types_.at({contract.name, contract.file}));
    for (const Observation& seen : sightings) all.emplace_back(seen, std::identity());
    for (const model::Invariant& line : contract.invariants)
      examples.push_back(examplesOf(line, all));
    return examples;
  }
  const ObservedPoint point(points_.at(contract.point->identity()));
  std::vector<NamedColumns> finished;
  for (const std::size_t at : point.observed().list()) {
    all.emplace_back(point[at].seen(), [&](const Expr& plain) { return point.timed(plain); });
    if (point.finished().contains(at)) finished.push_back(all.back());
  }
  for (const model::Invariant& line : contract.invariants)
    examples.push_back(examplesOf(line, speaksOfExit(line) ? finished : all));
  return examples;
}

} // namespace tacit::infer
