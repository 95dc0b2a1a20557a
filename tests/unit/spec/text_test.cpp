#include "base/files.h"
#include "model/syntax.h"
#include "spec/text.h"
#include "support/errors.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace tacit::spec {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string sampleOfVersion1() { return readFile(TACIT_SPEC_SAMPLES "/version1"); }

std::string mistakeIn(const std::string& body) {
  return test::errorOf([&] { parseSpec("tacit spec 1\n" + body, "t.spec"); });
}

TEST(SpecText, ReadsVersion1) {
  const Spec spec = parseSpec(sampleOfVersion1(), "t.spec");
  EXPECT_EQ(specText(spec), sampleOfVersion1());
  EXPECT_EQ(spec.renames.at(2).within, "ring_fill");
  const Entry& function = spec.entries.at(1);
  std::vector<Line::Origin> origins;
  origins.reserve(function.lines.size());
  for (const Line& line : function.lines) origins.push_back(line.origin);
  using enum Line::Origin;
  EXPECT_THAT(origins, testing::ElementsAre(Learned, Rejected, Written, Written));
  EXPECT_EQ(function.subject.parameters.at(1), (Parameter{"v", false}));
  EXPECT_EQ(function.internals.at("grow"), (Internal{"the result of grow()", 2, 3}));
  EXPECT_EQ(titleOf(spec.entries.at(2).subject), "loop 1 of ring_put");
  EXPECT_EQ(spec.entries.at(3).subject.file, "tools/odd #name.cpp");
}

TEST(SpecText, ReadsTheSameFromWindows) {
  std::string windows = "\xff\xfe";
  for (const char c : sampleOfVersion1())
    for (const char each : c == '\n' ? std::string(" \r\n") : std::string(1, c))
      windows += {each, '\0'};
  EXPECT_EQ(specText(parseSpec(windows, "t.spec")), sampleOfVersion1());
}

TEST(SpecText, PlacesEachMistake) {
  EXPECT_EQ(mistakeIn("function f\n  ensure x"),
            "t.spec:3:3: unknown keyword 'ensure'; did you mean 'ensures'?");
  EXPECT_THAT(mistakeIn("function f\n  ensures x = 1"), StartsWith("t.spec:3:13: '=' assigns"));
  EXPECT_THAT(mistakeIn("function f\n  step x"), StartsWith("t.spec:3:3: a function has"));
  EXPECT_THAT(mistakeIn("function f(int x)"), HasSubstr("without their types"));
  EXPECT_THAT(mistakeIn("requires x"), HasSubstr("belongs under"));
  EXPECT_THAT(mistakeIn("type T\nloop 1"), HasSubstr("belongs under a 'function'"));
  EXPECT_THAT(mistakeIn("<<<<<<< HEAD"), HasSubstr("merge conflict"));
  EXPECT_THAT(mistakeIn("rename function a"), HasSubstr("expected 'to'"));
  EXPECT_THAT(test::errorOf([] { parseSpec("tacit spec 2", "t"); }), HasSubstr("upgrade"));
  EXPECT_THAT(test::errorOf([] { parseSpec("", "t"); }), HasSubstr("holds no spec"));
}

TEST(SpecText, RefusesWhatCannotBeMeant) {
  EXPECT_THAT(mistakeIn("function f\n  requires return > 0"), StartsWith("t.spec:3:12: only an"));
  EXPECT_THAT(mistakeIn("type T\n  invariant return"), HasSubstr("only an 'ensures'"));
  EXPECT_EQ(mistakeIn("function f\n  ensures 0 <= return < n"),
            "t.spec:3:11: as in C, comparisons do not chain; write '0 <= return && return < n'");
}

TEST(SpecText, KnowsTheStandardLimits) {
  const Spec spec = parseSpec("tacit spec 1\nfunction f\nensures INT_MIN < UINT16_MAX", "t.spec");
  const Line& line = spec.entries.at(0).lines.at(0);
  EXPECT_TRUE(line.holds[0].value() == -2147483648 && line.holds[1].value() == 65535);
  EXPECT_EQ(claimText(line), "ensures INT_MIN < UINT16_MAX");
}

TEST(SpecText, PutsTheCaretUnderTheMistake) {
  try {
    parseSpec("tacit spec 1\nfunction f\n\tensures größe +* )", "t.spec");
    FAIL();
  } catch (const SourceError& error) {
    EXPECT_STREQ(error.excerpt(), "   ensures größe +* )\n"
                                  "                    ^\n");
  }
}

RC_GTEST_PROP(SpecText, AnyNameStaysText, (const std::string& head, const std::string& tail)) {
  const std::string text =
      head + *rc::gen::element<std::string>("", "#", " to", " in ", "(", "()", "`", "@") + tail;
  RC_PRE(!text.empty());
  const Entry entry{.subject = {.name = text, .signature = text, .file = text},
                    .lines = {{.holds = model::name(text)}},
                    .internals = {{text, {.meaning = text}}}};
  const Spec spec{.renames = {{Rename::Kind::Variable, text, text, text, {}}}, .entries = {entry}};
  const Spec back = parseSpec(specText(spec), "t.spec");
  const Subject& subject = back.entries.at(0).subject;
  const Rename& rename = back.renames.at(0);
  for (const std::string& each :
       {subject.name, subject.signature, subject.file, rename.from, rename.to, rename.within,
        back.entries[0].lines.at(0).holds.text(), back.entries[0].internals.at(text).meaning})
    RC_ASSERT(each == text);
}

} // namespace
} // namespace tacit::spec
