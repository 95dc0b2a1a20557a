#include "check/acts.h"

#include "base/text.h"
#include "logic/conversions.h"
#include "model/syntax.h"

namespace tacit::check {
namespace {

using model::Expr;
using model::Op;

Expr asArgument(const logic::Trace& trace, const Expr& value) {
  return logic::withoutConversions(value, [&](const Expr& leaf) -> std::optional<model::Type> {
    const auto found = trace.types.find(leaf);
    return found == trace.types.end() ? std::nullopt : std::optional(found->second);
  });
}

bool isAddressInCode(const Expr& value) {
  return value.is(Op::String) || value.is(Op::AddressOf) || value == model::name("this");
}

NodeId isSameArgument(Compiler& compiler, const Expr& wanted, const Expr& given, Moment moment) {
  ProgramBuilder& builder = compiler.builder();
  if (wanted == (moment == Moment::Exit ? given : logic::withoutOld(given)))
    return builder.constant(1);
  if (wanted.is(Op::String) && (given.is(Op::String) || given.is(Op::Integer)))
    return builder.constant(0);
  const NodeId left = compiler.quietly(wanted, moment);
  const NodeId right = compiler.quietly(given, Moment::Exit);
  const auto sortOf = [&](const Expr& value, NodeId node) -> std::optional<Node::Sort> {
    if (node != kAbsent) return builder.program()[node].sort;
    return isAddressInCode(value) ? std::optional(Node::Sort::Pointer) : std::nullopt;
  };
  const auto first = sortOf(wanted, left);
  const auto second = sortOf(given, right);
  if (first && second && (first == Node::Sort::Pointer) != (second == Node::Sort::Pointer))
    return builder.constant(0);
  // A text that is not a literal is another argument, or the outline would have changed.
  if (wanted.is(Op::String)) return builder.constant(0);
  if (first == Node::Sort::Real && second == Node::Sort::Real)
    return builder.binary(Op::Or, builder.binary(Op::Eq, left, right),
                          builder.binary(Op::Ne, right, right));
  return builder.binary(Op::Eq, left, right);
}

} // namespace

NodeId compileAct(Compiler& compiler, const logic::Trace& trace, const model::Act& act,
                  Moment moment) {
  if (!trace.path.complete || trace.path.steps.empty()) return kAbsent;
  ProgramBuilder& builder = compiler.builder();
  NodeId anyCall = builder.constant(0);
  for (const logic::Step& step : trace.steps) {
    if (step.statement->callee != act.step) continue;
    // It is too long to state, and so is none that a line states.
    if (act.step == model::kStoreStep && step.inputs.front().is(Op::Unknown)) continue;
    NodeId allFound = builder.constant(1);
    for (const Expr& value : act.values) {
      const Expr wanted = asArgument(trace, value);
      NodeId found = builder.constant(0);
      for (const Expr& input : step.inputs)
        found = builder.binary(Op::Or, found,
                               isSameArgument(compiler, wanted, asArgument(trace, input), moment));
      allFound = builder.binary(Op::And, allFound, found);
    }
    anyCall = builder.binary(Op::Or, anyCall, allFound);
  }
  return anyCall;
}

NodeId compileRepeats(ProgramBuilder& builder, const logic::Trace& trace) {
  using End = model::Block::End;
  if (trace.path.steps.empty() || (trace.end != End::Repeat && trace.end != End::Leave))
    return kAbsent;
  return builder.constant(trace.end == End::Repeat ? 1 : 0);
}

std::string actsInWords(const logic::Trace& trace, const std::string& step) {
  const std::string what = step == model::kLoopStep    ? "inner loop"
                           : step == model::kStoreStep ? "store"
                                                       : "call of " + step;
  std::vector<std::string> acts;
  for (const logic::Step& each : trace.steps) {
    if (each.statement->callee != step) continue;
    std::vector<std::string> values;
    for (const Expr& input : each.inputs)
      if (!input.is(Op::Unknown)) values.push_back(model::print(asArgument(trace, input)));
    acts.push_back(what + (values.empty() ? "" : " with ") + joined(values, ", "));
  }
  return acts.empty() ? "no " + what : joined(acts, "; ");
}

} // namespace tacit::check
