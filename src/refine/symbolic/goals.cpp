#include "refine/symbolic/goals.h"

namespace tacit::symbolic {
namespace {

using Moment = Observation::Moment;
using model::Role;

constexpr std::size_t kMostHints = 8;

bool isViewOf(const model::Contract& type, const model::TypeView& view) {
  return view.type == type.name && view.file == type.file;
}

bool appliesAt(Role role, Moment moment) {
  switch (role) {
  case Role::Requires: return moment == Moment::Entry;
  case Role::Ensures: return moment == Moment::Exit;
  case Role::Step: return moment == Moment::Repeat;
  default: return moment == Moment::Head || moment == Moment::Hypothesis;
  }
}

/// For each number of hypotheses, what that many allow to be assumed.
std::vector<Term> assumptionsOf(World& world, const Trace& trace,
                                std::span<const refine::Candidate> lemmas, Instances& instances) {
  std::vector<Term> sofar{truth(true)};
  for (const Observation& hypothesis : trace.hypotheses)
    sofar.push_back(both(sofar.back(), either(negation(hypothesis.path),
                                              keeps(world, hypothesis, lemmas, instances))));
  return sofar;
}

/// Builds twice if there are quantifiers, so that each is tried at the others' witnesses.
Term withHints(Instances& instances, llvm::function_ref<Term()> build) {
  const Term first = build();
  if (instances.witnesses.empty() || instances.witnesses.size() > kMostHints) return first;
  for (const auto& [key, witness] : instances.witnesses) {
    const Term wide = resize(witness, witness->bits + 1, true);
    instances.hints.insert(instances.hints.end(), {witness, plus(wide, -1), plus(wide, 1)});
  }
  return build();
}

} // namespace

bool isAbout(const model::Contract& contract, const model::Point& point) {
  if (contract.kind == model::Contract::Kind::Type)
    return llvm::any_of(point.views, [&](const auto& view) { return isViewOf(contract, view); });
  return std::tie(contract.ordinal, contract.name, contract.signature, contract.file) ==
         std::tie(point.ordinal, point.name, point.signature, point.file);
}

std::vector<model::Invariant> linesAt(const refine::Candidate& candidate,
                                      const Observation& observation) {
  const model::Point& point = *observation.frame->routine->pointOf(observation.loop);
  const model::Invariant& line = *candidate.invariant;
  if (candidate.contract->kind != model::Contract::Kind::Type) {
    if (appliesAt(line.role, observation.moment) && isAbout(*candidate.contract, point))
      return {line};
    return {};
  }
  std::vector<model::Invariant> lines;
  for (const model::TypeView& view : point.views) {
    if (!isViewOf(*candidate.contract, view) ||
        !(observation.moment == Moment::Entry ? view.onEntry : view.onExit))
      continue;
    const Expr self = model::unary(model::Op::Deref, model::name("this"));
    model::Invariant& own = lines.emplace_back(line);
    own.holds = model::replace(own.holds, self, view.object);
    if (own.when) own.when = model::replace(*own.when, self, view.object);
  }
  return lines;
}

Term keeps(World& world, const Observation& observation, std::span<const refine::Candidate> lines,
           Instances& instances) {
  Term all = truth(true);
  for (const refine::Candidate& candidate : lines)
    for (const model::Invariant& line : linesAt(candidate, observation)) try {
        all = both(all, ClaimReader(world, observation, instances).mayKeep(line));
      } catch (const Unreadable&) { // NOLINT(bugprone-empty-catch): assuming less is safe.
      }
  return all;
}

Term goalOf(World& world, const Trace& trace, const refine::Candidate& candidate,
            Instances& instances, std::span<const refine::Candidate> lemmas) {
  const auto build = [&] {
    const std::vector<Term> assumed = assumptionsOf(world, trace, lemmas, instances);
    Term goal = truth(false);
    for (const Observation& observation : trace.observations)
      for (const model::Invariant& line : linesAt(candidate, observation))
        goal = either(goal, both(both(assumed[observation.hypotheses], observation.path),
                                 ClaimReader(world, observation, instances).mayBreak(line)));
    return goal;
  };
  return trace.hypotheses.empty() ? build() : withHints(instances, build);
}

Term gapsOf(World& world, const Trace& trace, std::span<const refine::Candidate> lemmas) {
  Instances instances{.reach = 0};
  const std::vector<Term> assumed = assumptionsOf(world, trace, lemmas, instances);
  Term gaps = truth(false);
  for (const Event& event : trace.events)
    if (event.isGap()) gaps = either(gaps, both(assumed[event.hypotheses], event.path));
  return gaps;
}

} // namespace tacit::symbolic
