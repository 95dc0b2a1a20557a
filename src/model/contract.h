// What inference says of a program.
#pragma once

#include "model/expr.h"
#include "model/point.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tacit::model {

enum class Role : std::uint8_t { Requires, Ensures, Invariant, Step };

/// Why an invariant that held is left out of the default view.
enum class Suppression : std::uint8_t {
  None,
  TooFewSamples, ///< It fails the test of confidence.
  Implied,       ///< By its type, its guard, a type's invariant, a callee or another line.
  Idle,          ///< It says nothing of what the code does, such as a loop's fixed variables.
  Unwieldy,      ///< Too long to read, or beyond the lines that a point may show.
  Detail,        ///< Not shown either, but saved for `tacit check`. Only inferred on request.
};

struct Invariant {
  Role role = Role::Ensures;
  std::optional<Expr> when;
  Expr holds;
  /// The calls or iterations that support it.
  std::uint64_t samples = 0;
  /// Higher is more worth reading.
  double rank = 0;
  Suppression suppression = Suppression::None;
  /// For a suppressed one, in words: "implied by `n > 0`".
  std::string reason;
};

/// On how many of the observed paths a contract gives an output's exact value.
struct OutputCoverage {
  Expr output;
  std::uint32_t covered = 0;
  std::uint32_t paths = 0;
};

struct Contract {
  enum class Kind : std::uint8_t { Function, Loop, Type };

  Kind kind = Kind::Function;
  std::string name;
  std::string signature;
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t ordinal = 0;
  /// One build's description. Null for a type, whose invariants speak of `this->field`.
  PointPtr point;

  std::uint64_t samples = 0;
  /// Of those, the calls or iterations that never ended.
  std::uint64_t unfinished = 0;
  std::uint64_t pathsSeen = 0;
  /// The paths through the body, feasible or not. Zero if unknown; saturates at `UINT64_MAX`.
  std::uint64_t pathsPossible = 0;

  /// In reading order: by role, unguarded first, and those with one guard together.
  std::vector<Invariant> invariants;
  std::vector<OutputCoverage> coverage;
  /// Explains each `$name` that an invariant uses. The keys include the `$`.
  std::map<std::string, std::string> internals;
  /// What was capped, sampled or given up at this point.
  std::vector<std::string> notes;
};

/// A function has `requires` and `ensures`, a loop `invariant` and `step`, a type `invariant`.
bool hasRole(Contract::Kind kind, Role role);

std::string_view roleName(Role role);
std::string_view kindName(Contract::Kind kind);

/// Comes from the point and the claim, not from lines or folders, so moving code keeps it.
std::string invariantId(const Contract& contract, const Invariant& invariant);

} // namespace tacit::model
