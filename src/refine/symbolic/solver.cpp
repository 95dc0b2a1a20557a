#include "refine/symbolic/solver.h"

#include "refine/symbolic/solver_integers.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

#include <z3++.h>

#include <unordered_map>

namespace tacit::symbolic {
namespace {

constexpr unsigned kGlanceSteps = 1'000'000;
constexpr unsigned kFullSteps = 12'000'000;

/// Beyond this many pairs of reads that may be of one place, a question is not worth asking.
constexpr std::size_t kMostPairsOfReads = 20'000;

/// A condition with the constraints on its inputs.
struct Question {
  std::vector<Term> conditions;
  std::vector<Term> inputs;
  std::vector<Term> unknowns;
  bool hasFloats = false;
};

Question questionOf(Term condition, Domains& domains) {
  Question question{.conditions = {condition}};
  llvm::DenseSet<Term> seen;
  const auto isSeen = [&](Term term) { return term->isConstant() || !seen.insert(term).second; };
  for (std::size_t next = 0; next < question.conditions.size(); ++next) {
    visitInOrder(question.conditions[next], isSeen, [&](Term term) {
      question.hasFloats |= term->kind >= Kind::FAdd;
      if (term->is(Kind::Unknown)) question.unknowns.push_back(term);
      if (!term->is(Kind::Initial)) return;
      question.inputs.push_back(term);
      if (const Term constraint = domains.constraintOn(term))
        question.conditions.push_back(constraint);
    });
  }
  return question;
}

/// The highest comes first. Each is a variable of its own to the solver.
llvm::SmallVector<Term> unitsOf(const Node& read) {
  llvm::SmallVector<Term> units;
  for (unsigned end = read.bits / 8; end != 0; end -= read.granule)
    units.push_back(initial(read.detail, read.granule, plus(read.operands[0], end - read.granule),
                            read.granule));
  return units;
}

/// Says that reads at equal offsets are equal. Spelled out, that lets Z3 use its SAT solver, which
/// is far quicker here than its theory of arrays. False if there are too many pairs.
bool addConsistency(Question& question) {
  std::map<ObjectId, llvm::SetVector<Term>> objects;
  for (const Term input : question.inputs)
    for (const Term unit : unitsOf(*input)) objects[input->detail].insert(unit);
  std::size_t pairs = 0;
  for (const auto& [id, units] : objects) {
    for (const Term a : units) {
      if (a->operands[0]->isConstant()) continue;
      for (const Term b : units) {
        if (!b->operands[0]->isConstant() && b->serial >= a->serial) continue;
        const Term isSamePlace = equal(a->operands[0], b->operands[0]);
        if (isSamePlace->isZero()) continue;
        if (++pairs > kMostPairsOfReads) return false;
        question.conditions.push_back(either(negation(isSamePlace), equal(a, b)));
      }
    }
  }
  return true;
}

} // namespace

class Solver::Translation {
public:
  z3::solver solverFor(const Question& question);
  z3::check_result check(z3::solver& solver, unsigned mostSteps, const refine::Budget& budget);
  void readModel(const z3::model& model, const Question& question, Valuation& inputs);

  z3::context context;
  std::uint64_t steps = 0;

private:
  z3::expr translated(Term term);
  z3::expr translate(const Node& node);
  z3::expr translateFloat(const Node& node);
  z3::expr contents(const Node& node);
  z3::expr variableFor(Term term) {
    return context.constant(context.int_symbol(static_cast<int>(term->serial)),
                            context.bv_sort(term->bits));
  }

  /// A term of one bit is kept as a Boolean.
  z3::expr condition(Term term) { return done_.find(term)->second; }
  z3::expr vector(Term term) {
    const z3::expr& value = done_.find(term)->second;
    return value.is_bool() ? z3::ite(value, context.bv_val(1, 1), context.bv_val(0, 1)) : value;
  }
  z3::expr wrapped(Z3_ast raw) {
    context.check_error();
    return {context, raw};
  }
  z3::sort floatSort(unsigned bits) {
    return bits == 32 ? context.fpa_sort(8, 24) : context.fpa_sort(11, 53);
  }
  z3::expr real(Term term) {
    return wrapped(Z3_mk_fpa_to_fp_bv(context, vector(term), floatSort(term->bits)));
  }

