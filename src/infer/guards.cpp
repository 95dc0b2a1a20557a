#include "infer/guards.h"

namespace tacit::infer {
namespace {

using logic::Cube;
using logic::Literal;
using logic::ValueSet;
using model::Expr;

/// A longer disjunction reads better as several cases.
constexpr std::size_t kMostConditionsJoined = 6;
constexpr std::size_t kMostTermsPolished = 6;
constexpr std::size_t kMostAlternatives = 16;

/// Whether the first decision on which two routes differ is one that cannot be stated.
bool leavesByChoice(const Route& unseen, const Route& seen) {
  const auto [own, other] = std::ranges::mismatch(unseen.trace.decisions, seen.trace.decisions, {},
                                                  &logic::Decision::taken, &logic::Decision::taken);
  return unseen.variant == seen.variant && own != unseen.trace.decisions.end() &&
         other != seen.trace.decisions.end() && own->value.is(model::Op::Unknown);
}

Expr conditionsOf(const ObservedPoint& point, std::size_t route) {
  Cube cube;
  for (const Literal& literal : point[route].literals) cube.require(literal);
  return point.subjects().render(cube);
}

} // namespace

Vocabulary GuardFinder::vocabularyOf(logic::SubjectId subject) {
  const auto [known, isNew] = vocabularies_.try_emplace(subject, Vocabulary::Internal);
  if (!isNew) return known->second;
  const Expr& expr = point_.subjects().expression(subject);
  if (expr == model::returned()) known->second = Vocabulary::Returned;
  if (point_.isEntryState(expr)) known->second = Vocabulary::Entry;
  return known->second;
}

const IndexSet& GuardFinder::excludedBy(const Literal& literal) {
  const auto [known, isNew] = excluded_.try_emplace(literal);
  for (std::size_t index = 0; isNew && index < point_.size(); ++index)
    if (point_[index].cube.excludes(literal)) known->second.insert(index);
  return known->second;
}

/// The unseen routes that leave this one on what a call or loop gave. That an allocation
/// succeeds is taken for granted.
IndexSet GuardFinder::contingent(const Route& route) {
  IndexSet routes;
  for (const Literal& literal : route.literals) {
    const Expr& subject = point_.subjects().expression(literal.subject);
    if (vocabularyOf(literal.subject) == Vocabulary::Internal && !route.trace.isAllocation(subject))
      routes |= excludedBy(literal);
  }
  return routes & point_.unseen();
}

/// What was returned on a route, rounded to something that a contract would say.
std::optional<Literal> GuardFinder::returnedLiteral(const Route& route) {
  const auto type = point_.types()(model::returned());
  if (!type || type->isFloat()) return std::nullopt;
  const Literal nonZero = point_.subjects().literal(model::returned(), true);
  const ValueSet* values = route.cube.find(nonZero.subject);
  if (values == nullptr) return std::nullopt;
  const logic::Output* result = route.trace.output(model::returned());
  const bool isOneValue = values->intervals().size() == 1 && values->intervals()[0].isPoint();
  const bool isFixed = result->value.is(model::Op::Integer) || point_.point().imported;
  if (*values == ValueSet::only(0) || (isOneValue && isFixed && !type->isPointer()))
    return Literal{nonZero.subject, *values};
  const ValueSet domain = nonZero.values | ValueSet::only(0);
  for (const ValueSet& rounded : {ValueSet({1, kIntMax}), ValueSet({kIntMin, -1}), nonZero.values,
                                  ValueSet({0, kIntMax}), ValueSet({kIntMin, 0})}) {
    if (values->within(rounded)) return Literal{nonZero.subject, rounded & domain};
  }
  return std::nullopt;
}

std::optional<GuardFinder::Term> GuardFinder::separate(std::size_t route, Vocabulary vocabulary,
                                                       const GuardRequest& request) {
  std::vector<Literal> literals;
  for (const Literal& literal : point_[route].literals)
    if (vocabulary == Vocabulary::Internal || vocabularyOf(literal.subject) == Vocabulary::Entry)
      literals.push_back(literal);
  if (vocabulary == Vocabulary::Returned) {
    const auto returned = returnedLiteral(point_[route]);
    if (!returned) return std::nullopt;
    literals.push_back(*returned);
  }
  IndexSet reach;
  for (const Literal& literal : literals) reach |= excludedBy(literal);
  if (!request.against.within(reach)) return std::nullopt;
  if (vocabulary == Vocabulary::Entry && request.mayUseInternals &&
      !((request.avoided & contingent(point_[route])) - reach).empty())
    return std::nullopt;
  // A case named by its result should not be lengthened for the sake of paths that never ran.
  if (vocabulary == Vocabulary::Returned) reach = excludedBy(literals.back());
  const IndexSet needed = request.against | (request.avoided & reach);

  // Try first to do without internal conditions, then those that narrow an earlier one, then the
  // least telling.
  std::vector<std::pair<std::tuple<bool, bool, std::size_t>, std::size_t>> order;
  for (std::size_t at = 0; at < literals.size(); ++at) {
    const bool isPlain = vocabularyOf(literals[at].subject) != Vocabulary::Internal;
    const bool isFirst =
        &*std::ranges::find(literals, literals[at].subject, &Literal::subject) == &literals[at];
    order.push_back({{isPlain, isFirst, (excludedBy(literals[at]) & needed).size()}, at});
  }
  std::ranges::sort(order);
  std::vector<IndexSet> later(order.size() + 1);
  for (std::size_t at = order.size(); at-- > 0;)
    later[at] = later[at + 1] | excludedBy(literals[order[at].second]);
  IndexSet kept;
  IndexSet excluded;
  for (std::size_t at = 0; at < order.size(); ++at) {
    if (needed.within(excluded | later[at + 1])) continue;
    kept.insert(order[at].second);
    excluded |= excludedBy(literals[order[at].second]);
  }

  Term term{.speculative = !((request.avoided & point_.unseen()) - excluded).empty()};
  for (const std::size_t at : kept.list()) term.cube.require(literals[at]);
  return term;
}

/// One pass of joining the terms whose union is a single term. Says whether there were any.
bool GuardFinder::joinTerms(std::vector<Term>& terms) {
  bool joined = false;
  for (std::size_t into = 0; into < terms.size(); ++into) {
    for (std::size_t from = terms.size(); from-- > 0 && into < terms.size();) {
      if (from == into || !terms[into].cube.absorb(terms[from].cube)) continue;
      terms[into].routes |= terms[from].routes;
      terms[into].speculative = terms[into].speculative || terms[from].speculative;
      terms.erase(terms.begin() + static_cast<std::ptrdiff_t>(from));
      into -= from < into ? 1 : 0;
      joined = true;
    }
  }
  return joined;
}

std::vector<GuardFinder::Term> GuardFinder::cover(const IndexSet& routes, Vocabulary vocabulary,
                                                  const GuardRequest& request) {
  std::vector<Term> terms;
  IndexSet covered;
  const std::vector<std::size_t> candidates = (request.wanted - request.against).list();
  for (const std::size_t route : routes.list()) {
    if (covered.contains(route)) continue;
    std::optional<Term> term = separate(route, vocabulary, request);
    if (!term) continue;
    term->routes.insert(route);
    for (const std::size_t other : candidates)
      if (point_[other].cube.implies(term->cube)) term->routes.insert(other);
    covered |= term->routes;
    terms.push_back(std::move(*term));
  }
  for (bool joined = true; joined;) {
    joined = joinTerms(terms);
    for (Term& term : terms)
      for (const Literal& literal :
           std::vector(term.cube.literals().begin(), term.cube.literals().end()))
        if (point_.subjects().isAlwaysTrue(literal)) term.cube.drop(literal.subject);
  }
  return terms;
}

bool GuardFinder::implies(const Cube& premise, const Expr& conclusion) {
  if (questionsLeft_ == 0) return false;
  --questionsLeft_;
  const Expr whole = point_.subjects().render(premise);
  return solver_.implies({&whole, 1}, conclusion) == logic::Answer::Yes;
}

/// Only conditions on different subjects with a value in common can say more together.
bool GuardFinder::shareValues(std::span<const Literal> literals) const {
  std::unordered_map<Expr, logic::SubjectId> owners;
  for (const Literal& literal : literals)
    for (const Expr& leaf : leavesOf(point_.subjects().expression(literal.subject), point_.types()))
      if (owners.try_emplace(leaf, literal.subject).first->second != literal.subject) return true;
  return false;
}

/// The conditions of `pool` that follow from each of the terms.
GuardFinder::Term GuardFinder::commonPart(std::span<const Term> terms,
                                          std::span<const Literal> pool) {
  Term whole;
  for (const Literal& literal : pool) {
    const auto follows = [&](const Term& term) {
      if (const ValueSet* own = term.cube.find(literal.subject);
          own != nullptr && own->within(literal.values))
        return true;
      return !term.cube.excludes(literal) && implies(term.cube, point_.subjects().render(literal));
    };
    if (std::ranges::all_of(terms, follows)) whole.cube.require(literal);
  }
  for (const Term& term : terms) {
    whole.routes |= term.routes;
    whole.speculative = whole.speculative || term.speculative;
  }
  return whole;
}

void GuardFinder::dropImplied(Term& term) {
  const Cube before = term.cube;
  for (const Literal& literal : before.literals()) {
    if (!shareValues(term.cube.literals())) break;
    Cube rest = term.cube;
    rest.drop(literal.subject);
    if (implies(rest, point_.subjects().render(literal))) term.cube = std::move(rest);
  }
}

/// Turns `(a > b && b > c) || (a <= b && a > c)` into `b > c && a > c`.
void GuardFinder::polish(std::vector<Term>& terms, const IndexSet& harmless) {
  const logic::Subjects& subjects = point_.subjects();
  std::vector<Literal> pool;
  std::vector<Expr> alternatives;
  for (const Term& term : terms) {
    alternatives.push_back(subjects.render(term.cube));
    for (const Literal& literal : term.cube.literals())
      if (std::ranges::find(pool, literal) == pool.end()) pool.push_back(literal);
  }
  const auto isEasy = [this](const Expr& expr) { return isEasyToSolve(expr, point_.types()); };
  if (terms.size() > kMostTermsPolished || !shareValues(pool) ||
      !std::ranges::all_of(alternatives, isEasy))
    return;

  if (terms.size() > 1) {
    for (const std::size_t route : harmless.list())
      if (const Expr own = conditionsOf(point_, route);
          alternatives.size() < kMostAlternatives && isEasy(own))
        alternatives.push_back(own);
    Term whole = commonPart(terms, pool);
    if (!whole.cube.literals().empty() && implies(whole.cube, model::disjunction(alternatives)))
      terms = {std::move(whole)};
  }
  for (Term& term : terms) dropImplied(term);
}

/// A disjunction, with the conditions that all its terms share said once.
Expr GuardFinder::render(std::span<const Term> terms) const {
  Cube shared;
  for (const Literal& literal : terms.front().cube.literals()) {
    const auto has = [&](const Term& term) {
      return std::ranges::count(term.cube.literals(), literal) > 0;
    };
    // Only the leading ones, since a later condition may rely on an earlier one.
    if (!std::ranges::all_of(terms, has)) break;
    shared.require(literal);
  }
  std::vector<Expr> alternatives;
  for (const Term& term : terms) {
    Cube rest = term.cube;
    for (const Literal& literal : shared.literals()) rest.drop(literal.subject);
    if (rest.literals().empty()) return point_.subjects().render(shared);
    alternatives.push_back(point_.subjects().render(rest));
  }
  const Expr choice = model::disjunction(alternatives);
  return shared.literals().empty()
             ? choice
             : binary(model::Op::And, point_.subjects().render(shared), choice);
}

void GuardFinder::addGuards(std::vector<Term> terms, Vocabulary vocabulary,
                            const GuardRequest& request, std::vector<Guard>& guards) {
  // A route that parts from a contrary one only by how a loop ends has the same conditions.
  IndexSet harmless;
  for (const std::size_t route : request.harmless.list()) {
    IndexSet reach;
    for (const Literal& literal : point_[route].literals) reach |= excludedBy(literal);
    if (request.against.within(reach)) harmless.insert(route);
  }
  polish(terms, harmless);
  std::size_t conditions = 0;
  for (const Term& term : terms) conditions += term.cube.literals().size();
  const std::size_t joined = conditions > kMostConditionsJoined ? 1 : terms.size();
  for (std::size_t at = 0; at < terms.size(); at += joined) {
    const auto together = std::span(terms).subspan(at, joined);
    Guard& guard = guards.emplace_back(Guard{.vocabulary = vocabulary});
    for (const Term& term : together) {
      guard.conditions += term.cube.literals().size();
      guard.routes |= term.routes;
      IndexSet reach = request.wanted;
      for (const Literal& literal : term.cube.literals()) reach = reach - excludedBy(literal);
      guard.reach |= reach;
      guard.speculative = guard.speculative || term.speculative;
    }
    if (guard.conditions > 0) guard.when = render(together);
    guard.missesAnExit =
        guard.speculative && vocabulary != Vocabulary::Returned &&
        std::ranges::any_of((request.avoided & point_.unseen()).list(), [&](std::size_t route) {
          return leavesByChoice(point_[route], point_[together.front().routes.list().front()]);
        });
  }
}

std::vector<Guard> GuardFinder::find(const GuardRequest& request) {
  const auto routesOf = [](const std::vector<Term>& terms) {
    IndexSet routes;
    for (const Term& term : terms) routes |= term.routes;
    return routes;
  };
  std::vector<Term> entry = cover(request.wanted, Vocabulary::Entry, request);
  std::vector<Term> returned;
  if (request.mayUseReturned) {
    IndexSet awkward = request.wanted - routesOf(entry);
    for (const Term& term : entry)
      if (term.cube.literals().size() > kMostConditionsJoined) awkward |= term.routes;
    returned = cover(awkward, Vocabulary::Returned, request);
    const IndexSet told = routesOf(returned);
    std::erase_if(entry, [&](const Term& term) { return term.routes.within(told); });
  }
  const IndexSet rest = request.wanted - routesOf(entry) - routesOf(returned);

  std::vector<Guard> guards;
  addGuards(std::move(entry), Vocabulary::Entry, request, guards);
  addGuards(std::move(returned), Vocabulary::Returned, request, guards);
  if (request.mayUseInternals)
    addGuards(cover(rest, Vocabulary::Internal, request), Vocabulary::Internal, request, guards);
  return guards;
}

} // namespace tacit::infer
