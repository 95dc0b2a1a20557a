#include "refine/refiner.h"

#include "base/text.h"
#include "infer/infer.h"
#include "profile/profile.h"
#include "profile/proofs.h"
#include "profile/store.h"
#include "refine/replayer.h"

#include <algorithm>
#include <utility>

namespace tacit::refine {
namespace {

using model::Contract;
using model::Invariant;
using model::Suppression;
using Status = Verdict::Status;

constexpr std::size_t kMostLemmasOfALoop = 60;

std::shared_ptr<const Contract> headingOf(Contract contract) {
  contract.invariants.clear();
  return std::make_shared<const Contract>(std::move(contract));
}

class Refiner {
public:
  Refiner(const Options& options, const Budget& budget)
      : options_(options), budget_(budget),
        writer_(options.profileFolder, profile::Writer::Mode::Add),
        engine_(loadEngine(options.target, budget)), result_{.entry = engine_->entry()},
        replayer_(options.target.program, result_.entry, options.timeout, budget) {}

  Result run();

private:
  void infer();
  std::vector<Candidate> shownLines() const;
  std::vector<Candidate> openLines() const;
  std::vector<Candidate> hiddenConstants() const;
  std::vector<Candidate> preconditions() const;
  std::vector<Candidate> lemmas() const;
  std::vector<Input> check(Round& round);
  void replay(std::vector<Input> inputs, Round& round);
  bool playRound(std::vector<Input> inputs);
  void conclude();

  const Options& options_;
  const Budget& budget_;
  profile::Writer writer_;
  std::unique_ptr<Engine> engine_;
  Result result_;
  Replayer replayer_;

