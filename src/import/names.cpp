#include "import/names.h"

#include "import/text.h"
#include "model/syntax.h"

#include <algorithm>

namespace tacit::import {
namespace {

using model::Expr;
using model::Op;

/// Longer chains of fields are flattened, which keeps expressions shallow.
constexpr std::size_t kMaxSteps = 24;

std::optional<Expr> parsed(std::string_view text) {
  try {
    return model::parse(text);
  } catch (const model::SyntaxError&) {
    return std::nullopt;
  }
}

/// Where the next `.`, `->` or `[` outside parentheses starts, from `from` on.
std::size_t nextStep(std::string_view name, std::size_t from) {
  int depth = 0;
  for (std::size_t at = from; at < name.size(); ++at) {
    if (name[at] == '(') ++depth;
    if (name[at] == ')') --depth;
    if (depth == 0 && (name[at] == '.' || name[at] == '[' || name.substr(at, 2) == "->")) return at;
  }
  return name.size();
}

std::optional<Expr> subscript(const Expr& owner, std::string_view step) {
  if (step == "[]" || step == "[..]") return model::member(owner, "each");
  if (!step.ends_with(']')) return std::nullopt;
  const auto index = parseInteger(step.substr(1, step.size() - 2));
  if (!index || *index < 0) return std::nullopt;
  return model::binary(Op::Index, owner, model::integer(*index));
}

std::optional<Expr> field(const Expr& owner, std::string_view step, bool throughReference) {
  const bool arrow = step.starts_with("->");
  step.remove_prefix(arrow ? 2 : 1);
  if (step.ends_with("()")) step.remove_suffix(2);
  if (step.empty()) return std::nullopt;
  return model::member(arrow || throughReference ? model::unary(Op::Deref, owner) : owner,
                       std::string(step));
}

bool isPlace(const Expr& expr) {
  if (expr.is(Op::Deref) || expr.is(Op::Member) || expr.is(Op::Index)) return isPlace(expr[0]);
  return expr.is(Op::Name);
}

} // namespace

std::string_view withoutBrackets(std::string_view name) {
  for (const std::string_view brackets : {"[..]", "[]"}) {
    if (name.ends_with(brackets) && name != brackets) {
      return name.substr(0, name.size() - brackets.size());
    }
  }
  return name;
}

Expr daikonExpression(std::string_view name, const NameSet& references) {
  if (name.starts_with("size(") && name.ends_with("])") &&
      name.find('(', 5) == std::string_view::npos) {
    return model::call(
        "len", {daikonExpression(withoutBrackets(name.substr(5, name.size() - 6)), references)});
  }
  // Kvasir puts the path of its file before the name of a static variable.
  std::size_t at = nextStep(name, name.rfind('/') + 2);
  std::optional<Expr> result = model::name(std::string(name.substr(0, at)));
  for (std::size_t steps = 0; result && at < name.size() && steps < kMaxSteps; ++steps) {
    const std::string_view owner = name.substr(0, at);
    if (name[at] == '[') {
      at = std::min(name.find(']', at), name.size() - 1) + 1;
      result = subscript(*result, name.substr(owner.size(), at - owner.size()));
    } else {
      at = nextStep(name, at + 1);
      const bool isReference = owner == "this" || references.contains(owner);
      result = field(*result, name.substr(owner.size(), at - owner.size()), isReference);
    }
  }
  return result && at >= name.size() ? *result : model::name(std::string(name));
}

Expr csvExpression(std::string_view name) {
  if (sameWord(name, "return")) return model::returned();
  const auto expr = parsed(name);
  const bool usable = expr && isPlace(*expr) && expr->size() <= kMaxSteps &&
                      !expr->contains(Op::Internal) && !expr->contains(Op::Call);
  return usable ? *expr : model::name(std::string(name));
}

Expr UniqueNames::claim(const Expr& wanted) {
  Expr result = wanted;
  for (unsigned copy = 2; !taken_.insert(result).second; ++copy) {
    result = model::name(model::print(wanted) + '_' + std::to_string(copy));
  }
  return result;
}

} // namespace tacit::import
