#include "check/evidence.h"

#include "check/acts.h"
#include "check/machine.h"
#include "model/syntax.h"

#include <algorithm>
#include <cmath>

namespace tacit::check {
namespace {

using model::Expr;
using model::Op;

class Witness {
public:
  Witness(const model::Point& point, const RouteKey& key, std::span<const model::Word> values)
      : point_(point), key_(key), values_(values), trace_(traceOf(point, key).value()),
        compiler_(point, trace_, key.words, key.extent != RouteKey::Extent::Unfinished) {}

  Evidence explain(const Obligation& obligation) && {
    const Expr culprit = falsePart(obligation.invariant.holds, obligation.moment());
    addComparison(culprit, obligation.moment());
    addConduct(culprit);
    addValues(culprit, obligation.moment());
    const bool isOfType = obligation.entry->subject.kind == model::Contract::Kind::Type;
    if (obligation.invariant.when)
      addValues(*obligation.invariant.when, isOfType ? obligation.moment() : Moment::Entry);
    return std::move(evidence_);
  }

private:
  Machine machine() { return {compiler_.builder().program(), point_, key_.words, values_}; }

  model::Operand valueOf(const Expr& expr, Moment moment) {
    const NodeId node = compiler_.compile(expr, moment);
    return machine().valueOf(node);
  }

  bool isFalse(const Expr& expr, Moment moment) {
    return !model::truthOf(valueOf(expr, moment)).value_or(true);
  }

  static bool isTestForNan(const Expr& part) {
    return part.is(Op::And) ? isTestForNan(part[0]) : part.is(Op::Ne) && part[0] == part[1];
  }

  /// The conjunct, or the instance of a `forall`, that is to blame.
  Expr falsePart(const Expr& claim, Moment moment) {
    if (claim.is(Op::And)) return falsePart(claim[isFalse(claim[0], moment) ? 0 : 1], moment);
    if (claim.is(Op::Or) && isTestForNan(claim[1])) return claim[0];
    if (!claim.isCall("forall")) return claim;
    const model::Operand from = valueOf(claim[1], moment);
    if (!std::holds_alternative<Int>(from)) return claim;
    for (Int k = std::get<Int>(from), end = k + wire::kMaxSequenceLength; k <= end; ++k) {
      const Expr instance = instantiate(claim[3], claim[0], model::integer(k));
      if (isFalse(instance, moment)) return falsePart(instance, moment);
    }
    return claim;
  }

  model::Type typeOf(NodeId id) {
    const Node& node = compiler_.builder().program()[id];
    if (node.kind == Node::Kind::Conditional) return typeOf(node.b);
    if (node.kind == Node::Kind::Element) return point_.sequences[node.a].element;
    if (node.kind == Node::Kind::Signed || node.kind == Node::Kind::Unsigned)
      return point_.columns[trace_.path.columns[node.a]].type;
    return node.sort == Node::Sort::Pointer ? model::Type{.kind = model::Type::Kind::Pointer}
                                            : model::Type{};
  }

  /// Spelled as a value of the type of `like`.
  std::optional<NamedValue> named(const Expr& expr, const Expr& like, Moment moment) {
    const model::Operand value = valueOf(expr, moment);
    if (const auto* real = std::get_if<double>(&value)) {
      const std::string text = std::isnan(*real) ? "NaN" : model::print(model::real(*real));
      return NamedValue{model::print(expr), *real, text};
    }
    const Int* number = std::get_if<Int>(&value);
    if (number == nullptr) return std::nullopt;
    const model::Type type = typeOf(compiler_.compile(like, moment));
    const bool fits = !type.isFloat() && *number >= type.lowest() && *number <= type.highest();
    const std::string text = fits ? model::print(literalOf(*number, type)) : toString(*number);
    return NamedValue{model::print(expr), *number, text};
  }

  void addComparison(const Expr& claim, Moment moment) {
    if (!isComparison(claim.op()) || claim[0].isCall("strcmp")) return;
    const auto left = named(claim[0], claim[0], moment);
    const auto right = named(claim[1], claim[0], moment);
    if (!left || !right) return;
    const Expr shown = model::name("_");
    const auto against = [&](Op op, const std::string& text) {
      std::string line = model::print(binary(op, claim[0], shown));
      line.pop_back();
      return line + text;
    };
    evidence_.expected = against(claim.op(), right->text);
    evidence_.actual = against(Op::Eq, left->text);
  }

  void addConduct(const Expr& claim) {
    const bool isDenied = claim.is(Op::Not);
    const Expr& conduct = isDenied ? claim[0] : claim;
    if (const auto act = model::actOf(conduct)) {
      evidence_.expected = model::print(claim);
      evidence_.actual = actsInWords(trace_, act->step);
    } else if (conduct.isCall("repeats")) {
      evidence_.expected = isDenied ? "the loop is left" : "the loop goes round again";
      evidence_.actual = isDenied ? "it goes round again" : "it is left";
    }
  }

  void add(std::optional<NamedValue> value) {
    if (value && std::ranges::count(evidence_.values, value->name, &NamedValue::name) == 0)
      evidence_.values.push_back(std::move(*value));
  }

  void addText(const Expr& expr, Moment moment) {
    const auto sequence = expr.is(Op::String) ? std::nullopt : compiler_.textOf(expr, moment);
    if (const auto text = sequence ? machine().textOf(*sequence) : std::nullopt)
      add(NamedValue{model::print(expr), *text, model::print(model::stringLiteral(*text))});
  }

  void addValues(const Expr& expr, Moment moment) {
    const auto isText = [](const Expr& operand) { return operand.is(Op::String); };
    if (const auto act = model::actOf(expr)) {
      for (const Expr& value : act->values) addValues(value, moment);
    } else if (expr.isCall("strcmp") || std::ranges::any_of(expr.operands(), isText)) {
      for (const Expr& operand : expr.operands()) addText(operand, moment);
    } else if (isPlace(expr) || expr.isCall("old")) {
      add(named(expr, expr, moment));
      if (expr.is(Op::Index)) addValues(expr[1], moment);
    } else {
      const auto operands = isQuantifier(expr) ? expr.operands().subspan(1, 2) : expr.operands();
      for (const Expr& operand : operands) addValues(operand, moment);
    }
  }

  const model::Point& point_;
  const RouteKey& key_;
  std::span<const model::Word> values_;
  logic::Trace trace_;
  Compiler compiler_;
  Evidence evidence_;
};

} // namespace

Evidence evidenceOf(const model::Point& point, const RouteKey& key, const Obligation& obligation,
                    std::span<const model::Word> values) {
  return Witness(point, key, values).explain(obligation);
}

} // namespace tacit::check
