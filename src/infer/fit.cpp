#include "infer/fit.h"

#include "model/syntax.h"

#include <algorithm>

namespace tacit::infer {
namespace {

using model::Expr;
using model::Op;

/// `scale * output == sum(weights[i] * inputs[i]) + constant`, over addresses in bytes.
struct Solved {
  Position output = 0;
  Int scale = 1;
  std::vector<std::pair<Position, Int>> numbers;
  std::vector<std::pair<Position, Int>> pointers;
  Int constant = 0;
};

Solved solveForLast(const summary::Equation& equation, const summary::Facts& facts) {
  Solved solved{.constant = -equation.constant};
  for (Position at = 0; at < equation.coefficients.size(); ++at)
    if (equation.coefficients[at] != 0) solved.output = at;
  solved.scale = equation.coefficients[solved.output];
  for (Position at = 0; at < solved.output; ++at) {
    if (equation.coefficients[at] == 0) continue;
    auto& inputs = facts.types[at].isPointer() ? solved.pointers : solved.numbers;
    inputs.emplace_back(at, -equation.coefficients[at]);
  }
  return solved;
}

std::optional<Expr> floatSide(const Observation& seen, const Solved& solved) {
  if (solved.scale != 1 || !solved.pointers.empty()) return std::nullopt;
  if (solved.numbers.empty()) return model::real(summary::floatOfOrdered(solved.constant));
  const auto [input, weight] = solved.numbers.front();
  if (solved.numbers.size() > 1 || weight != 1 || solved.constant != 0 ||
      !seen.facts().types[input].isFloat())
    return std::nullopt;
  return seen.meanings()[input];
}

/// Moves a lone pointer or a distance between two into `sum`, and gives the bytes of an element.
Int takePointers(const Observation& seen, Solved& solved, logic::Linear& sum) {
  const auto& types = seen.facts().types;
  const auto& pointers = solved.pointers;
  if (types[solved.output].isPointer()) {
    if (pointers.size() != 1 || solved.scale != 1 || pointers[0].second != 1) return 0;
    sum.terms.push_back({seen.meanings()[pointers[0].first], 1});
    const Int size = types[pointers[0].first].pointeeSize;
    if (solved.numbers.empty() && solved.constant == 0) return 1;
    return size == types[solved.output].pointeeSize ? size : 0;
  }
  if (pointers.empty()) return 1;
  if (pointers.size() != 2 || pointers[0].second != -pointers[1].second) return 0;
  const auto [to, weight] = pointers[pointers[0].second > 0 ? 0 : 1];
  const Position from = pointers[pointers[0].second > 0 ? 1 : 0].first;
  const Int size = types[to].pointeeSize;
  if (size == 0 || size != types[from].pointeeSize) return 0;
  sum.terms.push_back({binary(Op::Sub, seen.meanings()[to], seen.meanings()[from]), weight * size});
  Int common = greatestCommonDivisor(greatestCommonDivisor(size, solved.scale), solved.constant);
  for (const auto& number : solved.numbers) common = greatestCommonDivisor(common, number.second);
  sum.terms.back().coefficient /= common;
  solved.scale /= common;
  return common;
}

std::optional<Expr> rightSide(const Observation& seen, Solved& solved) {
  const summary::Facts& facts = seen.facts();
  const model::Type& type = facts.types[solved.output];
  if (facts.columns[solved.output].nanSeen ||
      std::ranges::any_of(solved.numbers,
                          [&](const auto& n) { return facts.columns[n.first].nanSeen; }))
    return std::nullopt;
  if (type.isFloat()) return floatSide(seen, solved);
  if (solved.numbers.empty() && solved.pointers.empty()) {
    if (type.isPointer() && solved.constant != 0) return std::nullopt;
    return model::literalOf(solved.constant, type);
  }
  logic::Linear sum;
  const Int unit = takePointers(seen, solved, sum);
  if (unit == 0 || solved.constant % unit != 0) return std::nullopt;
  sum.constant = solved.constant / unit;
  for (const auto& [input, weight] : solved.numbers) {
    if (facts.types[input].isFloat() || weight % unit != 0) return std::nullopt;
    sum.terms.push_back({seen.meanings()[input], weight / unit});
  }
  return logic::toExpr(sum, seen.types());
}

} // namespace

bool restsOnLayout(const Observation& seen, const Fit& fit, const CodeHints& hints) {
  // An allocator keeps its blocks at least this far apart, and more than one element.
  constexpr Int kSmallestBlock = 32;
  if (fit.offsetBytes < kSmallestBlock || fit.offset <= 1) return false;
  const auto isStepped = [&](const Expr& leaf) {
    return hints.relates(leaf, model::integer(fit.offset));
  };
  return std::ranges::none_of(leavesOf(fit.holds, seen.types()), isStepped);
}

std::vector<std::pair<Position, Fit>> fitsOf(const Observation& seen) {
  std::vector<std::pair<Position, Fit>> fits;
  for (const summary::Equation& equation : seen.facts().hull.equations()) {
    Solved solved = solveForLast(equation, seen.facts());
    const auto right = rightSide(seen, solved);
    if (!right) continue;
    Expr left = seen.meanings()[solved.output];
    if (solved.scale != 1) left = binary(Op::Mul, model::integer(solved.scale), left);
    Fit fit{.holds = binary(Op::Eq, left, *right)};
    if (!solved.pointers.empty()) {
      const auto [pointer, weight] = solved.pointers.front();
      fit.offsetBytes = magnitude(solved.constant / weight);
      fit.offset = fit.offsetBytes / std::max(seen.facts().types[pointer].pointeeSize, 1U);
    }
    for (const auto& inputs : {solved.pointers, solved.numbers})
      for (const auto& input : inputs) fit.inputs.push_back(input.first);
    fits.emplace_back(solved.output, std::move(fit));
  }
  return fits;
}

} // namespace tacit::infer
