#include "base/text.h"
#include "model/spelling.h"
#include "model/syntax.h"
#include "model/validate.h"

#include <algorithm>

namespace tacit::model {
namespace {

// Together these bound the depth of every walk over a parsed expression.
constexpr unsigned kDeepestNesting = 256;
constexpr std::uint32_t kMostParsedNodes = 4000;

struct Signature {
  std::string_view function;
  std::string_view usage;
};

constexpr auto kSignatures = std::to_array<Signature>({
    {"old", "old(e)"},
    {"strlen", "strlen(s)"},
    {"strcmp", "strcmp(s, t)"},
    {"len", "len(v)"},
    {"min", "min(a, b)"},
    {"max", "max(a, b)"},
    {"forall", "forall(k, lo, hi, e)"},
    {"exists", "exists(k, lo, hi, e)"},
    {"called", "called(\"f\", a, b)"},
    {"entered", "entered(a, b)"},
    {"stored", "stored(a)"},
    {"repeats", "repeats()"},
});

class Parser {
public:
  Parser(std::string_view text, std::size_t offset) : text_(text), at_(offset) { skipSpace(); }

  std::size_t offset() const { return at_; }

  Expr expression() {
    descend();
    Expr result = binaryChain(1);
    if (take("?")) {
      Expr ifTrue = expression();
      expect(":");
      result = bounded({Op::Conditional, {result, ifTrue, expression()}});
    }
    --depth_;
    return result;
  }

  [[noreturn]] void failExpecting(const std::string& wanted) const {
    if (rest().empty()) throw SyntaxError("expected " + wanted + " at the end", at_);
    if (rest().starts_with('=') && !rest().starts_with("=="))
      throw SyntaxError("'=' assigns; compare with '=='", at_);
    const std::size_t length = std::max(identifierLength(rest()), firstCodePoint(rest()).bytes);
    throw SyntaxError("expected " + wanted + " before '" + harmless(rest().substr(0, length)) + "'",
                      at_);
  }

private:
  std::string_view rest() const { return text_.substr(at_); }

  void skipSpace() { at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size()); }

  std::string advance(std::size_t length) {
    std::string taken(rest().substr(0, length));
    at_ += length;
    skipSpace();
    return taken;
  }

  bool take(std::string_view symbol) {
    if (!rest().starts_with(symbol)) return false;
    advance(symbol.size());
    return true;
  }

  void expect(std::string_view symbol) {
    if (!take(symbol)) failExpecting("'" + std::string(symbol) + "'");
  }

  void descend() {
    if (++depth_ > kDeepestNesting)
      throw SyntaxError("this expression is nested too deeply; split it", at_);
  }

  Expr bounded(Expr expr) const {
    if (expr.size() > kMostParsedNodes)
      throw SyntaxError("this expression is too long; split it", at_);
    return expr;
  }

  const BinaryOperator* nextOperator() const {
    for (const BinaryOperator& each : kBinaryOperators)
      if (rest().starts_with(each.symbol)) return &each;
    return nullptr;
  }

  Expr binaryChain(int lowest) {
    Expr left = prefixed();
    for (const BinaryOperator* next = nextOperator(); next != nullptr && next->precedence >= lowest;
         next = nextOperator()) {
      advance(next->symbol.size());
      left = bounded(binary(next->op, left, binaryChain(next->precedence + 1)));
    }
    return left;
  }

  bool atNumber() const {
    const std::string_view digits = rest().substr(rest().starts_with('.') ? 1 : 0);
    return !digits.empty() && digits[0] >= '0' && digits[0] <= '9';
  }

  Expr number(bool negated) {
    Expr value = readNumber(text_, at_, negated);
    skipSpace();
    return value;
  }

  std::string quoted() {
    std::string bytes = readQuoted(text_, at_);
    skipSpace();
    return bytes;
  }

  Expr prefixed() {
    descend();
    Expr result = bounded(prefixedForm());
    --depth_;
    return result;
  }

