#include "check/route.h"

#include "model/conduct.h"

#include <algorithm>

namespace tacit::check {
namespace {

using Extent = RouteKey::Extent;

/// The guard of a learned line about conduct is plainly false on every path of the old code that
/// lacks the conduct. So a path that merely stops short of one of its `$values` is not excused.
model::Expr withoutUnreached(const model::Expr& guard, Compiler& compiler,
                             const model::Point& point, const logic::Trace& trace) {
  if (guard.is(model::Op::And) || guard.is(model::Op::Or))
    return mapOperands(guard, [&](const model::Expr& part) {
      return withoutUnreached(part, compiler, point, trace);
    });
  const std::function<bool(const model::Expr&)> isUnreached = [&](const model::Expr& part) {
    if (!part.is(model::Op::Internal)) return std::ranges::any_of(part.operands(), isUnreached);
    // A value that turns out to be one of the entry state goes by that name on this path.
    const auto holdsIt = [&](model::ColumnId id) { return point.columns[id].meaning == part; };
    return std::ranges::none_of(trace.path.columns, holdsIt) &&
           compiler.quietly(part, Moment::Exit) == kAbsent;
  };
  return isUnreached(guard) ? model::integer(1) : guard;
}

bool isLearnedConduct(const spec::Line& line) {
  const model::Expr& claim = line.holds.is(model::Op::Not) ? line.holds[0] : line.holds;
  return line.origin == spec::Line::Origin::Learned &&
         (claim.isCall("repeats") || model::actOf(claim));
}

/// Most guards fail early on most paths, and compiling the rest of them is what takes the time.
bool isRuledOut(const model::Expr& guard, Compiler& compiler, Moment moment) {
  if (guard.is(model::Op::And))
    return isRuledOut(guard[0], compiler, moment) || isRuledOut(guard[1], compiler, moment);
  ProgramBuilder& builder = compiler.builder();
  return builder.constantOf(compiler.decided(builder.truth(compiler.quietly(guard, moment)))) == 0;
}

void addCheck(Route& route, Compiler& compiler, const model::Point& point,
              const logic::Trace& trace, const Obligation& obligation, std::uint32_t index) {
  const model::Invariant& invariant = obligation.invariant;
  const bool isOfType = obligation.entry->subject.kind == model::Contract::Kind::Type;
  ProgramBuilder& builder = compiler.builder();
  const std::size_t before = compiler.missing().size();
  NodeId guard = builder.constant(1);
  if (invariant.when) {
    const Moment moment = isOfType ? obligation.moment() : Moment::Entry;
    model::Expr when = *invariant.when;
    if (isRuledOut(when, compiler, moment)) return;
    if (isLearnedConduct(*obligation.line) &&
        builder.constantOf(compiler.quietly(invariant.holds, obligation.moment())) == 0)
      when = withoutUnreached(when, compiler, point, trace);
    guard = compiler.decided(builder.truth(compiler.compile(when, moment)));
  }
  if (builder.constantOf(guard) == 0) return;
  const NodeId holds = builder.truth(compiler.compile(invariant.holds, obligation.moment()));
  if (compiler.missing().size() > before)
    route.lacking.emplace_back(index, compiler.missing().back());
  else if (guard == kAbsent || holds == kAbsent)
    route.lacking.emplace_back(index, guard == kAbsent ? invariant.when.value() : invariant.holds);
  if (guard != kAbsent && holds != kAbsent) route.checks.push_back({guard, holds, index});
}

std::unique_ptr<Route> compileAlong(const model::Point& point,
                                    std::span<const Obligation> obligations, const RouteKey& key,
                                    const logic::Trace& trace, std::span<const Reread> rereads) {
  auto route = std::make_unique<Route>();
  route->key = key;
  route->columns = trace.path.columns.size();
  Compiler compiler(point, trace, key.words, key.extent != Extent::Unfinished);
  const bool ends =
      key.extent == Extent::Ends || (key.extent == Extent::Whole && endsNormally(trace.end));
  for (std::uint32_t index = 0; index < obligations.size(); ++index)
    if (ends || obligations[index].onEntry)
      addCheck(*route, compiler, point, trace, obligations[index], index);
  std::ranges::sort(route->checks, {}, [](const Route::Check& check) {
    return std::pair(check.guard, check.obligation);
  });

  ProgramBuilder& builder = compiler.builder();
  route->premises = std::vector<Route::Premise>(rereads.size());
  for (std::size_t i = 0; i < rereads.size(); ++i) {
    const auto& [position, earlier] = rereads[i];
    const NodeId read = builder.column(position, point.columns[trace.path.columns[position]].type);
    route->premises[i].position = position;
    route->premises[i].holds =
        builder.binary(model::Op::Eq, read, compiler.compile(earlier, Moment::Exit));
  }
  route->program = std::move(builder).take();
  return route;
}

} // namespace

bool endsNormally(model::Block::End end) {
  return end == model::Block::End::Return || end == model::Block::End::Repeat;
}

std::optional<logic::Trace> traceOf(const model::Point& point, const RouteKey& key,
                                    std::vector<Reread>* rereads) {
  std::optional<model::Path> path =
      model::followKey(point, key.words, key.extent == Extent::Whole ? model::kWholeKey : 0);
  if (!path) return std::nullopt;
  if (key.extent != Extent::Whole) {
    path->steps.clear();
    path->columns.resize(point.fixedColumns);
    path->complete = false;
  }
  const auto stillHolds = [&](const logic::Trace&, std::uint32_t position,
                              const model::Expr& earlier) {
    if (!key.trustsRereads || std::ranges::count(key.changed, position) != 0) return false;
    if (rereads != nullptr) rereads->push_back({position, earlier});
    return true;
  };
  logic::Trace trace = logic::replay(point, key.words, std::move(*path), stillHolds);
  if (key.extent == Extent::Unfinished)
    for (const logic::Output& output : trace.outputs) trace.meanings[output.position] = {};
  return trace;
}

/// After a call, `p->next` is read again, and what is then reached through it has a name in the
/// entry state only if it has not changed. That costs a test on each row, so it must gain a line.
std::unique_ptr<Route> compileRoute(const model::Point& point,
                                    std::span<const Obligation> obligations, RouteKey key) {
  std::vector<Reread> rereads;
  const std::optional<logic::Trace> trace = traceOf(point, key, &rereads);
  if (!trace) return nullptr;
  std::unique_ptr<Route> trusting = compileAlong(point, obligations, key, *trace, rereads);
  if (rereads.empty()) return trusting;
  key.trustsRereads = false;
  std::unique_ptr<Route> wary =
      compileAlong(point, obligations, key, traceOf(point, key).value(), {});
  const bool gains = std::ranges::any_of(wary->lacking, [&](const auto& lack) {
    const bool stillLacks = std::ranges::count(trusting->lacking, lack) != 0;
    return !stillLacks &&
           std::ranges::count(trusting->checks, lack.first, &Route::Check::obligation) != 0;
  });
  return gains ? std::move(trusting) : std::move(wary);
}

} // namespace tacit::check
