#include "model/evaluate.h"

#include "model/arithmetic.h"
#include "model/validate.h"

#include <algorithm>
#include <utility>

namespace tacit::model {
namespace {

using SharedElements = std::shared_ptr<const Elements>;

/// Bounds the work of quantifiers, whose ranges come from the program's values.
constexpr std::uint32_t kMostInstances = 1U << 20U;

bool isMissing(const Operand& operand) { return std::holds_alternative<std::monostate>(operand); }

Operand fromTruth(std::optional<bool> truth) { return truth ? Int{*truth} : Operand{}; }

Operand fromValue(std::optional<Value> value) {
  if (!value) return {};
  if (const auto* number = std::get_if<Int>(&*value)) return *number;
  if (const auto* real = std::get_if<double>(&*value)) return *real;
  if (const auto* address = std::get_if<Address>(&*value)) return *address;
  return std::make_shared<const Elements>(std::move(std::get<Elements>(*value)));
}

/// Up to the first zero, as bytes, whatever the sign of the program's `char`.
std::string stringOf(const Elements& elements) {
  std::string bytes;
  for (const auto& element : elements) {
    const Int* code = std::get_if<Int>(&element);
    if (code == nullptr || *code == 0) break;
    bytes += static_cast<char>(*code);
  }
  return bytes;
}

class Evaluator {
public:
  explicit Evaluator(const Environment& environment) : environment_(environment) {}

  Operand valueOf(const Expr& expr) {
    switch (expr.op()) {
    case Op::Unknown: return {};
    case Op::Integer: return expr.value();
    case Op::Float: return expr.real();
    case Op::String: return bytesOf(expr.text());
    case Op::Null: return Address{};
    case Op::Name:
    case Op::Internal:
    case Op::Slot: return ask(expr);
    case Op::Deref:
    case Op::AddressOf:
    case Op::Member:
    case Op::Index:
    case Op::Call: return recordedOrDerived(expr);
    case Op::Negate:
    case Op::Complement: return applyUnary(expr.op(), valueOf(expr[0]));
    case Op::Not:
    case Op::And:
    case Op::Or:
    case Op::Conditional: return logical(expr);
    case Op::Cast: return converted(expr);
    default: return arithmetic(expr);
    }
  }

private:
  static SharedElements bytesOf(const std::string& text) {
    Elements elements;
    for (const char c : text) elements.emplace_back(Int{static_cast<signed char>(c)});
    return std::make_shared<const Elements>(std::move(elements));
  }

  Expr aged(Expr expr) const {
    for (unsigned i = 0; i < olds_; ++i) expr = old(expr);
    return expr;
  }

  Operand ask(const Expr& expr) const {
    return fromValue(olds_ == 0 ? environment_(expr) : environment_(aged(expr)));
  }

  /// Null if they are not known.
  SharedElements elementsOf(const Expr& expr, const std::string& field = {}) {
    const Expr key = field.empty() ? call("elements", {aged(expr)})
                                   : call("elements", {aged(expr), name(field)});
    for (const auto& [known, elements] : sequences_)
      if (known == key) return elements;
    Operand found = expr.is(Op::String) ? bytesOf(expr.text()) : fromValue(environment_(key));
    if (isMissing(found) && field.empty()) found = ask(expr);
    const auto* elements = std::get_if<SharedElements>(&found);
    if (elements == nullptr) return nullptr;
    return sequences_.emplace_back(key, *elements).second;
  }

  /// -1, 0 or 1.
  Operand stringOrder(const Expr& first, const Expr& second) {
    const SharedElements left = elementsOf(first);
    const SharedElements right = elementsOf(second);
    if (!left || !right) return {};
    return Int{std::clamp(stringOf(*left).compare(stringOf(*right)), -1, 1)};
  }

  Operand arithmetic(const Expr& expr) {
    const bool equality = expr.is(Op::Eq) || expr.is(Op::Ne);
    if (equality && (expr[0].is(Op::String) || expr[1].is(Op::String)))
      return applyBinary(expr.op(), stringOrder(expr[0], expr[1]), Int{0});
    const Operand left = valueOf(expr[0]);
    return isMissing(left) ? left : applyBinary(expr.op(), left, valueOf(expr[1]));
  }

  Operand logical(const Expr& expr) {
    const std::optional<bool> first = truthOf(valueOf(expr[0]));
    if (expr.is(Op::Not)) return first ? Int{!*first} : Operand{};
    if (expr.is(Op::Conditional)) return first ? valueOf(expr[*first ? 1 : 2]) : Operand{};
    const bool decisive = expr.is(Op::Or);
    if (first == decisive) return Int{decisive};
    const std::optional<bool> second = truthOf(valueOf(expr[1]));
    return first || second == decisive ? fromTruth(second) : Operand{};
  }

