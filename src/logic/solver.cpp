#include "logic/solver.h"

#include "logic/translator.h"
#include "model/evaluate.h"
#include "model/syntax.h"

#include <algorithm>
#include <cmath>

namespace tacit::logic {
namespace {

using Assignment = std::vector<std::pair<model::Expr, model::Expr>>;

constexpr unsigned kEffortLimit = 100'000;
constexpr std::size_t kMostQuantifiers = 24;
constexpr std::size_t kMostPositions = 16;
constexpr std::size_t kMostWitnessValues = 256;
constexpr unsigned kRefinementsToDecide = 2;
constexpr unsigned kRefinementsToWitness = 16;

/// Whether `premise` is `fact`, or joins it to others with `&&`.
bool states(const model::Expr& premise, const model::Expr& fact) {
  return premise == fact ||
         (premise.is(model::Op::And) && (states(premise[0], fact) || states(premise[1], fact)));
}

void addOnce(std::vector<z3::expr>& set, const z3::expr& item) {
  if (std::ranges::none_of(set, [&](const z3::expr& known) { return z3::eq(known, item); }))
    set.push_back(item);
}

} // namespace

class Solver::Engine {
public:
  Engine() : solver_(context_, z3::solver::simple()) {
    z3::params parameters(context_);
    parameters.set("rlimit", kEffortLimit);
    // Z3 would otherwise take over SIGINT during each check.
    parameters.set("ctrl_c", false);
    parameters.set("arith.solver", 2U);
    parameters.set("relevancy", 0U);
    solver_.set(parameters);
  }

  void setTypes(TypeOf types) {
    keepPremises(0);
    formulas_.clear();
    translator_.emplace(context_, std::move(types));
  }

  Answer implies(std::span<const model::Expr> premises, const model::Expr& conclusion) {
    assume(premises);
    const model::Expr denial = model::unary(model::Op::Not, conclusion);
    const Scope scope(solver_);
    Query query = begin(denial);
    for (unsigned round = 0; round <= kRefinementsToDecide; ++round) {
      const z3::check_result result = solver_.check();
      if (result != z3::sat) return result == z3::unsat ? Answer::Yes : Answer::Undecided;
      if (query.exact) return Answer::No;
      const z3::model model = solver_.get_model();
      if (confirmed(model, query.facts)) return Answer::No;
      if (!refine(model, query)) break;
    }
    return Answer::Undecided;
  }

  std::optional<Assignment> witness(std::span<const model::Expr> facts) {
    assume(facts);
    const Scope scope(solver_);
    const Query query = begin(model::integer(1));
    // Small numbers make an example that a person can follow.
    for (const auto& [low, high] : {std::pair{0, 4}, {0, 256}, {-256, 256}, {0, 0}}) {
      const Scope bounded(solver_);
      if (low != high)
        for (const z3::expr& each : query.variables) solver_.add(each >= low && each <= high);
      for (unsigned round = 0; round < kRefinementsToWitness && solver_.check() == z3::sat;
           ++round) {
        const z3::model model = solver_.get_model();
        if (std::optional<Assignment> found = confirmed(model, query.facts)) return found;
        if (!refine(model, query)) break;
      }
    }
    return std::nullopt;
  }

private:
  using FormulaPtr = std::shared_ptr<const Formula>;

  class Scope {
  public:
    explicit Scope(z3::solver& solver) : solver_(solver) { solver.push(); }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { Z3_solver_pop(solver_.ctx(), solver_, 1); }

  private:
    z3::solver& solver_;
  };

  struct Query : Background {
    std::vector<model::Expr> facts;

    void absorb(const Background& other) {
      abstractions.insert(abstractions.end(), other.abstractions.begin(), other.abstractions.end());
      quantifiers.insert(quantifiers.end(), other.quantifiers.begin(), other.quantifiers.end());
      variables.insert(variables.end(), other.variables.begin(), other.variables.end());
      for (const z3::expr& index : other.indices) addOnce(indices, index);
      exact = exact && other.exact;
    }
  };

  FormulaPtr translated(const model::Expr& expr) {
    // Two unknown values need not be equal, so each mention is translated anew.
    FormulaPtr& formula = formulas_[expr];
    if (!formula || expr.contains(model::Op::Unknown))
      formula = std::make_shared<const Formula>(translator_->formula(expr));
    return formula;
  }

  void add(const z3::expr& truth, const Background& background) {
    for (const z3::expr& lemma : background.lemmas) solver_.add(lemma);
    solver_.add(truth);
  }

  void keepPremises(std::size_t count) {
    solver_.pop(static_cast<unsigned>(premises_.size() - count));
    premises_.resize(count);
  }

  /// One call mostly has the premises of the last, so each stays asserted in a scope of its own.
  void assume(std::span<const model::Expr> premises) {
    std::size_t shared = 0;
    while (shared < std::min(premises.size(), premises_.size()) &&
           premises[shared] == premises_[shared].first)
      ++shared;
    keepPremises(shared);
    for (const model::Expr& premise : premises.subspan(shared)) {
      const FormulaPtr formula = translated(premise);
      solver_.push();
      premises_.emplace_back(premise, formula);
      add(formula->truth, formula->background);
    }
  }

  Query begin(const model::Expr& lastFact) {
    Query query;
    for (const auto& [premise, formula] : premises_) {
      query.facts.push_back(premise);
      query.absorb(formula->background);
    }
    const FormulaPtr last = translated(lastFact);
    add(last->truth, last->background);
    query.facts.push_back(lastFact);
    query.absorb(last->background);
    instantiateQuantifiers(query);
    return query;
  }

