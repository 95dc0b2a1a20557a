#pragma once

#include "logic/simplify.h"

namespace tacit::logic {

/// An argument without the casts that take it to its parameter's type, or that make it wrap.
inline model::Expr withoutConversions(const model::Expr& argument, const TypeOf& types) {
  model::Expr plain = withoutWrapping(argument, types);
  while (plain.is(model::Op::Cast) && plain.text().ends_with('*')) plain = model::Expr(plain[0]);
  return plain;
}

} // namespace tacit::logic