  /// Of what the entry reaches, with their suppressed lines.
  std::vector<Contract> contracts_;
  std::set<std::string> original_;
  std::map<std::string, std::string> reasons_;
  profile::Proofs proofs_;
  /// The modules of the program, without any data, for the proofs to be filed under.
  std::optional<summary::Recording> build_;
  std::size_t barred_ = 0;
};

void Refiner::infer() {
  if (profile::shardsIn(options_.profileFolder).empty()) return;
  options_.onStep("inferring");
  contracts_ = infer::inferContracts(
      profile::load(options_.profileFolder).summaries,
      {.wanted = [&](const Contract& contract) { return engine_->reaches(contract); },
       .keepSuppressed = true});
}

std::vector<Candidate> Refiner::shownLines() const {
  std::vector<Candidate> lines;
  for (const Contract& contract : contracts_)
    for (const Invariant& line : contract.invariants)
      if (line.suppression == Suppression::None) lines.push_back({&contract, &line});
  return lines;
}

/// The entry's come first, in case the time runs out.
std::vector<Candidate> Refiner::openLines() const {
  std::vector<Candidate> lines;
  for (const bool ofEntry : {true, false})
    for (const Candidate& line : shownLines())
      if ((line.contract->name == result_.entry.name) == ofEntry &&
          proofs_.of(*line.contract, *line.invariant) == nullptr)
        lines.push_back(line);
  return lines;
}

/// Inference hides an output that never varied if it doubts it. Another value is worth finding.
std::vector<Candidate> Refiner::hiddenConstants() const {
  std::vector<Candidate> lines;
  for (const Contract& contract : contracts_)
    for (const Invariant& line : contract.invariants)
      if (line.suppression != Suppression::None && line.role == model::Role::Ensures &&
          !line.when && line.holds.is(model::Op::Eq) && line.holds[1].is(model::Op::Integer))
        lines.push_back({&contract, &line});
  return lines;
}

std::vector<Candidate> Refiner::preconditions() const {
  std::vector<Candidate> lines = shownLines();
  std::erase_if(lines, [](const Candidate& line) {
    return line.invariant->role != model::Role::Requires &&
           line.contract->kind != Contract::Kind::Type;
  });
  return lines;
}

/// A line that is too dull to show may be just what an induction lacks.
std::vector<Candidate> Refiner::lemmas() const {
  std::vector<Candidate> lines;
  for (const Contract& contract : contracts_) {
    if (contract.kind != Contract::Kind::Loop) continue;
    const std::size_t end = lines.size() + kMostLemmasOfALoop;
    for (const Suppression kind :
         {Suppression::None, Suppression::Implied, Suppression::TooFewSamples, Suppression::Idle,
          Suppression::Unwieldy})
      for (const Invariant& line : contract.invariants)
        if (line.role == model::Role::Invariant && line.suppression == kind && lines.size() < end)
          lines.push_back({&contract, &line});
  }
  return lines;
}

std::vector<Input> Refiner::check(Round& round) {
  std::vector<Candidate> lines = openLines();
  options_.onStep("checking " + counted(lines.size(), "line"));
  round.checked = lines.size();
  std::ranges::copy(hiddenConstants(), std::back_inserter(lines));
  std::vector<Answer> answers = engine_->check(lines, lemmas());
  std::vector<Input> inputs;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const auto [contract, line] = lines[i];
    Answer& answer = answers[i];
    if (answer.isProved) proofs_.add(*contract, *line, std::move(answer.assumptions));
    if (!answer.reason.empty()) reasons_[keyOf(*contract, *line)] = answer.reason;
    round.proved += answer.isProved && i < round.checked ? 1 : 0;
    std::ranges::move(answer.inputs, std::back_inserter(inputs));
  }
  return inputs;
}

void Refiner::replay(std::vector<Input> inputs, Round& round) {
  options_.onStep("replaying " + counted(inputs.size(), "input"));
  Replayed replayed = replayer_.replay(std::move(inputs), contracts_);
  if (replayed.interruptedBy != 0) options_.onSignal(replayed.interruptedBy);
  barred_ += replayed.barred;
  for (const auto [contract, line] : shownLines()) {
    const auto broken = replayed.broken.find(keyOf(*contract, *line));
    if (broken == replayed.broken.end()) continue;
    if (proofs_.of(*contract, *line) != nullptr)
      result_.notes.push_back(
          "the real program broke a line of " + contract->name +
          " that had been proved, so it does not keep to the proof's assumptions");
    proofs_.remove(*contract, *line);
    ++round.refuted;
    result_.verdicts.push_back({.contract = headingOf(*contract),
                                .line = *line,
                                .status = Status::Refuted,
                                .isOriginal = original_.contains(broken->first),
                                .test = result_.tests.size() + broken->second});
  }
  for (Test& test : replayed.tests) {
    ++(test.hasTrained() ? round.inputs : round.findings);
    result_.tests.push_back(std::move(test));
  }
  if (replayed.recordings.empty()) return;
  build_ = {.build = replayed.recordings[0].build, .modules = replayed.recordings[0].modules};
  writer_.add(std::move(replayed.recordings));
  infer();
}

/// Without `inputs` it checks the lines for some. Says whether there were any.
bool Refiner::playRound(std::vector<Input> inputs) {
  Round round{.number = result_.rounds.size() + 1, .lines = shownLines().size()};
  if (inputs.empty()) inputs = check(round);
  const bool hasInputs = !inputs.empty();
  // By now the preconditions that only held by chance are gone.
  if (!hasInputs) inputs = engine_->findFaults(preconditions());
  replay(std::move(inputs), round);
  round.seconds = budget_.secondsUsed();
  options_.onRound(result_.rounds.emplace_back(round));
  return hasInputs;
}

Result Refiner::run() {
  if (options_.assumesLearned) {
    infer();
    engine_->assume(preconditions());
  }
  bool hasMore = true;
  while (hasMore) {
    options_.onStep("exploring " + result_.entry.name);
    std::vector<Input> inputs = engine_->explore();
    infer();
    if (result_.rounds.empty()) {
      for (const auto [contract, line] : shownLines()) original_.insert(keyOf(*contract, *line));
      result_.linesBefore = shownLines().size();
    }
    while (playRound(std::exchange(inputs, {})) && !budget_.isSpent()) continue;
    if (budget_.isSpent()) result_.stoppedBy = budget_.reason();
    const bool isAllProved = !shownLines().empty() && openLines().empty();
    hasMore = result_.stoppedBy.empty() && !isAllProved && engine_->deepen();
  }
  conclude();
  return std::move(result_);
}

void Refiner::conclude() {
  if (build_ && !proofs_.empty()) {
    const profile::Part part = proofs_.asPart(build_->build);
    writer_.add({*build_}, {&part, 1});
  }
  std::ranges::move(writer_.finish(), std::back_inserter(result_.notes));
  if (barred_ != 0)
    result_.notes.push_back("stopped " + counted(barred_, "input") +
                            " at a call that could have reached outside the scratch folder");
  if (!build_)
    result_.notes.emplace_back(
        "no generated input ran to its end, so nothing was learned or proved");

  for (const auto [contract, line] : shownLines()) {
    const std::string key = keyOf(*contract, *line);
    Verdict verdict{
        .contract = headingOf(*contract), .line = *line, .isOriginal = original_.contains(key)};
    if (const auto* assumptions = build_ ? proofs_.of(*contract, *line) : nullptr) {
      verdict.status = Status::Proved;
      verdict.assumptions = *assumptions;
    } else if (const auto reason = reasons_.find(key); reason != reasons_.end()) {
      verdict.reason = reason->second;
    } else {
      verdict.reason = result_.stoppedBy.empty() ? "no input could be replayed"
                                                 : "not checked, because " + result_.stoppedBy;
    }
    result_.verdicts.push_back(std::move(verdict));
  }
  result_.seconds = budget_.secondsUsed();
}

} // namespace

std::size_t Result::count(Status status) const {
  return std::ranges::count(verdicts, status, &Verdict::status);
}

Result refine(const Options& options, const Budget& budget) {
  return Refiner(options, budget).run();
}

} // namespace tacit::refine
