// One line of a contract as a person writes it.
#pragma once

#include "model/contract.h"

#include <optional>
#include <string_view>

namespace tacit::model {

struct Claim {
  std::optional<Role> role;
  std::optional<Expr> when;
  Expr holds;
};

/// Reads `[ROLE] [when GUARD:] [ROLE] EXPRESSION`, in which `x unchanged` means `x == old(x)`.
/// Throws `SyntaxError`.
Claim parseClaim(std::string_view text);

std::optional<Role> roleNamed(std::string_view word);

/// `x`, if `holds` is `x == old(x)`.
std::optional<Expr> unchangedValue(const Expr& holds);

} // namespace tacit::model
