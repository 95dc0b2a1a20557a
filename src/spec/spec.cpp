#include "spec/spec.h"

#include "base/hash.h"
#include "model/syntax.h"

namespace tacit::spec {
namespace {

void visitParts(const model::Expr& expr, const std::function<void(const model::Expr&)>& visit) {
  visit(expr);
  if (!model::isQuantifier(expr)) {
    for (const model::Expr& operand : expr.operands()) visitParts(operand, visit);
    return;
  }
  visitParts(expr[1], visit);
  visitParts(expr[2], visit);
  visitParts(expr[3], [&](const model::Expr& part) {
    if (part != expr[0]) visit(part);
  });
}

} // namespace

std::string claimText(const Line& line) {
  const std::string guard = line.when ? "when " + model::print(*line.when) + ": " : "";
  return std::string(model::roleName(line.role)) + ' ' + guard + model::print(line.holds);
}

std::string shortChecksum(std::string_view text) {
  constexpr unsigned kDigits = 4;
  std::string digits;
  for (std::uint64_t rest = stableHash(text); digits.size() < kDigits; rest /= 16)
    digits += "0123456789abcdef"[rest % 16];
  return digits;
}

std::string tagOf(const Line& line) { return shortChecksum(claimText(line)); }

std::string idOf(const Entry& entry, const Line& line) {
  const Subject& subject = entry.subject;
  return model::invariantId(
      {.name = subject.name, .signature = subject.signature, .ordinal = subject.ordinal},
      {.role = line.role, .when = line.when, .holds = line.holds});
}

std::string titleOf(const Subject& subject) {
  if (subject.kind == model::Contract::Kind::Loop)
    return "loop " + std::to_string(subject.ordinal) + " of " + subject.name;
  return (subject.kind == model::Contract::Kind::Type ? "type " : "") + subject.name;
}

model::Expr firstElementFor(const model::Expr& value) {
  return value.is(model::Op::Index) ? value.withOperands({value[0], model::integer(0)}) : value;
}

void forEachPart(const Line& line, const std::function<void(const model::Expr&)>& visit) {
  if (line.when) visitParts(*line.when, visit);
  visitParts(line.holds, visit);
}

bool mentions(const Entry& entry, Rename::Kind kind, const std::string& name) {
  const model::Op op = kind == Rename::Kind::Field ? model::Op::Member : model::Op::Name;
  bool found = false;
  for (const Line& line : entry.lines)
    forEachPart(line, [&](const model::Expr& part) {
      found = found || (part.is(op) && part.text() == name);
    });
  return found;
}

} // namespace tacit::spec
