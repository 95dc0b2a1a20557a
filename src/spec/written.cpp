#include "spec/written.h"

#include "model/syntax.h"
#include "spec/substitution.h"
#include "spec/text.h"

namespace tacit::spec {
namespace {

using model::Expr;
using model::Op;

Substitution standardLimits() {
  Substitution limits;
  const auto define = [&](const std::string& name, Int value) {
    limits.parts.emplace(model::name(name), model::integer(value, name));
  };
  for (const auto& [type, bits] : {std::pair<std::string, unsigned>("INT8", 8),
                                   {"INT16", 16},
                                   {"INT32", 32},
                                   {"INT64", 64},
                                   {"SHRT", 16},
                                   {"INT", 32},
                                   {"LONG", 64},
                                   {"LLONG", 64}}) {
    define(type + "_MIN", -(Int{1} << (bits - 1)));
    define(type + "_MAX", (Int{1} << (bits - 1)) - 1);
    define('U' + type + "_MAX", (Int{1} << bits) - 1);
  }
  define("UCHAR_MAX", UINT8_MAX);
  define("SIZE_MAX", SIZE_MAX);
  return limits;
}

bool isOrdering(const Expr& expr) { return expr.op() >= Op::Lt && expr.op() <= Op::Ge; }

} // namespace

Line withStandardLimits(const Line& line) {
  static const Substitution kLimits = standardLimits();
  return kLimits(line);
}

void refuseSlips(const Line& line, model::Contract::Kind kind) {
  const bool hasResult =
      kind == model::Contract::Kind::Function && line.role == model::Role::Ensures;
  forEachPart(line, [&](const Expr& part) {
    if (part == model::returned() && !hasResult)
      throw model::SyntaxError("only an 'ensures' line can speak of 'return'",
                               offsetOf(line.source, "return"));
    if (isOrdering(part) && isOrdering(part[0]))
      throw model::SyntaxError(
          "as in C, comparisons do not chain; write '" +
              model::print(binary(Op::And, part[0], part.withOperands({part[0][1], part[1]}))) +
              "'",
          offsetOf(line.source, model::print(part[0][0])));
  });
}

} // namespace tacit::spec