  /// `forall` is true, or `exists` false, only if the instance at `index` agrees. At the
  /// quantifier's `decisive` index, the converse holds too.
  void addInstance(const Quantified& quantified, const z3::expr& index, bool decisive,
                   Query& query) {
    const Formula body = translator_->instance(quantified, index);
    const bool universal = quantified.expr.isCall("forall");
    const z3::expr everywhere = universal ? quantified.truth : !quantified.truth;
    const z3::expr here = z3::implies(quantified.from <= index && index < quantified.to,
                                      universal ? body.truth : !body.truth);
    add(decisive ? everywhere == here : z3::implies(everywhere, here), body.background);
    query.absorb(body.background);
  }

  void instantiateQuantifiers(Query& query) {
    // Instances bring the quantifiers nested in them, which the next round takes.
    for (std::size_t done = 0; done < std::min(query.quantifiers.size(), kMostQuantifiers);) {
      const std::vector<Quantified> round(
          query.quantifiers.begin() + static_cast<std::ptrdiff_t>(done),
          query.quantifiers.begin() +
              static_cast<std::ptrdiff_t>(std::min(query.quantifiers.size(), kMostQuantifiers)));
      done += round.size();
      for (const Quantified& each : round) {
        const z3::expr decisive = translator_->freshConstant(context_.int_sort());
        query.indices.push_back(decisive);
        addInstance(each, decisive, true, query);
      }
      std::vector<z3::expr> positions = query.indices;
      for (const Quantified& each : round) {
        addOnce(positions, each.from);
        addOnce(positions, each.to - 1);
      }
      for (const Quantified& each : round)
        for (std::size_t i = 0; i < std::min(positions.size(), kMostPositions); ++i)
          addInstance(each, positions[i], false, query);
    }
  }

  /// Teaches the solver the operations that `model` got wrong. Says whether there were any.
  bool refine(const z3::model& model, const Query& query) {
    bool taught = false;
    for (const auto& [op, left, right, result] : query.abstractions) {
      const z3::expr fixed = model.eval(right, true);
      Background unused;
      const z3::expr linear = integerOperation(op, left, fixed, unused);
      const z3::expr lemma =
          unused.exact ? z3::implies(right == fixed, result == linear) : context_.bool_val(true);
      if (model.eval(lemma, true).is_true()) continue;
      solver_.add(lemma);
      taught = true;
    }
    return taught;
  }

  /// A literal, or `Unknown` if the model's value is none that the variable can have.
  model::Expr valueIn(const z3::model& model, const model::Expr& variable) {
    const Symbolic term = translator_->variable(variable);
    const z3::expr value = model.eval(term.value, true);
    const std::optional<model::Type> type = translator_->typeOf(variable);
    if (term.isNan) {
      if (model.eval(*term.isNan, true).is_true()) return model::real(std::nan(""));
      const double real = std::strtod(value.get_decimal_string(400).c_str(), nullptr);
      return model::real(type && type->bits == 32 ? static_cast<float>(real) : real);
    }
    const std::optional<Int> number = numeralValue(value);
    if (!number || (type && (*number < type->lowest() || *number > type->highest()))) return {};
    return type ? model::literalOf(*number, *type) : model::integer(*number);
  }

  /// The model's values of the variables, if they really make the facts true.
  std::optional<Assignment> confirmed(const z3::model& model, std::span<const model::Expr> facts) {
    Assignment values;
    const model::Environment environment = [&](const auto& part) -> std::optional<model::Value> {
      if (!isVariable(part)) return std::nullopt;
      auto known = std::ranges::find(values, part, &Assignment::value_type::first);
      if (known == values.end()) {
        if (values.size() >= kMostWitnessValues) return std::nullopt;
        known = values.emplace(known, part, valueIn(model, part));
      }
      const model::Expr& value = known->second;
      const std::optional<model::Type> type = translator_->typeOf(part);
      if (value.is(model::Op::Unknown)) return std::nullopt;
      if (value.is(model::Op::Float)) return value.real();
      if (!type || !type->isPointer()) return value.value();
      return model::Address{static_cast<std::uint64_t>(value.value()), type->pointeeSize};
    };
    for (const model::Expr& fact : facts)
      if (model::evaluateTruth(fact, environment) != true) return std::nullopt;
    return values;
  }

  z3::context context_;
  z3::solver solver_;
  std::optional<Translator> translator_;
  std::unordered_map<model::Expr, FormulaPtr> formulas_;
  std::vector<std::pair<model::Expr, FormulaPtr>> premises_;
};

Solver::Solver() = default;
Solver::~Solver() = default;

Solver::Engine& Solver::engine() {
  if (!engine_) {
    engine_ = std::make_unique<Engine>();
    engine_->setTypes(std::move(firstTypes_));
  }
  return *engine_;
}

void Solver::setTypes(TypeOf types) {
  if (engine_)
    engine_->setTypes(std::move(types));
  else
    firstTypes_ = std::move(types);
}

Answer Solver::implies(std::span<const model::Expr> premises, const model::Expr& conclusion) {
  const auto statesIt = [&](const model::Expr& premise) { return states(premise, conclusion); };
  if (!conclusion.contains(model::Op::Unknown) && std::ranges::any_of(premises, statesIt))
    return Answer::Yes;
  try {
    return engine().implies(premises, conclusion);
  } catch (const z3::exception&) {
    // Z3 throws when its effort runs out in the middle of an assertion.
    return Answer::Undecided;
  }
}

std::optional<Assignment> Solver::witness(std::span<const model::Expr> facts) {
  try {
    return engine().witness(facts);
  } catch (const z3::exception&) {
    return std::nullopt;
  }
}

} // namespace tacit::logic
