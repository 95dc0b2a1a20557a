// The footprints of all the functions in sight, each with those of its callees.
#pragma once

#include "annotate/footprint.h"

namespace tacit::annotate {

class Footprints {
public:
  /// `outlines` must outlive this.
  explicit Footprints(std::span<const Outline> outlines);

  /// Takes a loop's invariant for granted. For before any footprint is asked for.
  void trust(const Function& function, const Loop& loop, const model::Expr& invariant);

  /// Without what it does to its own locals.
  const Footprint& ofFunction(const Outline& outline, const Function& function);
  /// `values` has each local's value at the start of the loop.
  Footprint ofLoop(const Outline& outline, const Function& function, const Code& loop,
                   std::vector<model::Expr> values);

  /// The functions that have been asked for so far, with all that they call.
  std::set<const Function*> reached() const;
  /// What the callers in sight pass to `function`.
  std::vector<SharedArguments> sharedArgumentsOf(const Function& function);

private:
  struct Home {
    const Outline* outline = nullptr;
    const Function* function = nullptr;
  };

  Surroundings surroundingsOf(const Outline& outline, const Function& caller);
  Footprint ofCall(const Home& caller, const Code& call);
  Footprint walked(const Outline& outline, const Function& function);

  std::span<const Outline> outlines_;
  std::multimap<std::string, Home> byIdentity_;
  std::map<const Function*, std::multimap<Int, model::Expr>> invariants_;
  std::map<const Function*, Footprint> known_;
  /// Those whose footprints are still being worked out, outermost first.
  std::vector<const Function*> open_;
};

/// With one place for those that a single one covers, in the order of the code.
std::vector<model::Expr> joinedPlaces(std::span<const model::Expr> places);

} // namespace tacit::annotate
