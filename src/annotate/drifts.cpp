#include "annotate/footprint.h"

namespace tacit::annotate {
namespace {

const Code& unconverted(const Code& code) {
  return code.is(Code::Kind::Conversion) ? unconverted(code.parts[0]) : code;
}

Drift driftOf(const Code& assignment) {
  const Code& target = assignment.parts[0];
  model::Op op = assignment.op;
  const Code* step = &unconverted(assignment.parts[1]);
  if (op == model::Op::Unknown && step->is(Code::Kind::Operator) && step->parts.size() == 2) {
    const Code& left = unconverted(step->parts[0]);
    if (!left.is(Code::Kind::Local) || left.value != target.value) return Drift::Any;
    op = step->op;
    step = &unconverted(step->parts[1]);
  }
  const bool wrapsSoon = target.type->size < sizeof(int);
  if (!step->is(Code::Kind::Constant) || step->value < 0 || wrapsSoon ||
      target.type->is(SourceType::Kind::Float))
    return Drift::Any;
  return op == model::Op::Add ? Drift::Up : op == model::Op::Sub ? Drift::Down : Drift::Any;
}

void addDrifts(const Listing& listing, const Code& code, std::map<std::size_t, Drift>& drifts) {
  for (const Code& part : code.parts) addDrifts(listing, part, drifts);
  if (!code.isAssignment() || !code.parts[0].is(Code::Kind::Local)) return;
  const auto slot = static_cast<std::size_t>(code.parts[0].value);
  if (!listing.locals[slot].isInRegister) return;
  const Drift drift = driftOf(code);
  if (Drift& known = drifts.try_emplace(slot, drift).first->second; known != drift)
    known = Drift::Any;
}

} // namespace

std::map<std::size_t, Drift> driftsIn(const Listing& listing, const Code& code) {
  std::map<std::size_t, Drift> drifts;
  addDrifts(listing, code, drifts);
  return drifts;
}

} // namespace tacit::annotate
