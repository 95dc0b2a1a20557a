#include "export/rom.h"

#include "base/error.h"
#include "check/placement.h"
#include "export/rom_chains.h"
#include "export/rom_paths.h"
#include "model/syntax.h"

#include <algorithm>

namespace tacit::exporting {
namespace {

constexpr std::size_t kMostRomPaths = 1024;
constexpr std::size_t kMostEntriesOfALine = 256;
/// A site's number has 20 bits.
constexpr std::size_t kMostRomEntries = (1U << 20U) - 1;

/// A flag and a branch of another path may share a bit of the key, but never a predicate.
std::uint32_t asFlag(std::uint32_t bit) { return bit | (1U << 31U); }

/// What the software check does with one obligation, on every path.
struct Plan {
  /// With the indexes of the paths on which each is a violation.
  std::map<Chain, std::set<std::size_t>> chains;
  bool isEverChecked = false;
  std::string misfit;
};

/// A route with premises has lines that hold only while a callee leaves some pointer alone.
void refusePremises(const check::Route& trusting, const check::Route& wary, std::span<Plan> plans) {
  for (const auto& lack : wary.lacking)
    if (std::ranges::count(trusting.lacking, lack) == 0 &&
        std::ranges::count(trusting.checks, lack.first, &check::Route::Check::obligation) != 0)
      plans[lack.first].misfit = "it follows a pointer that is read again after a call";
}

std::vector<Plan> plansFor(const model::Point& point,
                           std::span<const check::Obligation> obligations,
                           std::span<const PathKey> keys, RomShape shape) {
  std::vector<Plan> plans(obligations.size());
  for (std::size_t path = 0; path < keys.size(); ++path) {
    auto route = check::compileRoute(point, obligations, {.words = keys[path]});
    if (!route->premises.empty()) {
      auto wary =
          check::compileRoute(point, obligations, {.words = keys[path], .trustsRereads = false});
      refusePremises(*route, *wary, plans);
      route = std::move(wary);
    }
    const std::vector<model::ColumnId> columns = model::followKey(point, keys[path])->columns;
    for (const check::Route::Check& each : route->checks) {
      Plan& plan = plans[each.obligation];
      plan.isEverChecked = true;
      try {
        if (!plan.misfit.empty()) continue;
        for (const Chain& chain : violationsOf(route->program, each, point, columns, shape))
          plan.chains[chain].insert(path);
      } catch (const Misfit& reason) {
        plan.misfit = reason.what();
      }
    }
  }
  return plans;
}

RomEntry::Operation operationOf(model::Op op) {
  using Operation = RomEntry::Operation;
  switch (op) {
  case model::Op::Lt: return Operation::Lt;
  case model::Op::Le: return Operation::Le;
  case model::Op::Gt: return Operation::Gt;
  case model::Op::Ge: return Operation::Ge;
  case model::Op::Eq: return Operation::Eq;
  default: return Operation::Ne;
  }
}

/// The registers and entries of one point. Values take registers from the first up, and wrapped
/// sums from the last down.
class Layout {
public:
  Layout(const model::Point& point, RomShape shape) : point_(&point), shape_(shape) {}

  /// Throws `Misfit`, and is then of no more use.
  void add(const Plan& plan, std::span<const PathKey> keys, std::uint32_t invariant) {
    const std::size_t before = entries.size();
    for (const auto& [chain, paths] : plan.chains) {
      for (const KeyPattern& pattern : patternsFor(keys, paths))
        addChain(chain, pattern, invariant);
      if (entries.size() > before + kMostEntriesOfALine) throw Misfit("it has too many cases");
    }
  }

