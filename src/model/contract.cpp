#include "model/contract.h"

#include "base/digest.h"
#include "model/syntax.h"

namespace tacit::model {

bool hasRole(Contract::Kind kind, Role role) {
  if (role == Role::Invariant) return kind != Contract::Kind::Function;
  return kind == (role == Role::Step ? Contract::Kind::Loop : Contract::Kind::Function);
}

std::string_view roleName(Role role) {
  switch (role) {
  case Role::Requires: return "requires";
  case Role::Ensures: return "ensures";
  case Role::Invariant: return "invariant";
  default: return "step";
  }
}

std::string_view kindName(Contract::Kind kind) {
  switch (kind) {
  case Contract::Kind::Function: return "function";
  case Contract::Kind::Loop: return "loop";
  default: return "type";
  }
}

std::string invariantId(const Contract& contract, const Invariant& invariant) {
  constexpr unsigned kDigits = 8;
  // Printed text, not structure, so that a line read back from a spec has the same id.
  std::string key = contract.name + '\n' + contract.signature + '\n';
  key += std::to_string(contract.ordinal) + '\n' + std::string(roleName(invariant.role)) + '\n';
  key += (invariant.when ? print(*invariant.when) : "") + '\n' + print(invariant.holds);
  return digestOf(key, kDigits);
}

} // namespace tacit::model
