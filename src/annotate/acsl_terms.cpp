#include "annotate/acsl_terms.h"

#include "annotate/intervals.h"
#include "model/spelling.h"
#include "model/syntax.h"
#include "model/validate.h"

#include <cctype>
#include <cmath>

namespace tacit::annotate {

using model::Expr;
using model::Op;

namespace {

using Sort = AcslTerm::Sort;

AcslTerm infix(const AcslTerm& left, Op op, const AcslTerm& right) {
  const model::BinaryOperator& spelling = *model::binaryOperator(op);
  const bool isBitwise = op >= Op::Shl && op <= Op::BitXor;
  // ACSL chains comparisons, and nobody remembers how tightly the bitwise operators bind.
  const int level = model::isComparison(op) ? int{AcslTerm::Relation}
                    : isBitwise             ? AcslTerm::And + 1
                                            : spelling.precedence;
  const int least = isBitwise ? int{AcslTerm::Unary} : op == Op::Or ? AcslTerm::And + 1 : level + 1;
  const bool chainsLeft = left.level == level && !isBitwise && !model::isComparison(op);
  return {.code = left.at(chainsLeft ? level : least) + ' ' + std::string(spelling.symbol) + ' ' +
                  right.at(least),
          .level = level};
}

AcslTerm prefix(const std::string& symbol, const AcslTerm& operand, Sort sort = Sort::Integer) {
  const bool isCast = symbol.starts_with('(');
  return {.code = symbol + operand.at(isCast ? AcslTerm::Unary : AcslTerm::Atom),
          .sort = sort,
          .level = AcslTerm::Unary};
}

AcslTerm number(Int value) {
  return {.code = toString(value), .level = value < 0 ? AcslTerm::Unary : AcslTerm::Atom};
}

AcslTerm asReal(const AcslTerm& term, Sort sort) {
  if (term.sort == Sort::Pointer) throw Obstacle("it mixes pointers and floats");
  return term.sort == sort ? term
                           : prefix(sort == Sort::Float ? "(float)" : "(double)", term, sort);
}

/// ACSL's own operators work on real numbers, so the rounding of C needs its built-in functions.
AcslTerm floating(Op op, const AcslTerm& left, const AcslTerm& right, Sort sort) {
  static const std::map<Op, std::string> names{
      {Op::Add, "add"}, {Op::Sub, "sub"}, {Op::Mul, "mul"}, {Op::Div, "div"}, {Op::Lt, "lt"},
      {Op::Le, "le"},   {Op::Gt, "gt"},   {Op::Ge, "ge"},   {Op::Eq, "eq"},   {Op::Ne, "ne"}};
  if (!names.contains(op)) throw Obstacle("it has a part that ACSL cannot compute");
  return {.code = '\\' + names.at(op) + (sort == Sort::Float ? "_float(" : "_double(") +
                  asReal(left, sort).code + ", " + asReal(right, sort).code + ')',
          .sort = sort};
}

bool fitsAFloat(const Expr& expr, const AcslTerm& term) {
  if (expr.is(Op::Float)) return static_cast<float>(expr.real()) == expr.real();
  return term.sort == Sort::Float || (expr.is(Op::Integer) && magnitude(expr.value()) < 1 << 24);
}

AcslTerm asBytes(const AcslTerm& pointer) {
  if (pointer.code == "\\null" || (pointer.type != nullptr && pointer.type->name == "char"))
    return pointer;
  return prefix("(char *)", pointer, Sort::Pointer);
}

/// With octal escapes for all that could end the comment or that ACSL reads as a space.
std::string literalText(std::string_view bytes) {
  std::string code = "\"";
  for (const unsigned char byte : bytes) {
    if (byte < 0x80 && (std::isalnum(byte) != 0 || byte == ' '))
      code += static_cast<char>(byte);
    else
      code += {'\\', static_cast<char>('0' + (byte >> 6U)),
               static_cast<char>('0' + ((byte >> 3U) & 7U)), static_cast<char>('0' + (byte & 7U))};
  }
  return code + '"';
}

const Expr& withoutPointerCast(const Expr& expr) {
  return expr.is(Op::Cast) && expr.text().ends_with('*') ? withoutPointerCast(expr[0]) : expr;
}

bool isCondition(const Expr& expr) {
  return expr.is(Op::Not) || expr.is(Op::And) || expr.is(Op::Or) || model::isComparison(expr.op());
}

} // namespace

AcslTerm AcslTranslator::predicate(const Expr& expr) {
  if (expr.is(Op::Integer)) return {.code = expr.value() != 0 ? "\\true" : "\\false"};
  if (model::isQuantifier(expr)) return quantified(expr);
  if (expr.is(Op::Not) && (isCondition(expr[0]) || model::isQuantifier(expr[0])))
    return prefix("!", predicate(expr[0]));
  if (expr.is(Op::And) || expr.is(Op::Or)) {
    const AcslTerm left = predicate(expr[0]);
    return infix(left, expr.op(), predicate(expr[1]));
  }
  if (model::isComparison(expr.op())) return compared(expr);
  return compared(expr.is(Op::Not) ? model::binary(Op::Eq, expr[0], model::integer(0))
                                   : model::binary(Op::Ne, expr, model::integer(0)));
}

AcslTerm AcslTranslator::quantified(const Expr& expr) {
  if (!model::hasRightArguments(expr)) throw Obstacle("it has a part that ACSL cannot compute");
  // ACSL's binder would capture a namesake in the bounds.
  std::string name = expr[0].text();
  const auto isTaken = [&] {
    return expr[1].contains(model::name(name)) || expr[2].contains(model::name(name)) ||
           (name != expr[0].text() && expr[3].contains(model::name(name)));
  };
  while (isTaken()) name += '_';
  const std::string bounds = integer(expr[1]).at(AcslTerm::Relation + 1) + " <= " + name + " < " +
                             integer(expr[2]).at(AcslTerm::Relation + 1);
  bound_.push_back(name);
  const AcslTerm body = predicate(model::instantiate(expr[3], expr[0], model::name(name)));
  bound_.pop_back();
  return {.code = '\\' + expr.text() + " integer " + name + "; " + bounds +
                  (expr.isCall("forall") ? " ==> " : " && ") + body.at(AcslTerm::And),
          .level = AcslTerm::Binder};
}

AcslTerm AcslTranslator::compared(const Expr& expr) {
  const Op op = expr.op();
  if (expr[0].is(Op::String) || expr[1].is(Op::String))
    return compared(
        model::binary(op, model::call("strcmp", {expr[0], expr[1]}), model::integer(0)));
  if (expr[0].isCall("strcmp") && expr[1] == model::integer(0) && model::hasRightArguments(expr[0]))
    return infix({"strcmp(" + text(expr[0][0]).code + ", " + text(expr[0][1]).code + ')'}, op,
                 number(0));
  AcslTerm left = value(withoutPointerCast(expr[0]));
  AcslTerm right = value(withoutPointerCast(expr[1]));
  if (left.isReal() || right.isReal()) {
    const auto isLiteral = [](const Expr& each) {
      return each.is(Op::Float) || each.is(Op::Integer);
    };
    // That a result is a term of the code stays true for NaN only with ACSL's own equality.
    if (op == Op::Eq && scope_.kind != AcslScope::Kind::Entry && left.isReal() && right.isReal() &&
        std::ranges::none_of(expr.operands(), isLiteral))
      return infix(left, op, right);
    const bool isSingle = fitsAFloat(expr[0], left) && fitsAFloat(expr[1], right);
    return floating(op, left, right, isSingle ? Sort::Float : Sort::Double);
  }
  if (left.sort != Sort::Pointer && right.sort != Sort::Pointer) return infix(left, op, right);
  for (AcslTerm* side : {&left, &right}) {
    if (side->code == "0") *side = {"\\null", Sort::Pointer};
    if (side->sort != Sort::Pointer) throw Obstacle("it takes an address for a number");
  }
  const bool areAlike =
      left.code == "\\null" || right.code == "\\null" ||
      (left.type != nullptr && right.type != nullptr && left.type->name == right.type->name);
  return areAlike ? infix(left, op, right) : infix(asBytes(left), op, asBytes(right));
}

AcslTerm AcslTranslator::value(const Expr& expr) {
  if (isCondition(expr))
    return chosen({Op::Conditional, {expr, model::integer(1), model::integer(0)}});
  switch (expr.op()) {
  case Op::Integer: return number(expr.value());
  case Op::Float:
    if (!std::isfinite(expr.real())) throw Obstacle("it names an infinity or NaN");
    return prefix("(double)", {.code = model::print(expr), .level = AcslTerm::Unary}, Sort::Double);
  case Op::Null: return {"\\null", Sort::Pointer};
  case Op::Internal: throw Obstacle("it needs a $value from inside the call");
  case Op::Complement: return prefix("~", integer(expr[0]));
  case Op::Negate: {
    const AcslTerm operand = value(expr[0]);
    if (!operand.isReal()) return prefix("-", integer(expr[0]));
    return {(operand.sort == Sort::Float ? "\\neg_float(" : "\\neg_double(") + operand.code + ')',
            operand.sort};
  }
  case Op::Cast: return converted(expr);
  case Op::Conditional: return chosen(expr);
  case Op::AddressOf: {
    AcslTerm object = place(expr[0]);
    if (object.sort == Sort::Pointer && expr[0].is(Op::Name)) return object;
    if (object.sort != Sort::Object || object.code.starts_with('\\'))
      throw Obstacle("it takes the address of a value");
    AcslTerm address = prefix("&", object, Sort::Pointer);
    address.type = object.type;
    return address;
  }
  case Op::Call: return called(expr);
  default: break;
  }
  if (model::binaryOperator(expr.op()) != nullptr) return arithmetic(expr);

  AcslTerm term = place(expr);
  if (term.sort != Sort::Object) return term;
  const SourceType& type = *term.type;
  if (type.isVolatile) throw Obstacle("it reads something volatile or atomic");
  if (type.is(SourceType::Kind::Array))
    return {'&' + term.code + "[0]", Sort::Pointer, type.target, AcslTerm::Unary};
  if (!type.isScalar()) throw Obstacle("it needs the value of a whole object");
  term.type = type.target;
  term.sort = type.is(SourceType::Kind::Pointer)  ? Sort::Pointer
              : !type.is(SourceType::Kind::Float) ? Sort::Integer
              : type.size == sizeof(float)        ? Sort::Float
                                                  : Sort::Double;
  return term;
}

AcslTerm AcslTranslator::integer(const Expr& expr) {
  AcslTerm term = value(expr);
  if (term.sort != Sort::Integer) throw Obstacle("it takes an address or a float for an integer");
  return term;
}

AcslTerm AcslTranslator::arithmetic(const Expr& expr) {
  AcslTerm left = value(expr[0]);
  AcslTerm right = value(expr[1]);
  if (left.isReal() || right.isReal()) return floating(expr.op(), left, right, Sort::Double);
  if (left.sort == Sort::Integer && right.sort == Sort::Integer)
    return infix(left, expr.op(), right);
  if (expr.is(Op::Add) && left.sort == Sort::Integer) std::swap(left, right);
  const bool isDifference = expr.is(Op::Sub) && right.sort == Sort::Pointer;
  if ((!expr.is(Op::Add) && !expr.is(Op::Sub)) || left.sort != Sort::Pointer ||
      (right.sort == Sort::Pointer && !isDifference))
    throw Obstacle("it takes an address for a number");
  const auto isOpaque = [](const AcslTerm& pointer) {
    return pointer.type == nullptr || pointer.type->size == 0;
  };
  if (isDifference && (isOpaque(left) || isOpaque(right) || left.type->name != right.type->name)) {
    if (!isOpaque(left) && left.type->size != 1) throw Obstacle("it subtracts unlike pointers");
    return infix(asBytes(left), Op::Sub, asBytes(right));
  }
  if (isOpaque(left)) left = left.code.starts_with("(char *)") ? left : asBytes(left);
  AcslTerm result = infix(left, expr.op(), right);
  if (isDifference) return result;
  return {result.code, Sort::Pointer, left.type, result.level};
}

AcslTerm AcslTranslator::converted(const Expr& expr) {
  const std::string& target = expr.text();
  if (target == "float" && expr[0].op() >= Op::Add && expr[0].op() <= Op::Div) {
    // Rounding such a result first to a double changes nothing.
    const AcslTerm left = value(expr[0][0]);
    const AcslTerm right = value(expr[0][1]);
    if ((left.isReal() || right.isReal()) && fitsAFloat(expr[0][0], left) &&
        fitsAFloat(expr[0][1], right))
      return floating(expr[0].op(), left, right, Sort::Float);
  }
  const AcslTerm operand = value(expr[0]);
  if (target == "float" || target == "double")
    return asReal(operand, target == "float" ? Sort::Float : Sort::Double);
  if (target.ends_with('*')) {
    if (operand.sort != Sort::Pointer || model::pointeeSizeOf(target) != 1)
      throw Obstacle("it computes with a pointer that is cast");
    return asBytes(operand);
  }
  const std::optional<model::Type> type = model::integerTypeNamed(target);
  if (!type) throw Obstacle("it has a part that ACSL cannot compute");
  if (type->kind == model::Type::Kind::Bool)
    return value(model::binary(Op::Ne, expr[0], model::integer(0)));
  if (operand.sort == Sort::Pointer) throw Obstacle("it takes an address for a number");
  static const std::map<unsigned, std::string> widths{
      {8, "char"}, {16, "short"}, {32, "int"}, {64, "long long"}};
  if (type->isSigned && type->bits == 8) return prefix("(signed char)", operand);
  if (const auto name = widths.find(type->bits); name != widths.end()) {
    return prefix((type->isSigned ? "(" : "(unsigned ") + name->second + ')', operand);
  }
  if (type->bits > 64 || operand.isReal()) throw Obstacle("it has a part that ACSL cannot compute");
  const AcslTerm mask = number((Int{1} << type->bits) - 1);
  if (!type->isSigned) return infix(operand, Op::BitAnd, mask);
  const AcslTerm half = number(-type->lowest());
  return infix(infix(infix(operand, Op::Add, half), Op::BitAnd, mask), Op::Sub, half);
}

AcslTerm AcslTranslator::chosen(const Expr& expr) {
  const AcslTerm condition = predicate(expr[0]);
  if (condition.code.find(" integer ") != std::string::npos)
    throw Obstacle("it uses a quantifier as a number");
  AcslTerm ifTrue = value(expr[1]);
  AcslTerm ifFalse = value(expr[2]);
  if (ifTrue.isReal() || ifFalse.isReal()) {
    const Sort sort = ifTrue.sort == ifFalse.sort ? ifTrue.sort : Sort::Double;
    ifTrue = asReal(ifTrue, sort);
    ifFalse = asReal(ifFalse, sort);
  }
  if (ifTrue.sort != ifFalse.sort) throw Obstacle("it takes an address for a number");
  if (ifTrue.sort == Sort::Pointer && ifTrue.type != ifFalse.type) {
    ifTrue = asBytes(ifTrue);
    ifFalse = asBytes(ifFalse);
  }
  return {condition.at(AcslTerm::Or) + " ? " + ifTrue.at(AcslTerm::Or) + " : " +
              ifFalse.at(AcslTerm::Or),
          ifTrue.sort, ifTrue.type, AcslTerm::Binder};
}

AcslTerm AcslTranslator::called(const Expr& expr) {
  if (isOpenEnd(expr)) {
    if (expr.operands().empty()) throw Obstacle("nothing in the code bounds a pointer that moves");
    return integer(expr[0]);
  }
  if (isRange(expr))
    return {.code = integer(expr[0]).at(AcslTerm::Relation) + " .. " +
                    integer(expr[1]).at(AcslTerm::Relation),
            .level = AcslTerm::Binder};
  if (isDecayed(expr)) return value(expr[0]);
  if (expr.isCall("start")) {
    const AcslTerm now = value(expr[0]);
    return {"\\at(" + now.code + ", LoopEntry)", now.sort, now.type};
  }
  if (!model::hasRightArguments(expr)) throw Obstacle("it has a part that ACSL cannot compute");
  if (model::isQuantifier(expr)) throw Obstacle("it uses a quantifier as a number");
  if (expr.isCall("old")) return earlier(expr[0]);
  if (expr.isCall("strlen")) return {"strlen(" + text(expr[0]).code + ')'};
  if (expr.isCall("strcmp")) {
    const auto order = [&](Op op) { return model::binary(op, expr, model::integer(0)); };
    return chosen({Op::Conditional, {order(Op::Lt), model::integer(-1), order(Op::Gt)}});
  }
  if (!expr.isCall("min") && !expr.isCall("max"))
    throw Obstacle("it takes the length of a list or container");
  AcslTerm best = integer(expr[0]);
  for (const Expr& next : expr.operands().subspan(1))
    best = {'\\' + expr.text() + '(' + best.code + ", " + integer(next).code + ')'};
  return best;
}

AcslTerm AcslTranslator::text(const Expr& expr) {
  if (expr.is(Op::String)) return {literalText(expr.text()), Sort::Pointer};
  if (expr.isCall("old")) throw Obstacle("it compares a string with an earlier one");
  const AcslTerm pointer = value(expr);
  if (pointee(pointer).type->size != 1)
    throw Obstacle("it reads a string of something but characters");
  return asBytes(pointer);
}

} // namespace tacit::annotate