  Operand converted(const Expr& expr) {
    // Only the environment knows the size of a struct.
    if (expr.text().ends_with('*'))
      if (Operand recorded = ask(expr); !isMissing(recorded)) return recorded;
    return applyCast(expr.text(), valueOf(expr[0]));
  }

  Operand recordedOrDerived(const Expr& expr) {
    if (Operand recorded = ask(expr); !isMissing(recorded)) return recorded;
    switch (expr.op()) {
    case Op::Deref: return element(elementsOf(expr[0]), 0);
    case Op::AddressOf: return addressOf(expr[0]);
    case Op::Call: return hasRightArguments(expr) ? called(expr) : Operand{};
    default: break;
    }
    // Each index is evaluated once here, or nested ones would take exponential time.
    const Expr plain = withIndicesEvaluated(expr);
    const bool isField = plain.is(Op::Member);
    const Expr& item = isField ? plain[0] : plain;
    if (item.is(Op::Index) && item[1].is(Op::Integer)) {
      const Expr& sequence = isField ? expr[0][0] : expr[0];
      Operand found = element(elementsOf(sequence, isField ? plain.text() : ""), item[1].value());
      if (!isMissing(found)) return found;
    }
    return plain == expr ? Operand{} : ask(plain);
  }

  /// `a[2 + 1].key` may be known as `a[3].key`.
  Expr withIndicesEvaluated(const Expr& place) {
    if (place.is(Op::Member) || place.is(Op::Deref))
      return place.withOperands({withIndicesEvaluated(place[0])});
    if (!place.is(Op::Index)) return place;
    const Operand index = valueOf(place[1]);
    const Int* position = std::get_if<Int>(&index);
    return place.withOperands(
        {withIndicesEvaluated(place[0]), position != nullptr ? integer(*position) : place[1]});
  }

  static Operand element(const SharedElements& elements, Int position) {
    if (!elements || position < 0 || position >= Int{elements->size()}) return {};
    return std::visit([](auto each) { return Operand{each}; },
                      (*elements)[static_cast<std::size_t>(position)]);
  }

  Operand addressOf(const Expr& place) {
    if (!place.is(Op::Deref) && !place.is(Op::Index)) return {};
    const Operand base = valueOf(place[0]);
    if (!std::holds_alternative<Address>(base)) return {};
    return place.is(Op::Deref) ? base : applyBinary(Op::Add, base, valueOf(place[1]));
  }

  Operand called(const Expr& expr) {
    if (isQuantifier(expr)) return quantified(expr);
    if (expr.isCall("min") || expr.isCall("max")) return extremum(expr);
    if (expr.isCall("strcmp")) return stringOrder(expr[0], expr[1]);
    if (expr.isCall("old")) {
      ++olds_;
      Operand value = valueOf(expr[0]);
      --olds_;
      return value;
    }
    if (!expr.isCall("len") && !expr.isCall("strlen")) return {};
    const SharedElements elements = elementsOf(expr[0]);
    if (!elements) return {};
    return Int{expr.isCall("len") ? elements->size() : stringOf(*elements).size()};
  }

  Operand extremum(const Expr& expr) {
    Operand best = valueOf(expr[0]);
    for (const Expr& argument : expr.operands().subspan(1)) {
      Operand next = valueOf(argument);
      const auto better = truthOf(applyBinary(expr.isCall("min") ? Op::Lt : Op::Gt, next, best));
      if (!better) return {};
      if (*better) best = std::move(next);
    }
    return best;
  }

  Operand quantified(const Expr& expr) {
    const Operand from = valueOf(expr[1]);
    const Operand to = valueOf(expr[2]);
    if (!std::holds_alternative<Int>(from) || !std::holds_alternative<Int>(to)) return {};
    const bool decisive = expr.isCall("exists");
    for (Int k = std::get<Int>(from); k < std::get<Int>(to); ++k) {
      if (++instances_ > kMostInstances) return {};
      const std::optional<bool> truth = truthOf(valueOf(instantiate(expr[3], expr[0], integer(k))));
      if (!truth || *truth == decisive) return fromTruth(truth);
    }
    return Int{!decisive};
  }

  const Environment& environment_;
  /// How many `old`s enclose the part in hand.
  unsigned olds_ = 0;
  std::uint32_t instances_ = 0;
  std::vector<std::pair<Expr, SharedElements>> sequences_;
};

} // namespace

std::optional<Value> evaluate(const Expr& expr, const Environment& environment) {
  const Operand result = Evaluator(environment).valueOf(expr);
  if (const auto* number = std::get_if<Int>(&result)) return *number;
  if (const auto* real = std::get_if<double>(&result)) return *real;
  if (const auto* address = std::get_if<Address>(&result)) return *address;
  if (const auto* elements = std::get_if<SharedElements>(&result)) return **elements;
  return std::nullopt;
}

std::optional<bool> evaluateTruth(const Expr& expr, const Environment& environment) {
  return truthOf(Evaluator(environment).valueOf(expr));
}

} // namespace tacit::model
