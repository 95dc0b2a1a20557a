// Other tools' variable names as expressions that print and parse back.
#pragma once

#include "model/expr.h"

#include <set>
#include <string>
#include <string_view>

namespace tacit::import {

using NameSet = std::set<std::string, std::less<>>;

/// Reads Daikon's `size(a[])`, `a.b`, `a->b`, `a[0]`, `a.getClass()` and `a[..].b`, which gives
/// `a.each.b`. A dot after `this` or after one of `references` is an arrow.
model::Expr daikonExpression(std::string_view name, const NameSet& references);

/// `a` for `a[..]` or `a[]`; any other name as it is.
std::string_view withoutBrackets(std::string_view name);

/// A place such as `*p` or `s[i + 1]` stays one; other text is a name as it stands.
model::Expr csvExpression(std::string_view name);

/// Keeps apart variables whose names would come out the same.
class UniqueNames {
public:
  /// `wanted` if it is free, else a new name like it.
  model::Expr claim(const model::Expr& wanted);

private:
  std::set<model::Expr> taken_;
};

} // namespace tacit::import
