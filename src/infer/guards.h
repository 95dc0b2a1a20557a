// Finds short conditions that tell some of a point's routes from the others.
#pragma once

#include "infer/observed_point.h"

#include <map>

namespace tacit::infer {

/// What a guard may speak of, best first.
enum class Vocabulary : std::uint8_t { Entry, Returned, Internal };

struct GuardRequest {
  IndexSet wanted;
  /// Observed routes that the guard must be false on.
  IndexSet against;
  /// Routes that it should be false on, where the vocabulary allows.
  IndexSet avoided;
  /// Unseen routes on which it may as well be true, if that makes it shorter.
  IndexSet harmless;
  bool mayUseReturned = true;
  bool mayUseInternals = true;
};

struct Guard {
  /// Timed. Nothing if no condition is needed.
  std::optional<model::Expr> when;
  Vocabulary vocabulary = Vocabulary::Entry;
  std::size_t conditions = 0;
  /// The observed routes on which it is known to hold.
  IndexSet routes;
  /// The wanted routes on which it may hold, such as those that never test one of its conditions.
  IndexSet reach;
  /// Whether it may also hold on an avoided route that never ran.
  bool speculative = false;
  /// Whether one of those differs by how a loop ended or a call threw, which no guard can say.
  bool missesAnExit = false;
};

class GuardFinder {
public:
  GuardFinder(ObservedPoint& point, logic::Solver& solver) : point_(point), solver_(solver) {}

  /// Keeps even the conditions that others imply, so that each route to be excluded fails one that
  /// it tests itself.
  void keepImplied() { questionsLeft_ = 0; }

  /// Together they cover the wanted routes that can be told from the rest.
  std::vector<Guard> find(const GuardRequest& request);

private:
  struct Term {
    logic::Cube cube;
    IndexSet routes;
    bool speculative = false;
  };

  Vocabulary vocabularyOf(logic::SubjectId subject);
  const IndexSet& excludedBy(const logic::Literal& literal);
  IndexSet contingent(const Route& route);
  std::optional<logic::Literal> returnedLiteral(const Route& route);
  std::optional<Term> separate(std::size_t route, Vocabulary vocabulary,
                               const GuardRequest& request);
  std::vector<Term> cover(const IndexSet& routes, Vocabulary vocabulary,
                          const GuardRequest& request);
  static bool joinTerms(std::vector<Term>& terms);
  Term commonPart(std::span<const Term> terms, std::span<const logic::Literal> pool);
  void dropImplied(Term& term);
  void polish(std::vector<Term>& terms, const IndexSet& harmless);
  model::Expr render(std::span<const Term> terms) const;
  bool implies(const logic::Cube& premise, const model::Expr& conclusion);
  bool shareValues(std::span<const logic::Literal> literals) const;
  void addGuards(std::vector<Term> terms, Vocabulary vocabulary, const GuardRequest& request,
                 std::vector<Guard>& guards);

  ObservedPoint& point_;
  logic::Solver& solver_;
  std::map<logic::Literal, IndexSet> excluded_;
  std::map<logic::SubjectId, Vocabulary> vocabularies_;
  /// The solver is asked only so often for one point, as it merely shortens guards.
  std::size_t questionsLeft_ = 120;
};

} // namespace tacit::infer