  std::unordered_map<Term, z3::expr> done_;
  z3::tactic bitBlasting_ = z3::tactic(context, "simplify") & z3::tactic(context, "solve-eqs") &
                            z3::tactic(context, "bit-blast") & z3::tactic(context, "sat");
  z3::tactic forFloats_{context, "qffp"};
};

z3::expr Solver::Translation::translated(Term term) {
  visitInOrder(
      term, [&](Term each) { return done_.contains(each); },
      [&](Term each) {
        const z3::expr value = translate(*each);
        done_.emplace(each, each->bits == 1 && value.is_bv() ? value == 1 : value);
      });
  return condition(term);
}

z3::expr Solver::Translation::contents(const Node& node) {
  z3::expr_vector units(context);
  for (const Term unit : unitsOf(node)) units.push_back(variableFor(unit));
  return z3::concat(units);
}

z3::expr Solver::Translation::translateFloat(const Node& node) {
  const auto [a, b, c] = node.operands;
  const z3::expr nearest = wrapped(Z3_mk_fpa_rne(context));
  const auto encoded = [&](Z3_ast raw) {
    return wrapped(Z3_mk_fpa_to_ieee_bv(context, wrapped(raw)));
  };
  switch (node.kind) {
  case Kind::FAdd: return encoded(Z3_mk_fpa_add(context, nearest, real(a), real(b)));
  case Kind::FSub: return encoded(Z3_mk_fpa_sub(context, nearest, real(a), real(b)));
  case Kind::FMul: return encoded(Z3_mk_fpa_mul(context, nearest, real(a), real(b)));
  case Kind::FDiv: return encoded(Z3_mk_fpa_div(context, nearest, real(a), real(b)));
  case Kind::FEqual: return wrapped(Z3_mk_fpa_eq(context, real(a), real(b)));
  case Kind::FLess: return wrapped(Z3_mk_fpa_lt(context, real(a), real(b)));
  case Kind::FResize:
    return encoded(Z3_mk_fpa_to_fp_float(context, nearest, real(a), floatSort(node.bits)));
  case Kind::FromInteger:
    return encoded(Z3_mk_fpa_to_fp_signed(context, nearest, vector(a), floatSort(node.bits)));
  default:
    return wrapped(Z3_mk_fpa_to_sbv(context, wrapped(Z3_mk_fpa_rtz(context)), real(a), node.bits));
  }
}

z3::expr Solver::Translation::translate(const Node& node) {
  if (node.kind >= Kind::FAdd) return translateFloat(node);
  const auto [a, b, c] = node.operands;
  const bool isLogical = node.bits == 1;
  switch (node.kind) {
  case Kind::Constant:
    return isLogical ? context.bool_val(node.isTrue())
                     : context.bv_val(llvm::toString(node.value, 10, false).c_str(), node.bits);
  case Kind::Unknown: return variableFor(&node);
  case Kind::Initial: return contents(node);
  case Kind::Not: return isLogical ? !condition(a) : ~vector(a);
  case Kind::And: return isLogical ? condition(a) && condition(b) : vector(a) & vector(b);
  case Kind::Or: return isLogical ? condition(a) || condition(b) : vector(a) | vector(b);
  case Kind::Xor: return vector(a) ^ vector(b);
  case Kind::Mul: return vector(a) * vector(b);
  case Kind::Sub: return vector(a) - vector(b);
  case Kind::UDiv: return z3::udiv(vector(a), vector(b));
  case Kind::SDiv: return vector(a) / vector(b);
  case Kind::URem: return z3::urem(vector(a), vector(b));
  case Kind::SRem: return z3::srem(vector(a), vector(b));
  case Kind::Shl: return z3::shl(vector(a), vector(b));
  case Kind::LShr: return z3::lshr(vector(a), vector(b));
  case Kind::AShr: return z3::ashr(vector(a), vector(b));
  case Kind::Equal: return condition(a) == condition(b);
  case Kind::ULess: return z3::ult(vector(a), vector(b));
  case Kind::SLess: return vector(a) < vector(b);
  case Kind::Choice: return z3::ite(condition(a), condition(b), condition(c));
  case Kind::Extract: return vector(a).extract(node.detail + node.bits - 1, node.detail);
  case Kind::Concat: return z3::concat(vector(a), vector(b));
  case Kind::ZExt: return z3::zext(vector(a), node.bits - a->bits);
  case Kind::SExt: return z3::sext(vector(a), node.bits - a->bits);
  default: return vector(a) + vector(b);
  }
}

z3::solver Solver::Translation::solverFor(const Question& question) {
  z3::solver solver = (question.hasFloats ? forFloats_ : bitBlasting_).mk_solver();
  for (const Term each : question.conditions) solver.add(translated(each));
  return solver;
}

z3::check_result Solver::Translation::check(z3::solver& solver, unsigned mostSteps,
                                            const refine::Budget& budget) try {
  if (budget.isSpent()) return z3::unknown;
  z3::params limits(context);
  limits.set("rlimit", mostSteps);
  limits.set("timeout", budget.millisecondsForOneStep());
  limits.set("max_memory", budget.megabytes());
  limits.set("ctrl_c", false);
  solver.set(limits);
  const z3::check_result answer = solver.check();
  const z3::stats figures = solver.statistics();
  for (unsigned i = 0; i < figures.size(); ++i)
    if (figures.key(i) == "rlimit count" && figures.is_uint(i)) steps = figures.uint_value(i);
  return answer;
} catch (const z3::exception&) {
  return z3::unknown; // That is how some of Z3's parts report a limit.
}

void Solver::Translation::readModel(const z3::model& model, const Question& question,
                                    Valuation& inputs) {
  const auto valueOf = [&](Term term) {
    if (term->isConstant()) return term->value;
    const z3::expr value = model.eval(vector(term), /*model_completion=*/true);
    std::string digits = "0";
    value.is_numeral(digits);
    return APInt(term->bits, digits, 10);
  };
  for (const Term each : question.unknowns) inputs.set(each, valueOf(each));
  for (const Term each : question.inputs)
    inputs.set(each->detail, valueOf(each->operands[0]).getSExtValue(), valueOf(each));
}

Solver::Solver(Domains& domains, const refine::Budget& budget)
    : domains_(domains), budget_(budget), z3_(std::make_unique<Translation>()) {}

Solver::~Solver() = default;

std::vector<Term> Solver::inputsOf(Term condition) {
  return questionOf(condition, domains_).inputs;
}

Solution Solver::solve(Term condition, Effort effort, const Valuation* start) {
  if (condition->isZero()) return {Solution::Outcome::Impossible};
  if (budget_.isSpent()) return {};
  Question question = questionOf(condition, domains_);
  if (!addConsistency(question)) return {};
  const auto bitByBit = [&](unsigned steps) -> Solution {
    z3::solver solver = z3_->solverFor(question);
    const z3::check_result answer = z3_->check(solver, steps, budget_);
    if (answer != z3::sat)
      return {answer == z3::unsat ? Solution::Outcome::Impossible : Solution::Outcome::GaveUp};
    auto inputs =
        std::make_shared<Valuation>(start != nullptr ? start->copy() : Valuation(domains_));
    z3_->readModel(solver.get_model(), question, *inputs);
    return {Solution::Outcome::Found, std::move(inputs)};
  };
  Solution solution = bitByBit(kGlanceSteps);
  if (solution.outcome != Solution::Outcome::GaveUp || effort == Effort::Glance) return solution;
  z3::solver integers(z3_->context, z3::solver::simple());
  addOverIntegers(integers, question.conditions);
  if (z3_->check(integers, kGlanceSteps, budget_) == z3::unsat)
    return {Solution::Outcome::Impossible};
  return bitByBit(kFullSteps);
}

std::uint64_t Solver::steps() const { return z3_->steps; }

} // namespace tacit::symbolic
