#include "model/claim.h"
#include "model/syntax.h"
#include "support/errors.h"
#include "support/random_expr.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace tacit::model {
namespace {

using test::pickBetween;
using test::pickFrom;
using testing::HasSubstr;

/// "column: message".
std::string mistakeIn(std::string_view text) {
  try {
    parseClaim(text);
  } catch (const SyntaxError& error) {
    return std::to_string(error.offset() + 1) + ": " + error.what();
  }
  return "none";
}

TEST(Syntax, PrintsWhatAPersonWrote) {
  for (const char* text : {
           "p->x",
           "a[i + 1]",
           "(*p)->x",
           "*p->x",
           "&a[0].b",
           "(p + 1)->x",
           "return.x",
           "return->next",
           "a - (b - c)",
           "a - b - c",
           "-(a + b) * c",
           "-(-a)",
           "a / *p",
           "(uint32_t)(a + b)",
           "((struct node *)p)->x",
           "(unsigned char)*s",
           "(const char **)p",
           "(void (*)(int))f",
           "(std::pair<int, long> *)p",
           "c == '\\n'",
           "c != '\\0'",
           "'\\''",
           "(flags & 0xf0) == 0xe0",
           "x & ~0xf",
           "(x >> 4) & 1",
           "(a && b) || c",
           "(a < b) == c",
           "(!a) == b",
           "a << (b + 1)",
           "a ? b : c ? d : e",
           "x * 0.1 + 1e+100",
           "0.1f",
           "2.0",
           "-0.0",
           "x < INFINITY",
           "-INFINITY",
           "forall(k, 0, len(v), old(a[k]) <= max(x, y))",
           "$parse != NULL",
           "ns::Pool<int>::größe",
           "::g",
           "`speed (km/h)` > 0",
           R"(strcmp(s, "a\tb\377") == 0)",
           "true",
           "-170141183460469231731687303715884105728",
       })
    EXPECT_EQ(print(parse(text)), text);
}

TEST(Syntax, TidiesWhatItReads) {
  EXPECT_EQ(print(parse("(*p).x+-1")), "p->x - 1");
  EXPECT_EQ(print(parse("x&255u")), "x & 0xff");
  EXPECT_EQ(print(parse("(a)-b<c>(d)")), "(a - b < c) > d");
  EXPECT_EQ(print(parse("(a * b) * (c)")), "a * b * c");
  EXPECT_EQ(print(parse("010 + 0b11 + 5UL + .5")), "8 + 3 + 5 + 0.5");
  EXPECT_EQ(print(parse("p==nullptr")), "p == NULL");
}

TEST(Syntax, SpellsConstantsByType) {
  const Type colour{.kind = Type::Kind::Enum,
                    .enumerators =
                        std::make_shared<std::vector<Enumerator>>(1, Enumerator{"RED", 2})};
  EXPECT_EQ(print(literalOf(2, colour)), "RED");
  EXPECT_EQ(print(literalOf(3, colour)), "3");
  EXPECT_EQ(print(literalOf('\n', {.kind = Type::Kind::Char})), "'\\n'");
  EXPECT_EQ(print(literalOf(200, {.kind = Type::Kind::Char})), "200");
  EXPECT_EQ(print(literalOf(0, {.kind = Type::Kind::Pointer})), "NULL");
}

TEST(Syntax, SaysWhereAndWhatIsWrong) {
  EXPECT_EQ(mistakeIn("x = 1"), "3: '=' assigns; compare with '=='");
  EXPECT_EQ(mistakeIn("(a + b"), "7: expected ')' at the end");
  EXPECT_EQ(mistakeIn("strln(s)"), "1: unknown function 'strln'; did you mean 'strlen'?");
  EXPECT_EQ(mistakeIn("forall(0, n, x)"), "1: wrong arguments; write forall(k, lo, hi, e)");
  EXPECT_EQ(mistakeIn("x ≤ 1"), "3: expected an operator before '≤'");
  EXPECT_EQ(mistakeIn("12ab"), "1: malformed number");
  EXPECT_EQ(mistakeIn("when a b"), "8: expected ':' after the condition");
  EXPECT_EQ(mistakeIn("170141183460469231731687303715884105728"),
            "1: this number needs more than 128 bits");
}

TEST(Syntax, RefusesWhatWouldOverflowTheStack) {
  EXPECT_THAT(mistakeIn(std::string(100000, '(')), HasSubstr("nested too deeply"));
  EXPECT_THAT(mistakeIn(std::string(100000, '!')), HasSubstr("nested too deeply"));
  for (const std::string link : {"+a", ".a", "[0]"}) {
    std::string chain = "a";
    for (int i = 0; i < 10000; ++i) chain += link;
    EXPECT_THAT(mistakeIn(chain), HasSubstr("too long"));
  }
}

TEST(Claim, TellsKeywordsFromVariables) {
  const Claim full = parseClaim("when c ? a : b: ensures p->x unchanged");
  EXPECT_EQ(full.role, Role::Ensures);
  EXPECT_EQ(full.when, parse("c ? a : b"));
  EXPECT_EQ(full.holds, parse("p->x == old(p->x)"));
  EXPECT_EQ(parseClaim("requires *p > 0").holds, parse("*p > 0"));
  EXPECT_EQ(parseClaim("step step > 0").role, Role::Step);
  for (const char* text : {"step - 1 < n", "step == 1", "step unchanged", "step->x", "when > 0"})
    EXPECT_EQ(parseClaim(text).role, std::nullopt) << text;
}

Expr randomLeaf() {
  const auto text = [] { return *rc::gen::arbitrary<std::string>(); };
  switch (pickBetween(0, 6)) {
  case 0: return name(text());
  case 1: return internal(text());
  case 2: return stringLiteral(text());
  case 3: return real(std::abs(*rc::gen::arbitrary<double>()));
  case 4: return integer(*rc::gen::arbitrary<std::uint64_t>());
  default:
    return name(pickFrom<std::string>({"a", "a::b", "NULL", "int", "double", "size_t", "e1"}));
  }
}

Expr randomTree(int depth) {
  if (depth == 0) return randomLeaf();
  const auto part = [&] { return randomTree(pickBetween(0, depth - 1)); };
  switch (pickBetween(0, 5)) {
  case 0: return unary(test::pickOp(Op::Deref, Op::AddressOf), part());
  case 1: return member(part(), pickFrom<std::string>({"f", "Base::f", "odd name", ""}));
  case 2: return {Op::Index, {part(), part()}};
  case 3: return cast(pickFrom<std::string>({"struct s *", "float", "T", "x); evil("}), part());
  default: return test::randomArithmetic({part(), part(), part()}, 2);
  }
}

RC_GTEST_PROP(Syntax, ParsingUndoesPrinting, ()) {
  const Expr expr = randomTree(4);
  RC_LOG() << print(expr);
  RC_ASSERT(parse(print(expr)) == expr);
}

RC_GTEST_PROP(Syntax, AnyTextIsReadOrRefused, ()) {
  std::string text = print(randomTree(3));
  text[pickBetween(0, static_cast<int>(text.size()) - 1)] = *rc::gen::arbitrary<char>();
  text.resize(pickBetween(static_cast<int>(text.size()) / 2, static_cast<int>(text.size())));
  std::string printed;
  try {
    printed = print(parse(text));
  } catch (const SyntaxError& error) {
    RC_ASSERT(error.offset() <= text.size());
    return;
  }
  RC_ASSERT(print(parse(printed)) == printed);
}

} // namespace
} // namespace tacit::model
