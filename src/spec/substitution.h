#pragma once

#include "spec/spec.h"

namespace tacit::spec {

/// Replacements that all happen at once, so that two names can change places.
struct Substitution {
  std::map<model::Expr, model::Expr> parts;
  std::map<std::string, std::string> fields;

  model::Expr operator()(const model::Expr& expr) const;
  Line operator()(Line line) const;
};

} // namespace tacit::spec
