#include "refine/symbolic/input_maker.h"

#include "base/hash.h"
#include "refine/symbolic/input_layout.h"

namespace tacit::symbolic {
namespace {

constexpr std::int64_t kModestBytes = 4096;
constexpr std::int64_t kLargestFuzzData = 1 << 20;
constexpr std::int64_t kSmall = 40;
/// Each may take the whole time limit of a replay.
constexpr unsigned kMostLongRuns = 3;
constexpr unsigned kGuesses = 40;

} // namespace

const Event* Sample::fault() const {
  return !returns() && !run.events.empty() && run.events.back().isFault() ? &run.events.back()
                                                                          : nullptr;
}

Sample InputMaker::follow(const Valuation& inputs) const {
  Sample sample{std::make_shared<Valuation>(inputs.copy())};
  sample.run = Executor::follow(setting_, sample.inputs);
  if (setting_.call.fuzzData != 0) {
    sample.run.sizes.insert(setting_.call.arguments[1]);
    sample.run.isUnplayable |=
        sample.inputs->valueOf(setting_.call.arguments[1]).ugt(kLargestFuzzData);
  }
  return sample;
}

bool InputMaker::isModest(const Sample& sample) {
  // Without an observation, it did not even meet the user's assumptions.
  return !sample.run.isCut && !sample.run.isUnplayable && !sample.run.observations.empty() &&
         llvm::all_of(sample.run.sizes,
                      [&](Term size) { return sample.inputs->valueOf(size).ule(kModestBytes); });
}

Term InputMaker::smallness(Term condition) {
  Term isSmall = truth(true);
  for (const Term input : setting_.solver.inputsOf(condition)) {
    const Object& object = setting_.world[input->detail];
    const Term offset = input->operands[0];
    if (!object.isInput) continue;
    if (!offset->isConstant()) {
      isSmall = both(isSmall, below(offset, word(kModestBytes)));
    } else if (const auto leaf = leafAt(object.type, offset->number())) {
      if (input->bits > 8 && instrument::scalarOf(leaf->type)->isIntegral())
        isSmall = both(isSmall, below(plus(input, 1), constant(input->bits, kSmall)));
    }
  }
  return isSmall;
}

std::shared_ptr<Valuation> InputMaker::solve(Term condition, const Valuation* start) {
  const auto ask = [&](Term asked) {
    return setting_.solver.solve(asked, Solver::Effort::Glance, start).inputs;
  };
  std::shared_ptr<Valuation> small =
      history_.prefersSmall ? ask(both(condition, smallness(condition))) : nullptr;
  return small ? small : ask(condition);
}

Sample InputMaker::settle(Term condition, const Valuation& found, Term wish) {
  const auto isGood = [&](const Sample& each) {
    return isModest(each) && (wish == nullptr || each.returns());
  };
  Sample best = follow(found);
  if (isGood(best)) return best;
  history_.prefersSmall |= best.run.isCut;
  const Term wanted = wish != nullptr ? both(condition, wish) : condition;
  const auto improve = [&](Term preference) {
    const Solution solution =
        setting_.solver.solve(both(wanted, preference), Solver::Effort::Glance, &found);
    if (!solution.inputs) return false;
    Sample other = follow(*solution.inputs);
    if (isGood(other) || best.run.isUnplayable || (other.returns() && !best.returns()))
      best = std::move(other);
    return isGood(best);
  };
  if (improve(smallness(best.run.isCut ? wanted : both(wanted, best.run.path)))) return best;
  Term isModerate = truth(true);
  for (int attempt = 0; attempt < 3; ++attempt) {
    const Term before = isModerate;
    for (const Term size : best.run.sizes)
      if (best.inputs->valueOf(size).ugt(kModestBytes))
        isModerate = both(isModerate, atMost(size, word(kModestBytes)));
    if ((isModerate == before && (attempt != 0 || wish == nullptr)) || improve(isModerate)) break;
  }
  return best;
}

std::optional<APInt> InputMaker::randomValue(const Valuation::Read& read) {
  const Object& object = setting_.world[read.object];
  if (!object.isInput || read.bytes > 8 || setting_.world.isPointerAt(read.object, read.offset))
    return std::nullopt;
  const auto leaf = leafAt(object.type, read.offset);
  const model::Type type =
      leaf ? *instrument::scalarOf(leaf->type) : model::Type{.isSigned = false};
  const auto upTo = [&](std::uint64_t end) {
    return static_cast<std::int64_t>(history_.random() % end);
  };
  constexpr std::array<std::uint64_t, 6> kRanges = {4, 16, 16, 128, 1024, 100'000};
  std::int64_t value = upTo(kRanges.at(upTo(kRanges.size())));
  if (type.isSigned && upTo(4) == 0) value = -value;
  switch (type.kind) {
  case model::Type::Kind::Pointer: return std::nullopt;
  case model::Type::Kind::Bool: value = upTo(2); break;
  case model::Type::Kind::Char: value = ' ' + upTo(95); break;
  case model::Type::Kind::Enum:
    if (!type.enumerators->empty())
      value = static_cast<std::int64_t>(type.enumerators->at(upTo(type.enumerators->size())).value);
    break;
  case model::Type::Kind::Float:
    if (8 * read.bytes != type.bits) return std::nullopt;
    return type.bits == 32 ? APInt::floatToBits(static_cast<float>(value) / 8)
                           : APInt::doubleToBits(static_cast<double>(value) / 8);
  default: break;
  }
  return APInt(64, value, true).trunc(8 * read.bytes);
}

Valuation InputMaker::mutated(const Valuation& start, llvm::ArrayRef<Valuation::Read> reads,
                              unsigned odds) {
  Valuation result = start.copy();
  for (const Valuation::Read& read : reads)
    if (history_.random() % odds == 0)
      if (const auto value = randomValue(read)) result.set(read.object, read.offset, *value);
  return result;
}

std::shared_ptr<Valuation> InputMaker::guess(Term condition, Valuation& start) {
  start.settle(condition);
  for (unsigned attempt = 0; attempt < kGuesses && !setting_.budget.isSpent(); ++attempt) {
    Valuation other = mutated(start, start.reads(), 1 + (attempt % 2));
    // The solver gives up mostly on products, which small numbers never make overflow.
    for (const Valuation::Read& read : start.reads())
      if (attempt % 4 == 3 && read.bytes > 1 && randomValue(read))
        other.set(read.object, read.offset, APInt(64, history_.random()).trunc(8 * read.bytes));
    if (other.holds(condition)) return std::make_shared<Valuation>(std::move(other));
  }
  return nullptr;
}

void InputMaker::add(std::vector<refine::Input>& inputs, const Sample& sample) {
  const Trace& run = sample.run;
  const bool isRough =
      run.isCut || llvm::any_of(run.events, [](const Event& event) { return !event.isFault(); });
  if (run.isUnplayable || run.observations.empty() ||
      (!sample.returns() && !isRough && sample.fault() == nullptr))
    return;
  if (run.isCut && (setting_.budget.isSpent() || ++history_.longRuns > kMostLongRuns)) return;
  // After an approximation the real program may go another way, and its crash would be dropped.
  if (isRough && sample.fault() != nullptr && setting_.world.hasPointees()) return;
  const InputLayout layout(setting_.world, setting_.call, run, *sample.inputs);
  refine::Input input{.script = scriptOf(layout, setting_.world, setting_.call, *sample.inputs)};
  if (!history_.inputs.insert(stableHash(input.script)).second) return;
  spell(layout, setting_.world, setting_.call, input);
  input.isSizedByGuess = isRough && setting_.world.hasPointees();
  if (const Event* fault = sample.fault()) {
    input.fault = fault->what;
    input.place = fault->place;
    input.isMisuse = fault->kind == Event::Kind::NullInput;
  }
  inputs.push_back(std::move(input));
}

void InputMaker::addVariants(std::vector<refine::Input>& inputs, const Sample& sample,
                             Term condition, unsigned count) {
  constexpr unsigned kTrials = 10;
  if (!sample.returns()) return;
  condition = both(condition, sample.run.path);
  const std::vector<Valuation::Read> reads = sample.inputs->reads();
  Valuation current = sample.inputs->copy();
  for (unsigned made = 0; made < count && !setting_.budget.isSpent(); ++made) {
    bool hasChanged = false;
    for (unsigned trial = 0, odds = 1; trial < kTrials; ++trial) {
      Valuation other = mutated(current, reads, odds);
      if (!other.holds(condition)) {
        odds = std::min(std::size_t{2} * odds, std::max<std::size_t>(reads.size(), 1));
        continue;
      }
      current = other.copy();
      hasChanged = true;
      if (odds == 1) break;
    }
    if (!hasChanged) continue;
    if (const Sample variant = follow(current); variant.returns() && isModest(variant))
      add(inputs, variant);
  }
}

} // namespace tacit::symbolic
