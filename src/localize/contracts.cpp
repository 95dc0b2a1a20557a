#include "localize/contracts.h"

#include "base/text.h"
#include "check/run_checker.h"
#include "infer/infer.h"
#include "model/syntax.h"
#include "spec/learn.h"

#include <algorithm>
#include <bit>
#include <cctype>

namespace tacit::localize {
namespace {

/// Each broken invariant of a run counts this much of the one before it.
constexpr double kDecayForBreach = 0.5;
constexpr std::size_t kMostInvariantsOfFunction = 3;

bool isPointOf(const model::Point& point, const Program& program,
               const model::SiteFunction& function) {
  return point.name == function.name && point.file == program.fileOf(function).path &&
         !function.lines.empty() &&
         point.line >= std::min(function.line, function.lines.front().line) &&
         point.line <= function.lines.back().line;
}

std::string claimOf(const model::Invariant& invariant) {
  return spec::claimText(
      {.role = invariant.role, .when = invariant.when, .holds = invariant.holds});
}

bool namesWord(std::string_view text, std::string_view word) {
  const auto isPart = [&](std::size_t at) {
    return at < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (std::size_t at = text.find(word); !word.empty() && at != std::string_view::npos;
       at = text.find(word, at + 1))
    if (!isPart(at - 1) && !isPart(at + word.size())) return true;
  return false;
}

/// The rows of `kept` whose points are in the module, with the module's ids.
std::vector<wire::Word> rowsFor(const KeptRows& kept,
                                const std::map<std::uint64_t, std::uint32_t>& ids) {
  std::vector<wire::Word> rows;
  for (std::span<const wire::Word> rest = kept.words; !rest.empty();) {
    auto header = std::bit_cast<wire::RowHeader>(rest.front());
    if (header.words == 0 || header.words > rest.size() || header.point >= kept.points.size())
      break;
    if (const auto id = ids.find(kept.points[header.point]); id != ids.end()) {
      header.point = id->second;
      rows.push_back(std::bit_cast<wire::Word>(header));
      rows.insert(rows.end(), rest.begin() + 1,
                  rest.begin() + static_cast<std::ptrdiff_t>(header.words));
    }
    rest = rest.subspan(header.words);
  }
  return rows;
}

struct Broken {
  const model::Point* point = nullptr;
  const check::Obligation* obligation = nullptr;
  const check::Breach* first = nullptr;
};

std::vector<Broken> brokenIn(const check::RunChecker& run) {
  std::vector<Broken> broken;
  for (const auto& [point, visited] : run.visited())
    for (std::size_t i = 0; i < visited.outcomes.size(); ++i)
      if (visited.outcomes[i].first != nullptr)
        broken.push_back({point, &visited.checks->obligations()[i], visited.outcomes[i].first});
  std::ranges::sort(
      broken, {}, [](const Broken& each) { return std::pair(each.first->order, each.obligation); });
  return broken;
}

struct Tallied {
  BrokenInvariant invariant;
  model::Role role = model::Role::Ensures;
  std::string holds;
  std::uint32_t function = 0;
  double weight = 0;
};

/// A broken precondition is the callers' doing.
std::set<LineId> linesNamedBy(const Scene& scene, const Tallied& broken) {
  using Kind = model::Site::Kind;
  std::set<LineId> lines;
  for (SiteId id = 0; id < scene.program.size(); ++id) {
    const model::Site& site = scene.program.site(id);
    if (scene.evidence.values[id].reached.failed == 0) continue;
    const std::string_view name = std::string_view(site.name).substr(0, site.name.find('['));
    const bool isNamed =
        broken.role == model::Role::Requires
            ? site.kind == Kind::Argument && site.name == broken.invariant.function
            : site.function == broken.function &&
                  ((site.kind == Kind::Store && namesWord(broken.holds, name)) ||
                   (site.kind == Kind::Return && namesWord(broken.holds, "return")));
    if (isNamed) lines.insert(scene.spectrum.lineOf(id));
  }
  lines.erase(model::kNone);
  return lines;
}

void blameLines(const Scene& scene, std::vector<Tallied> tallied, Breaches& breaches) {
  std::ranges::sort(tallied, {}, [](const Tallied& each) {
    return std::tuple(-each.weight, std::string_view(each.invariant.claim), each.invariant.line);
  });
  for (Tallied& broken : tallied) {
    const auto blame = [&](LineId line, std::vector<double>& weights) {
      weights[line] += broken.weight;
      if (breaches.blamedFor[line] == model::kNone)
        breaches.blamedFor[line] = breaches.invariants.size();
    };
    for (const LineId line : linesNamedBy(scene, broken)) blame(line, breaches.named);
    if (broken.role != model::Role::Requires)
      for (const LineId line : scene.spectrum.linesOfFunction(broken.function))
        blame(line, breaches.inFunction);
    breaches.invariants.push_back(std::move(broken.invariant));
  }
}

std::string valuesOf(const check::Evidence& evidence) {
  std::vector<std::string> values;
  values.reserve(evidence.values.size());
  for (const check::NamedValue& each : evidence.values)
    values.push_back(each.name + " = " + each.text);
  return joined(values, ", ");
}

/// How many of `steps` the path takes, in order. A case is known by its line alone.
std::size_t stepsTaken(const model::Point& point, const model::Path& path,
                       std::span<const model::Site* const> steps) {
  std::vector<std::size_t> longest(steps.size() + 1);
  for (const model::Path::Step& taken : path.steps) {
    const model::Block& block = point.blocks[taken.block];
    const bool isBranch = block.end == model::Block::End::Branch;
    if (taken.taken == model::kNone || (!isBranch && block.end != model::Block::End::Switch))
      continue;
    for (std::size_t i = steps.size(); i-- > 0;)
      if (steps[i]->line == block.line &&
          (isBranch ? steps[i]->index == taken.taken
                    : std::ranges::count(steps[i]->lines,
                                         point.blocks[block.successors[taken.taken]].line) != 0))
        longest[i + 1] = std::max(longest[i + 1], longest[i] + 1);
    for (std::size_t i = 1; i < longest.size(); ++i)
      longest[i] = std::max(longest[i], longest[i - 1]);
  }
  return longest.back();
}

/// With only the groups that take the most of the steps. Nothing if none takes any.
std::optional<summary::PointSummary> narrowedTo(const summary::PointSummary& whole,
                                                std::span<const model::Site* const> steps) {
  summary::PointSummary narrowed{.point = whole.point, .keptBits = whole.keptBits};
  std::size_t most = 1;
  for (const summary::Group& group : whole.groups) {
    const auto path =
        group.unfinished ? std::nullopt : model::followKey(*whole.point, group.key, whole.keptBits);
    const std::size_t taken = path ? stepsTaken(*whole.point, *path, steps) : 0;
    if (taken > most) narrowed.groups.clear();
    most = std::max(most, taken);
    if (taken == most) narrowed.groups.push_back(group);
  }
  if (narrowed.groups.empty()) return std::nullopt;
  return narrowed;
}

} // namespace

Breaches findBreaches(const Scene& scene, const summary::Summaries& summaries,
                      const std::set<std::uint32_t>& functions) {
  const std::vector<Story>& stories = scene.evidence.stories;
  const std::size_t lines = scene.spectrum.lines().size();
  Breaches breaches{.inFunction = std::vector<double>(lines),
                    .named = std::vector<double>(lines),
                    .blamedFor = std::vector(lines, model::kNone),
                    .brokenBy = std::vector<std::optional<std::uint32_t>>(stories.size())};
  const auto withRows =
      std::ranges::count_if(stories, [](const Story& each) { return !each.rows.words.empty(); });
  if (withRows == 0) return breaches;

  auto module = std::make_shared<model::Module>();
  std::map<std::uint64_t, std::uint32_t> ids;
  std::map<const model::Point*, std::uint32_t> functionOf;
  for (const auto& [fingerprint, summary] : summaries) {
    const auto function = std::ranges::find_if(functions, [&](std::uint32_t each) {
      return isPointOf(*summary.point, scene.program, scene.program.table().functions[each]);
    });
    if (function == functions.end()) continue;
    ids[fingerprint] = module->points.size();
    module->points.push_back(summary.point);
    functionOf[summary.point.get()] = *function;
  }
  const auto wanted = [&](const model::Contract& contract) {
    return functionOf.contains(contract.point.get());
  };
  const spec::Spec spec =
      spec::specOf(infer::inferContracts(summaries, {.wanted = wanted}), "/").spec;
  check::Placement placement(spec);

  std::map<const check::Obligation*, Tallied> tallies;
  for (std::size_t story = 0; story < stories.size(); ++story) {
    if (stories[story].rows.words.empty()) continue;
    check::RunChecker run(placement);
    run.addModule("", 0, module);
    run.addRows(0, rowsFor(stories[story].rows, ids));
    const std::vector<Broken> broken = brokenIn(run);
    breaches.brokenBy[story] = broken.size();
    double weight = (1 - kDecayForBreach) / static_cast<double>(withRows);
    for (const auto& [point, obligation, first] : broken) {
      Tallied& tally = tallies[obligation];
      const std::uint32_t function = functionOf.at(point);
      if (tally.invariant.runs == 0)
        tally = {.invariant = {scene.locate(scene.program.table().functions[function], point->line),
                               claimOf(obligation->invariant), valuesOf(first->evidence), 0},
                 .role = obligation->invariant.role,
                 .holds = model::print(obligation->invariant.holds),
                 .function = function};
      ++tally.invariant.runs;
      tally.weight += weight;
      weight *= kDecayForBreach;
    }
  }
  std::vector<Tallied> tallied;
  tallied.reserve(tallies.size());
  for (auto& [obligation, tally] : tallies) tallied.push_back(std::move(tally));
  blameLines(scene, std::move(tallied), breaches);
  return breaches;
}

std::vector<PathInvariant> invariantsAlong(const Scene& scene, const summary::Summaries& summaries,
                                           std::span<const SiteId> steps) {
  summary::Summaries along;
  for (const auto& [fingerprint, summary] : summaries) {
    std::vector<const model::Site*> own;
    for (const SiteId step : steps)
      if (isPointOf(*summary.point, scene.program, scene.program.functionOf(step)))
        own.push_back(&scene.program.site(step));
    if (own.empty()) continue;
    if (auto narrowed = narrowedTo(summary, own)) along.emplace(fingerprint, std::move(*narrowed));
  }
  const auto wanted = [](const model::Contract& contract) { return contract.point != nullptr; };
  std::vector<PathInvariant> found;
  for (model::Contract& contract : infer::inferContracts(along, {.wanted = wanted})) {
    // That a call must take this path is no news, and what it then does is.
    std::erase_if(contract.invariants, [](const model::Invariant& each) {
      return each.role == model::Role::Requires || each.suppression != model::Suppression::None;
    });
    std::ranges::sort(contract.invariants, {}, [](const model::Invariant& each) {
      return std::pair(-each.rank, claimOf(each));
    });
    contract.invariants.resize(std::min(contract.invariants.size(), kMostInvariantsOfFunction));
    for (const model::Invariant& invariant : contract.invariants)
      found.push_back({contract.name, claimOf(invariant)});
  }
  return found;
}

} // namespace tacit::localize