  Expr prefixedForm() {
    if (take("-")) return negation();
    if (take("~")) return complement();
    if (take("+")) return prefixed();
    if (take("!")) return unary(Op::Not, prefixed());
    if (take("*")) return unary(Op::Deref, prefixed());
    if (take("&")) return unary(Op::AddressOf, prefixed());
    if (!take("(")) return postfixed(primary());
    if (std::optional<std::string> type = castType()) {
      expect(")");
      return cast(std::move(*type), prefixed());
    }
    Expr inner = expression();
    expect(")");
    return postfixed(inner);
  }

  Expr negation() {
    if (atNumber()) return number(true);
    const bool bare = !rest().starts_with('(');
    Expr operand = prefixed();
    return bare && operand.is(Op::Float) ? real(-operand.real()) : unary(Op::Negate, operand);
  }

  Expr complement() {
    const bool bare = atNumber();
    Expr operand = prefixed();
    return bare && operand.is(Op::Integer) ? integer(~operand.value())
                                           : unary(Op::Complement, operand);
  }

  std::optional<std::string> castType() {
    if (take("typename ")) return word(0, "a type in backticks");
    const std::size_t length = castTypeLength(rest());
    if (length == 0) return std::nullopt;
    return std::string(trimmed(advance(length)));
  }

  /// The next `length` bytes, or a text in backticks.
  std::string word(std::size_t length, const std::string& wanted) {
    if (rest().starts_with('`')) return quoted();
    if (length == 0) failExpecting(wanted);
    return advance(length);
  }

  std::string field() { return word(qualifiedNameLength(rest()), "a field's name"); }

  Expr postfixed(Expr expr) {
    for (;; expr = bounded(expr)) {
      if (take("->")) {
        expr = member(unary(Op::Deref, expr), field());
      } else if (take(".")) {
        expr = member(expr, field());
      } else if (take("[")) {
        expr = binary(Op::Index, expr, expression());
        expect("]");
      } else {
        return expr;
      }
    }
  }

  Expr primary() {
    const std::size_t start = at_;
    if (atNumber()) return number(false);
    if (rest().starts_with('"')) return stringLiteral(quoted());
    if (rest().starts_with('\'')) return character();
    if (rest().starts_with('`')) return name(quoted());
    if (take("$")) return internal(word(identifierLength(rest()), "a name after '$'"));
    std::string identifier = word(qualifiedNameLength(rest()), "a value");
    if (take("(")) return callOf(identifier, start);
    Expr constant = keywordConstant(identifier);
    return constant.is(Op::Unknown) ? name(std::move(identifier)) : constant;
  }

  Expr character() {
    const std::size_t start = at_;
    const std::string bytes = quoted();
    if (bytes.size() != 1)
      throw SyntaxError("a character is one byte; put a string in double quotes", start);
    return integer(static_cast<signed char>(bytes[0]), quotedText(bytes, '\''));
  }

  Expr callOf(const std::string& function, std::size_t start) {
    const auto* signature = std::ranges::find(kSignatures, function, &Signature::function);
    if (signature == kSignatures.end()) {
      std::vector<std::string> known;
      known.reserve(kSignatures.size());
      for (const Signature& each : kSignatures) known.emplace_back(each.function);
      throw SyntaxError("unknown function '" + function + "'" +
                            suggestion(function, known, "; use " + joined(known, ", ")),
                        start);
    }
    std::vector<Expr> arguments;
    const bool mayBeEmpty = function == "repeats" || function == "entered";
    if (!mayBeEmpty || !take(")")) {
      do arguments.push_back(expression());
      while (take(","));
      expect(")");
    }
    Expr made = call(function, std::move(arguments));
    if (!hasRightArguments(made))
      throw SyntaxError("wrong arguments; write " + std::string(signature->usage), start);
    return made;
  }

  std::string_view text_;
  std::size_t at_;
  unsigned depth_ = 0;
};

} // namespace

Expr parsePrefix(std::string_view text, std::size_t& offset) {
  Parser parser(text, offset);
  Expr expr = parser.expression();
  offset = parser.offset();
  if (text.substr(offset).starts_with('=')) parser.failExpecting("an operator");
  return expr;
}

Expr parse(std::string_view text) {
  Parser parser(text, 0);
  Expr expr = parser.expression();
  if (parser.offset() != text.size()) parser.failExpecting("an operator");
  return expr;
}

} // namespace tacit::model
