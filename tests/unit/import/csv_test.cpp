#include "import/input_limits.h"
#include "unit/import/transcript.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <set>

namespace tacit::import {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

const std::string kHeader = "min:\ni,i,p,o\na,b,p0,return\n";
const std::string kClean = kHeader + "1,2.5,1,1\n4,INVALID,X,-3\n";

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string widened(std::string_view text, bool bigEndian) {
  std::string result;
  for (const char c : text) result += bigEndian ? std::string{'\0', c} : std::string{c, '\0'};
  return result;
}

TEST(Csv, ReadsValuesAndPredicates) {
  EXPECT_THAT(transcribe(kClean).rows,
              ElementsAre("min: a=1 b=2.5f -> return=1 $p0=1", "min: a=4 b=? -> return=-3 $p0=-1"));
}

TEST(Csv, ReadsSeveralFunctionsWithOldAndNewValues) {
  const Transcript result = transcribe("f:\ni,i,o\nn,*p,n\n1,5,2\n\ng(int, int):\no\ns->len\n7\n"
                                       "f\ni,i,o\nn,*p,n\n2,6,3\n");
  EXPECT_THAT(result.rows,
              ElementsAre("f: n=1 *p=5 -> n=2", "g(int, int): -> s->len=7", "f: n=2 *p=6 -> n=3"));
  EXPECT_EQ(result.points.size(), 2);
  EXPECT_TRUE(result.points[0]->byValue.empty());
}

TEST(Csv, ReadsAsPeopleSaveIt) {
  const std::vector<std::string> variants = {
      replaced(kClean, "\n", "\r\n"),
      replaced(kClean, "\n", "\r"),
      "\xef\xbb\xbf" + kClean,
      "\xff\xfe" + widened(kClean, false),
      "\xfe\xff" + widened(kClean, true),
      widened(kClean, false),
      replaced(kClean, ",", "\t"),
      replaced(kClean, ",", "  "),
      replaced(kClean, ",", " ,\t"),
      "sep=;\n" + replaced(replaced(kClean, ",", ";"), ".", ","),
      '"' + replaced(replaced(kClean, ",", "\",\""), "\n", "\"\n\"") + '"',
      replaced(kClean, "2.5", "\"2,5\""),
      replaced(kClean, "\n", ",,\n,,,,\n\n,"),
      "Trace of 3 May,,,\nBy: me\n\n" + kClean,
      "MIN:\nmin:\nI,I,P,O\na,b,P0,Return\n+1,2.50,TRUE,1.0\n4,invalid,x,-3",
      replaced(kClean, "\n4,", "\na,b,p0,return\n# again\n4,"),
  };
  for (const std::string& variant : variants) {
    const Transcript result = transcribe(variant);
    EXPECT_EQ(result.rows, transcribe(kClean).rows) << variant;
    EXPECT_TRUE(result.report.warnings.empty()) << variant;
  }
}

TEST(Csv, MalformedRowsNameTheirLine) {
  EXPECT_THAT(refusalOf(kHeader + "1,2,1\n"), StartsWith("t:4: the row has 3 fields"));
  EXPECT_THAT(refusalOf(kHeader + "1,2,1,1,9\n"), StartsWith("t:4: the row has 5 fields"));
  EXPECT_THAT(refusalOf(kHeader + "1,two,1,1"), StartsWith("t:4: 'two' is no value for 'b'"));
  EXPECT_THAT(refusalOf(kHeader + "1,2,2,1\n"), StartsWith("t:4: '2' is no value for 'p0'"));
  EXPECT_THAT(refusalOf(kHeader + "99999999999999999999,2,1,1\n"), StartsWith("t:4: '9999"));
  EXPECT_THAT(refusalOf(kClean + "oops\n1,2,1,1\n"), StartsWith("t:6: the row has 1 field"));
  EXPECT_THAT(refusalOf(kClean + "g:\ni,q\nx,y\n"), StartsWith("t:7: found 'i,q'"));
  EXPECT_THAT(refusalOf("f:\ni,o\n1,2\n"), StartsWith("t:3: column 1 has no name"));
  EXPECT_THAT(refusalOf("f:\ni,i\na,a\n"), StartsWith("t:3: two columns"));
  EXPECT_THAT(refusalOf("a,b\n1,2\n"), HasSubstr("cannot tell what kind"));
  EXPECT_THAT(refusalOf("a,b\n1,2\n", Format::Csv), HasSubstr("no row marks the columns"));
}

TEST(Csv, DoesNotGuessAtThousands) {
  EXPECT_THAT(refusalOf("f:\ni\tp\nx\tp0\n1,234\t1\n"), StartsWith("t:4: '1,234' could have"));
  EXPECT_THAT(refusalOf("f:\ni;p\nx;p0\n1.234;1\n0,5;1\n"), StartsWith("t:4: '1.234' could have"));
  EXPECT_EQ(transcribe("f:\ni\tp\nx\tp0\n1,234\t1\n0,5\t1\n").rows[0], "f: x=1.234f -> $p0=1");
}

TEST(Csv, CutRowIsDroppedWithAWarning) {
  for (const char* last : {"5", "5,6,", "5,6,1,", "5,6,1,-", "5,6,1,INV", "g:\ni,o\nx"}) {
    const Transcript result = transcribe(kClean + last);
    EXPECT_EQ(result.rows.size(), 2) << last;
    EXPECT_THAT(result.report.warnings, ElementsAre(HasSubstr("cut off"))) << last;
  }
}

TEST(Csv, RefusesTooManyColumns) {
  std::string roles = "i";
  for (std::size_t column = 0; column < kMaxCsvColumns; ++column) roles += ",i";
  EXPECT_THAT(refusalOf("f:\n" + roles + '\n'), StartsWith("t:2: 'f' has more columns"));
}

TEST(Csv, BoundsTheSetsOfAbsentValues) {
  std::string text = "f:\ni,i,i,i,i,i,i,i,i,i,o\na,b,c,d,e,f,g,h,j,k,r\n";
  for (unsigned pattern = 0; pattern < 1024; ++pattern) {
    for (unsigned bit = 0; bit < 10; ++bit)
      text += ((pattern >> bit) & 1U) != 0 ? "INVALID," : "1,";
    text += "7\n";
  }
  const Transcript result = transcribe(text);
  EXPECT_EQ(std::set(result.keys.begin(), result.keys.end()).size(), kMaxAbsencePatterns + 1);
  EXPECT_THAT(result.rows, testing::Each(testing::EndsWith("r=7")));
  EXPECT_THAT(result.report.warnings, ElementsAre(HasSubstr("lacks values in more than")));
}

RC_GTEST_PROP(Csv, KeepsEveryInteger, (std::int64_t a, std::uint64_t b)) {
  const std::string x = std::to_string(a);
  const std::string y = std::to_string(b);
  RC_ASSERT(transcribe("f:\ni,o\nx,y\n" + x + ',' + y + '\n').rows[0] ==
            "f: x=" + x + " -> y=" + y);
}

} // namespace
} // namespace tacit::import
