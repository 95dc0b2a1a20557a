#include "annotate/edits.h"
#include "annotate/tokens.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace tacit::annotate {
namespace {

TEST(Edits, AreUndoneExactlyWhereverTheyAre) {
  EXPECT_TRUE(rc::check([] {
    const auto piece = rc::gen::element<std::string>("x ", "{", "}", ";", "\n", "\r\n", "\t", " ",
                                                     "'\"'", "// it's\n", "/* \n */",
                                                     "\"/* tacit end */\" ", "R\"(\n\")\" ");
    std::string text = "{";
    std::vector<std::size_t> gaps;
    for (const std::string& each : *rc::gen::container<std::vector<std::string>>(piece)) {
      gaps.push_back(text.size());
      text += each;
    }
    text += '}';
    const std::vector<std::string> lines{"#if 1", "assert(\"a\");", "#endif"};
    Edits edits(text);
    for (const std::size_t gap : gaps) {
      if (*rc::gen::arbitrary<bool>()) edits.addLines(gap, lines, "  ");
      if (*rc::gen::arbitrary<bool>()) edits.addWords(gap, "}");
    }
    RC_ASSERT(withoutAssertions(edits.applied(), "a.c") == text);
  }));
}

TEST(Tokens, FindASemicolonOutsideBracketsLiteralsAndComments) {
  const std::string text = R"(f(({ a; }), ';', 1'000) /* ; */ + R"x(;")x"; next;)";
  EXPECT_EQ(findSymbol(text, 0, ';'), text.find("; next"));
  EXPECT_EQ(findSymbol("a\n#if B\n;", 0, ';'), std::nullopt);
}

} // namespace
} // namespace tacit::annotate
