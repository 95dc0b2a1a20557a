#include "model/claim.h"

#include "base/text.h"
#include "model/spelling.h"
#include "model/syntax.h"

#include <algorithm>

namespace tacit::model {
namespace {

class ClaimReader {
public:
  explicit ClaimReader(std::string_view text) : text_(text) { skip(0); }

  Claim read() {
    Claim claim{.role = role()};
    if (keyword() == "when") {
      skip(4);
      claim.when = parsePrefix(text_, at_);
      if (!rest().starts_with(':')) throw SyntaxError("expected ':' after the condition", at_);
      skip(1);
      if (!claim.role) claim.role = role();
    }
    claim.holds = parsePrefix(text_, at_);
    if (trimmed(rest()) == "unchanged")
      claim.holds = binary(Op::Eq, claim.holds, old(claim.holds));
    else if (!rest().empty())
      throw SyntaxError("expected an operator before '" + harmless(nextToken()) + "'", at_);
    return claim;
  }

private:
  std::string_view rest() const { return text_.substr(at_); }

  std::string_view nextToken() const {
    return rest().substr(0, std::max(identifierLength(rest()), firstCodePoint(rest()).bytes));
  }

  void skip(std::size_t bytes) {
    at_ = std::min(text_.find_first_not_of(" \t", at_ + bytes), text_.size());
  }

  /// The next word, unless it reads as a variable, as in `step == 1` and `step - 1 < n`.
  std::string_view keyword() const {
    const std::string_view word = rest().substr(0, identifierLength(rest()));
    const std::string_view after = rest().substr(word.size());
    const std::string_view next = trimmed(after);
    if (after.starts_with('(')) return word;
    if (next.empty() || next == "unchanged" || (after[0] != ' ' && after[0] != '\t')) return {};
    for (const BinaryOperator& each : kBinaryOperators) {
      if (!next.starts_with(each.symbol)) continue;
      const bool mayBePrefix = each.op == Op::Mul || each.op == Op::Sub || each.op == Op::BitAnd;
      return mayBePrefix && !next.substr(1).starts_with(' ') ? word : std::string_view();
    }
    return word;
  }

  std::optional<Role> role() {
    const std::string_view word = keyword();
    const std::optional<Role> found = roleNamed(word);
    if (found) skip(word.size());
    return found;
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

} // namespace

Claim parseClaim(std::string_view text) { return ClaimReader(text).read(); }

std::optional<Role> roleNamed(std::string_view word) {
  for (const Role role : {Role::Requires, Role::Ensures, Role::Invariant, Role::Step})
    if (roleName(role) == word) return role;
  return std::nullopt;
}

std::optional<Expr> unchangedValue(const Expr& holds) {
  if (holds.is(Op::Eq) && holds[1].isCall("old") && holds[1][0] == holds[0]) return holds[0];
  return std::nullopt;
}

} // namespace tacit::model