  std::map<model::ColumnId, unsigned> registers;
  /// By key bit, or by `asFlag` of one.
  std::map<std::uint32_t, unsigned> predicates;
  std::vector<RomEntry> entries;

private:
  void addChain(const Chain& chain, KeyPattern pattern, std::uint32_t invariant) {
    const std::size_t first = entries.size();
    for (const auto& [op, sum] : chain) {
      RomEntry test = entryFor(sum, 0, pattern);
      test.operation = operationOf(op);
      entries.push_back(std::move(test));
    }
    // On these paths, the line is broken whatever the values.
    if (chain.empty()) entries.emplace_back();
    entries.back().isLast = true;
    if (registers.size() + scratch_ > shape_.inputs)
      throw Misfit("its function or loop has no input register left");
    for (const auto& [bit, isSet] : pattern) {
      const unsigned number = predicates.try_emplace(bit, predicates.size()).first->second;
      if (number >= kRomPredicates) throw Misfit("its function or loop has no predicate left");
      for (RomEntry& entry : std::span(entries).subspan(first)) {
        entry.mask |= std::uint64_t{1} << number;
        entry.word |= static_cast<std::uint64_t>(isSet) << number;
      }
    }
    for (RomEntry& entry : std::span(entries).subspan(first)) entry.invariant = invariant;
  }

  /// Adds the wraps that it needs, which leave `taken` scratch registers alone, and makes `pattern`
  /// ask for its values to be present.
  RomEntry entryFor(const RomSum& sum, unsigned taken, KeyPattern& pattern) {
    RomEntry entry{.constant = sum.constant};
    for (const auto& [column, coefficient] : sum.columns) {
      entry.coefficients[registers.try_emplace(column, registers.size()).first->second] =
          coefficient;
      if (const std::uint32_t flag = point_->columns[column].absentBit; flag != model::kNone)
        pattern[asFlag(flag)] = false;
    }
    for (const WrappedSum& each : sum.wrapped) {
      RomEntry wrap = entryFor(each.sum, taken, pattern);
      scratch_ = std::max(scratch_, ++taken);
      wrap.operation =
          each.isSigned ? RomEntry::Operation::WrapSigned : RomEntry::Operation::WrapUnsigned;
      wrap.target = shape_.inputs - taken;
      wrap.bits = each.bits;
      entry.coefficients[wrap.target] = each.coefficient;
      entries.push_back(std::move(wrap));
    }
    return entry;
  }

