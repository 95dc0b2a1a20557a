// From summaries to contracts.
#pragma once

#include "model/contract.h"
#include "summary/point_summary.h"

#include <functional>
#include <string>
#include <vector>

namespace tacit::infer {

struct Options {
  /// Chooses contracts by their name, file, kind and line. Null chooses all.
  std::function<bool(const model::Contract&)> wanted;
  /// Also give the invariants that the default view leaves out, each with its reason.
  bool keepSuppressed = false;
  /// Also give the details, which a spec holds for `tacit check`.
  bool withDetails = false;
  unsigned threads = 1;
};

/// In order of file and line.
std::vector<model::Contract> inferContracts(const summary::Summaries& summaries,
                                            const Options& options);

struct Explanation {
  enum class Verdict : std::uint8_t {
    Shown,
    Implied,
    Suppressed,
    TooFewSamples,
    Falsified,
    NotRecorded,
    Undecided,
  };

  Verdict verdict = Verdict::Undecided;
  model::Role role = model::Role::Ensures;
  /// In words: the line that implies it, a counterexample, the value that is missing.
  std::string detail;
};

/// Says whether `claim` held at the point of `contract`, which was inferred with
/// `keepSuppressed`. With no role, gives one answer for each role that the claim can have.
std::vector<Explanation> explain(const summary::Summaries& summaries,
                                 const model::Contract& contract, std::optional<model::Role> role,
                                 const std::optional<model::Expr>& when, const model::Expr& claim);

} // namespace tacit::infer
