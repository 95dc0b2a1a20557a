#include "check/testable.h"

#include "check/machine.h"
#include "check/placement.h"

#include <algorithm>

namespace tacit::check {
namespace {

using Lines = std::set<const spec::Line*>;
using Sample = std::vector<model::Word>;

/// A sample has no strings or arrays, and so cannot speak for a line that may need one.
bool needsSequences(const Program& program, NodeId id) {
  const Node& node = program[id];
  switch (node.kind) {
  case Node::Kind::Element:
  case Node::Kind::TextOrder:
  case Node::Kind::Forall:
  case Node::Kind::Exists: return true;
  case Node::Kind::Negate:
  case Node::Kind::Wrap:
  case Node::Kind::Convert:
  case Node::Kind::Not: return needsSequences(program, node.a);
  case Node::Kind::Binary:
  case Node::Kind::Conditional:
  case Node::Kind::Compare:
  case Node::Kind::And:
  case Node::Kind::Or:
    return needsSequences(program, node.a) || needsSequences(program, node.b) ||
           (node.kind == Node::Kind::Conditional && needsSequences(program, node.c));
  default: return false;
  }
}

/// The route that the sample's own row would take.
const Route* routeOf(PointChecks& checks, const Route* route, const Sample& sample) {
  Machine machine(route->program, *checks.point(), route->key.words, sample);
  for (const Route::Premise& premise : route->premises)
    if (machine.truthOf(premise.holds) != Truth::True)
      return routeOf(checks, &checks.routeWithout(*route, premise), sample);
  return route;
}

void addTested(PointChecks& checks, const summary::Group& group, Lines& tested) {
  const Route* first = checks.routeFor(group.key, group.unfinished);
  for (const Sample& sample : group.facts.samples) {
    if (first == nullptr || sample.size() < first->columns) continue;
    const Route& route = *routeOf(checks, first, sample);
    Machine machine(route.program, *checks.point(), group.key, sample);
    for (const Route::Check& each : route.checks) {
      const spec::Line* line = checks.obligations()[each.obligation].line;
      if (tested.contains(line)) continue;
      if (needsSequences(route.program, each.guard) || needsSequences(route.program, each.holds) ||
          (machine.truthOf(each.guard) == Truth::True &&
           machine.truthOf(each.holds) != Truth::Unknown))
        tested.insert(line);
    }
  }
}

} // namespace

std::size_t dropUntestable(spec::Spec& learned, const summary::Summaries& summaries) {
  const auto module = std::make_shared<model::Module>();
  for (const auto& [fingerprint, summary] : summaries) {
    // `tacit check` does not read such traces, but other commands use their lines.
    if (summary.point->imported) return 0;
    module->points.push_back(summary.point);
  }
  Placement placement(learned);
  placement.addModule(module);
  Lines tested;
  for (const auto& [fingerprint, summary] : summaries) {
    PointChecks& checks = placement.checksOf(summary.point);
    const auto isTested = [&](const Obligation& each) { return tested.contains(each.line); };
    // With its paths cut short, a point's samples do not show what whole rows would.
    if (summary.keptBits != model::kWholeKey)
      for (const Obligation& each : checks.obligations()) tested.insert(each.line);
    for (const summary::Group& group : summary.groups)
      if (!std::ranges::all_of(checks.obligations(), isTested)) addTested(checks, group, tested);
  }

  std::size_t dropped = 0;
  for (spec::Entry& entry : learned.entries) {
    std::vector<spec::Line> kept;
    for (const spec::Line& line : entry.lines)
      if (tested.contains(&line)) kept.push_back(line);
    dropped += entry.lines.size() - kept.size();
    entry.lines = std::move(kept);
    if (std::ranges::none_of(entry.lines, &spec::Line::isDetail)) entry.outline = {};
  }
  return dropped;
}

} // namespace tacit::check