  const model::Point* point_;
  RomShape shape_;
  unsigned scratch_ = 0;
};

std::string meaningOf(const model::Column& column) {
  using Time = model::Column::Time;
  if (column.time == Time::Path && !column.explanation.empty()) return column.explanation;
  return model::print(column.meaning) + (column.time == Time::Entry  ? " at the start"
                                         : column.time == Time::Exit ? " at the end"
                                                                     : "");
}

void addSites(Rom& rom, RomPoint& placed, const model::PointPtr& point, const Layout& layout) {
  const auto add = [&](RomSite::Kind kind, std::size_t number, std::uint32_t line,
                       const std::string& meaning) {
    rom.sites.push_back(
        {kind, static_cast<std::uint32_t>(number), point, line == 0 ? point->line : line, meaning});
    return static_cast<std::uint32_t>(rom.sites.size() - 1);
  };
  for (const auto& [id, number] : layout.registers) {
    const model::Column& column = point->columns[id];
    const bool isSigned = column.type.isIntegral() && column.type.isSigned;
    placed.inputs[id] = add(isSigned ? RomSite::Kind::SignedInput : RomSite::Kind::UnsignedInput,
                            number, 0, meaningOf(column));
    if (const std::pair flag(model::kNone, column.absentBit);
        column.absentBit != model::kNone && !placed.predicates.contains(flag))
      placed.predicates[flag] =
          add(RomSite::Kind::Predicate, layout.predicates.at(asFlag(flag.second)), 0,
              meaningOf(column) + " is absent");
  }
  for (model::BlockId id = 0; id < point->blocks.size(); ++id)
    for (const std::uint32_t bit : keyBitsOf(point->blocks[id]))
      if (layout.predicates.contains(bit))
        placed.predicates[{id, bit}] =
            add(RomSite::Kind::Predicate, layout.predicates.at(bit), point->blocks[id].line,
                "a branch, as bit " + std::to_string(bit) + " of the path");
  placed.end = add(RomSite::Kind::End, rom.entries.size(), 0,
                   point->kind == model::Point::Kind::Loop ? "an iteration ends" : "a call ends");
}

void addPoint(Rom& rom, std::uint64_t fingerprint, const check::PointChecks& checks) {
  const model::PointPtr& point = checks.point();
  const std::span<const check::Obligation> obligations = checks.obligations();
  const std::optional<std::vector<PathKey>> keys = allKeysOf(*point, kMostRomPaths);
  const std::vector<Plan> plans =
      keys ? plansFor(*point, obligations, *keys, rom.shape)
           : std::vector(obligations.size(),
                         Plan{.misfit = "its function or loop has more than " +
                                        std::to_string(kMostRomPaths) + " paths"});
  Layout layout(*point, rom.shape);
  RomPoint placed;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    try {
      if (!plans[i].misfit.empty()) throw Misfit(plans[i].misfit);
      if (!obligations[i].doubt.empty()) throw Misfit(obligations[i].doubt);
      if (!plans[i].isEverChecked) throw Misfit("a value of it is not recorded");
      if (plans[i].chains.empty()) throw Misfit("no recorded value can break it");
      Layout larger = layout;
      larger.add(plans[i], *keys, rom.invariants.size());
      layout = std::move(larger);
      placed.invariants.push_back(rom.invariants.size());
      rom.invariants.push_back({.obligation = obligations[i], .point = point});
    } catch (const Misfit& reason) {
      rom.misfits.push_back({obligations[i], point, reason.what()});
    }
  }
  if (placed.invariants.empty()) return;
  addSites(rom, placed, point, layout);
  for (RomEntry& entry : layout.entries) {
    entry.endSite = placed.end;
    rom.entries.push_back(std::move(entry));
  }
  rom.points.emplace(fingerprint, std::move(placed));
}

} // namespace

Rom romOf(const spec::Spec& spec, const summary::Summaries& summaries, RomShape shape) {
  if (shape.inputs < 1 || shape.inputs > 256) throw Error("--inputs must be from 1 to 256");
  if (shape.width < 8 || shape.width > 64 || shape.width % 8 != 0)
    throw Error("--width must be a multiple of 8 from 8 to 64");

  auto module = std::make_shared<model::Module>();
  std::multimap<std::tuple<std::string, std::uint32_t, std::string>, std::uint64_t> inSourceOrder;
  for (const auto& [fingerprint, summary] : summaries) {
    const model::Point& point = *summary.point;
    module->points.push_back(summary.point);
    inSourceOrder.emplace(std::tuple(point.file, point.line, point.identity()), fingerprint);
  }
  check::Placement placement(spec);
  placement.addModule(module);

  Rom rom{.shape = shape};
  std::set<const spec::Line*> placed;
  for (const auto& [place, fingerprint] : inSourceOrder) {
    const check::PointChecks& checks = placement.checksOf(summaries.at(fingerprint).point);
    for (const check::Obligation& each : checks.obligations()) placed.insert(each.line);
    if (!checks.obligations().empty()) addPoint(rom, fingerprint, checks);
  }
  if (rom.entries.size() > kMostRomEntries)
    throw Error("the Invariant ROM would have over a million entries; export a smaller spec");
  for (const spec::Entry& entry : spec.entries) {
    for (const spec::Line& line : entry.lines) {
      if (line.origin == spec::Line::Origin::Rejected || placed.contains(&line)) continue;
      RomLine homeless{.misfit = placement.whyNowhere({&entry, &line}).why};
      homeless.obligation.entry = &entry;
      homeless.obligation.line = &line;
      rom.misfits.push_back(std::move(homeless));
    }
  }
  return rom;
}

} // namespace tacit::exporting
