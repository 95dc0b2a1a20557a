// Decides implication between expressions. Z3 stays behind this header.
#pragma once

#include "model/expr.h"
#include "model/type.h"

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace tacit::logic {

/// The type of a name, place, `old(...)`, `len(...)` or `$name`. An unknown one is an integer.
using TypeOf = std::function<std::optional<model::Type>(const model::Expr&)>;

enum class Answer : std::uint8_t { Yes, No, Undecided };

/// Each distinct name or place is a variable within its type's range. What the solver cannot
/// model exactly is left open, so `Yes` to an implication is always right. The effort is counted in
/// steps, not time, so answers are the same on every machine. One thread at a time.
class Solver {
public:
  Solver();
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver();

  /// Starts on the expressions of another point.
  void setTypes(TypeOf types);

  Answer implies(std::span<const model::Expr> premises, const model::Expr& conclusion);

  /// Values of the variables that make all of `facts` true, if some were found.
  std::optional<std::vector<std::pair<model::Expr, model::Expr>>>
  witness(std::span<const model::Expr> facts);

private:
  class Engine;
  /// Z3 takes milliseconds to start, so it waits for the first real question.
  Engine& engine();

  std::unique_ptr<Engine> engine_;
  TypeOf firstTypes_;
};

} // namespace tacit::logic
