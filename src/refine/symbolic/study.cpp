#include "refine/symbolic/study.h"

#include "base/error.h"
#include "model/syntax.h"
#include "refine/symbolic/induction.h"

namespace tacit::symbolic {
namespace {

using refine::Candidate;
using ContractKind = model::Contract::Kind;

constexpr unsigned kVariantsOfACounterexample = 2;
constexpr std::size_t kMostBreakers = 24;
/// For each second of the time limit. Four times the iterations take some twenty times the steps.
constexpr double kStepsWorthDeepening = 250'000;
/// An induction costs the same at any bound, so deeper studies do not repeat it.
constexpr unsigned kDeepestInduction = 8;

std::string keyOf(const Candidate& line) {
  return line.contract->file + model::invariantId(*line.contract, *line.invariant);
}

/// The part of a guard that speaks of the entry alone.
Expr entryPartOf(const Expr& guard) {
  if (guard.is(model::Op::And))
    return guard.withOperands({entryPartOf(guard[0]), entryPartOf(guard[1])});
  return guard.contains(model::Op::Internal) || guard.contains(model::returned())
             ? model::integer(1)
             : guard;
}

} // namespace

Study::Study(Subject& subject, Depth depth)
    : subject_(subject), depth_(depth),
      world_(subject.program, {.allowsAliases = depth.allowsAliases,
                               .hasSymbolicGlobals = !isHarness(subject.entry)}),
      solver_(world_, subject.budget), call_(world_, subject.entry),
      setting_{.world = world_,
               .solver = solver_,
               .call = call_,
               .budget = subject.budget,
               .assumesNoOverflow = subject.target.assumesNoOverflow,
               .assumed = std::bind_front(&Study::assumed, this),
               .entered =
                   [this](const Routine& routine) {
                     subject_.reached.insert(&routine);
                     if (subject_.program.isModel(routine.original()))
                       world_.assumptions.insert(
                           "the C library is as the standard says, in the C locale");
                   }},
      maker_(setting_, subject.history), search_(setting_, subject.history, maker_) {}

Term Study::assumed(const Observation& entry, Valuation* guide) {
  Instances instances{.reach = std::max(8U, depth_.loopBound + 2), .guide = guide};
  Term all = truth(true);
  for (const Expr& assumption : subject_.assumptions) try {
      all = both(all, ClaimReader(world_, entry, instances).mayHold(assumption));
    } catch (const Unreadable& unreadable) {
      throw Error("cannot assume '" + model::print(assumption) + "' on entry to " +
                  subject_.entry.name() + ": " + unreadable.why);
    }
  return all;
}

bool Study::canAssume(const Expr& claim) try {
  Setting trial = setting_;
  trial.assumed = [&](const Observation& entry, Valuation*) {
    Instances instances;
    ClaimReader(world_, entry, instances).mayHold(claim);
    return truth(false);
  };
  Executor::follow(trial, std::make_shared<Valuation>(world_));
  return true;
} catch (const Unreadable&) {
  return false;
}

std::vector<refine::Input> Study::explore(bool searchesPaths) {
  if (searchesPaths) search_.search();
  stepsOfSearch_ = solver_.steps();
  Footprints none;
  trace_ = Executor::explore(setting_, depth_.loopBound, none);
  // Otherwise every line would be proved.
  if (trace_.observations.empty() && !trace_.isCut && trace_.events.empty() &&
      (depth_.allowsAliases || !nextDepth()))
    throw Error("no input meets all the assumptions; drop or weaken one");
  search_.addBlocksOf(trace_);
  return search_.takeInputs();
}

std::optional<Depth> Study::nextDepth() const {
  if (trace_.isCut) return std::nullopt;
  if (!depth_.allowsAliases && depth_.isFirst && world_.leavesOutAliases() &&
      !subject_.target.assumesNoAliases)
    return Depth{.loopBound = depth_.loopBound, .allowsAliases = true};
  const auto isBound = [](const Event& event) { return event.kind == Event::Kind::Bound; };
  if (depth_.loopBound >= subject_.target.loopBound || llvm::none_of(trace_.events, isBound))
    return std::nullopt;
  if (static_cast<double>(solver_.steps() - stepsOfSearch_) >
      kStepsWorthDeepening * subject_.budget.seconds())
    return std::nullopt;
  // Aliases are costly, and only a proof needs them at every depth.
  const bool mayProve = depth_.allowsAliases && !world_.leavesOutAliases();
  return Depth{.loopBound = std::min(subject_.target.loopBound, (4 * depth_.loopBound) + 1),
               .allowsAliases = mayProve};
}

std::shared_ptr<Valuation> Study::counterexample(Term goal, Term preference, bool& isImpossible) {
  const Solution solution = solver_.solve(goal, Solver::Effort::Full);
  isImpossible = solution.isImpossible();
  if (solution.outcome == Solution::Outcome::GaveUp) {
    Valuation usual(world_);
    return maker_.guess(goal, usual);
  }
  if (!solution.inputs || solution.inputs->holds(preference)) return solution.inputs;
  const Solution preferred = solver_.solve(both(goal, preference), Solver::Effort::Glance);
  return preferred.inputs ? preferred.inputs : solution.inputs;
}

Study::Finding Study::examine(const Candidate& line, std::vector<refine::Input>& inputs) try {
  const std::string unconfirmed =
      "the solver's counterexample did not break it in the real program";
  Instances instances{.reach = std::max(8U, depth_.loopBound + 2)};
  const Term goal = goalOf(world_, trace_, line, instances);
  // Those inputs are replayed in this round. If the line survives them, it is examined again.
  if (llvm::any_of(breakers_,
                   [&](const auto& each) { return each->holds(both(goal, instances.isExact)); }))
    return {};
  bool isImpossible = false;
  std::shared_ptr<Valuation> found;
  if (!subject_.hardLines.contains(keyOf(line)))
    found = counterexample(goal, instances.isExact, isImpossible);
  if (isImpossible) return withinGaps(line);
  if (!found) {
    subject_.hardLines.insert(keyOf(line));
    return {.isOpen = true, .reason = "the solver gave up on it"};
  }

  const Term wanted = found->holds(instances.isExact) ? both(goal, instances.isExact) : goal;
  const Sample sample = maker_.settle(wanted, *found, trace_.returns);
  if (const Event* fault = sample.fault())
    return {.reason = "the input that breaks it then " + fault->what + " (" + fault->place + ')'};
  maker_.add(inputs, sample);
  if (inputs.empty())
    return {.reason = sample.run.isUnplayable ? "the input that breaks it cannot be replayed"
                                              : unconfirmed};
  maker_.addVariants(inputs, sample, goal, kVariantsOfACounterexample);
  if (sample.returns() && breakers_.size() < kMostBreakers) breakers_.push_back(sample.inputs);
  return {.reason = unconfirmed};
} catch (const Unreadable& unreadable) {
  return {.reason = unreadable.why};
}

/// In words. Empty if every path on which `condition` holds was followed exactly.
std::string Study::gapUnder(Term condition, bool& isOnlyLoops) {
  const auto [known, isNew] = gaps_.try_emplace(condition);
  auto& [reason, onlyLoops] = known->second;
  for (const bool ofLoops : {false, true}) {
    if (!isNew || !reason.empty()) break;
    const auto isChosen = [&](const Event& event) {
      return event.isGap() && (event.cycle != nullptr) == ofLoops;
    };
    Term any = truth(false);
    for (const Event& event : llvm::make_filter_range(trace_.events, isChosen))
      any = either(any, event.path);
    const Solution solution = solver_.solve(both(any, condition), Solver::Effort::Full);
    if (solution.isImpossible()) continue;
    onlyLoops = ofLoops;
    reason = "the solver gave up on a path";
    for (const Event& event : llvm::make_filter_range(trace_.events, isChosen)) {
      if (!solution.inputs || !solution.inputs->holds(event.path)) continue;
      reason = "a path " + event.what + " (" + event.place + ')' +
               (ofLoops ? ", and no induction closes it" : "");
      break;
    }
  }
  isOnlyLoops = onlyLoops;
  return reason;
}

/// For a line that no explored path breaks.
Study::Finding Study::withinGaps(const Candidate& line) {
  Finding finding;
  if (!trace_.isCut) finding.reason = gapUnder(truth(true), finding.isOpen);
  if (const std::string obstacle = obstacleTo(line); !obstacle.empty())
    return {.reason = finding.reason.empty() ? obstacle : finding.reason};
  const model::Invariant& invariant = *line.invariant;
  if (!finding.reason.empty() && invariant.when && invariant.role == model::Role::Ensures &&
      routineOf(*line.contract) == &subject_.entry && !trace_.observations.empty()) {
    Instances instances;
    ClaimReader reader(world_, trace_.observations.front(), instances);
    finding.reason = gapUnder(reader.mayHold(entryPartOf(*invariant.when)), finding.isOpen);
  }
  finding.isProved = finding.reason.empty();
  return finding;
}

const Routine* Study::routineOf(const model::Contract& contract) const {
  const auto has = [&](const Routine* routine) {
    return llvm::any_of(routine->points(),
                        [&](const auto& each) { return isAbout(contract, each.second); });
  };
  if (has(&subject_.entry)) return &subject_.entry;
  const auto found = llvm::find_if(subject_.reached, has);
  return found == subject_.reached.end() ? nullptr : *found;
}

/// What rules out a proof, whatever the paths.
std::string Study::obstacleTo(const Candidate& line) const {
  if (trace_.isCut) return "there are too many paths to follow them all";
  if (line.contract->kind == ContractKind::Type)
    return "only some of the type's operations were explored";
  if (world_.leavesOutAliases() && !subject_.target.assumesNoAliases)
    return "the input has too many pointers of one type to try every way in which they may be "
           "equal";
  if (isHarness(subject_.entry) && subject_.program.hasConstructors())
    return "code that runs before the harness may change the globals";
  const Routine* routine = routineOf(*line.contract);
  if (routine == nullptr) return "the entry does not reach it";
  const std::string caller = subject_.program.otherCaller(*routine, subject_.entry);
  if (caller.empty()) return {};
  return "no call under " + subject_.entry.name() + " broke it, but " + routine->name() +
         " is also reached from " + caller;
}

std::vector<std::string> Study::assumptionsOf(const Candidate& line) const {
  std::vector<std::string> all;
  const std::string& entry = subject_.entry.name();
  if (routineOf(*line.contract) != &subject_.entry)
    all.push_back("it is called only under " + entry);
  for (const Expr& assumption : subject_.assumptions)
    all.push_back(model::print(assumption) + " on entry to " + entry);
  if (isHarness(subject_.entry))
    all.emplace_back("the globals have their first values on entry to " + entry);
  if (world_.hasPointees()) {
    all.emplace_back("each pointer in the input is null or leads to all the memory that the code "
                     "uses, and not into a global");
    all.emplace_back(subject_.target.assumesNoAliases
                         ? "no two pointers in the input lead into one object"
                         : "pointers in the input overlap only if they have one type, and for "
                           "records or pointers only if they are equal");
  }
  llvm::append_range(all, world_.assumptions);
  return all;
}

std::vector<refine::Answer> Study::check(std::span<const Candidate> lines,
                                         std::span<const Candidate> lemmas) {
  breakers_.clear();
  std::vector<refine::Answer> answers(lines.size());
  std::vector<Finding*> findings;
  bool isSettled = true;
  for (const auto& [line, answer] : llvm::zip(lines, answers)) {
    Finding& finding = findings_[keyOf(line)];
    findings.push_back(&finding);
    if (finding.isProved || !finding.reason.empty() || subject_.budget.isSpent()) continue;
    const Finding found = examine(line, answer.inputs);
    if (found.isProved || !subject_.budget.isSpent()) finding = found;
    isSettled &= answer.inputs.empty();
  }
  // An induction is worth its time only when the loops' lines have stopped changing.
  std::optional<Induction> induction;
  for (const auto& [line, finding, answer] : llvm::zip(lines, findings, answers)) {
    if (isSettled && std::exchange(finding->isOpen, false) &&
        depth_.loopBound <= kDeepestInduction && !subject_.budget.isSpent() &&
        obstacleTo(line).empty()) {
      if (!induction) induction.emplace(setting_, trace_, depth_.loopBound, lemmas);
      finding->isProved = induction->proves(line) && obstacleTo(line).empty();
    }
    answer.isProved = finding->isProved;
    if (answer.isProved)
      answer.assumptions = assumptionsOf(line);
    else
      answer.reason = finding->reason;
  }
  return answers;
}

std::vector<refine::Input> Study::findFaults(std::span<const Candidate> preconditions) {
  std::vector<refine::Input> inputs;
  if (trace_.observations.empty()) return inputs;
  Instances instances;
  const Term isProper = keeps(world_, trace_.observations.front(), preconditions, instances);
  const auto add = [&](const std::string& key, const Sample& sample) {
    const std::size_t before = inputs.size();
    if (sample.fault() != nullptr) maker_.add(inputs, sample);
    if (inputs.size() == before) return;
    inputs.back().isMisuse |= !sample.inputs->holds(isProper);
    subject_.faults.insert(key);
  };
  std::map<std::string, Term> faults;
  for (const Event& event : trace_.events) {
    if (!event.isFault() || subject_.faults.contains(event.place + event.what)) continue;
    Term& any = faults.try_emplace(event.place + event.what, truth(false)).first->second;
    any = either(any, event.path);
  }
  for (const auto& [key, path] : faults) {
    const auto found = maker_.solve(path);
    if (!found) continue;
    const auto proper = maker_.solve(both(path, isProper));
    add(key, maker_.settle(proper ? both(path, isProper) : path, proper ? *proper : *found));
  }
  for (const auto& [key, sample] : search_.faults())
    if (!subject_.faults.contains(key)) add(key, sample);
  return inputs;
}

} // namespace tacit::symbolic
