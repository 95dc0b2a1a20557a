#include "import/input_limits.h"
#include "import/names.h"
#include "unit/import/transcript.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <zlib.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

namespace tacit::import {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

/// Tests write `|` for a line end.
std::string lines(std::string text) {
  std::ranges::replace(text, '|', '\n');
  return text;
}

std::string variable(const std::string& name, const std::string& type,
                     const std::string& more = "") {
  return "variable " + name + "|rep-type " + type + '|' + more;
}

std::string incrementDeclarations() {
  const std::string n = variable("n", "int", "flags is_param|");
  return "decl-version 2.0||ppt inc(int):::ENTER|" + n + "|ppt inc(int):::EXIT7|" + n +
         variable("return", "int") + '|';
}

std::string enter(int n, const std::string& nonce = "") {
  return "inc(int):::ENTER|" + (nonce.empty() ? "" : "this_invocation_nonce|" + nonce + '|') +
         "n|" + std::to_string(n) + "|1||";
}

std::string leave(int result, const std::string& nonce = "") {
  return "inc(int):::EXIT7|" + (nonce.empty() ? "" : "this_invocation_nonce|" + nonce + '|') +
         "n|0|1|return|" + std::to_string(result) + "|1||";
}

Transcript read(const std::string& text) { return transcribe(lines(text)); }

std::string rowOfValue(const std::string& name, const std::string& type, const std::string& value) {
  return read("ppt p:::POINT|" + variable(name, type) + "|p:::POINT|" + name + '|' + value + "|1|")
      .rows.at(0);
}

TEST(Daikon, PairsByNonce) {
  const Transcript result = read(incrementDeclarations() + enter(1, "5") + enter(10, "6") +
                                 enter(20, "7") + leave(2, "5") + leave(11, "6"));
  EXPECT_THAT(result.rows, ElementsAre("inc(int): n=1 -> return=2", "inc(int): n=10 -> return=11",
                                       "inc(int): n=20 unfinished"));
  EXPECT_THAT(result.points.at(0)->byValue, ElementsAre("n"));
  EXPECT_EQ(result.report.unfinished, 1);
}

TEST(Daikon, PairsByStackAcrossAThrow) {
  EXPECT_THAT(read(incrementDeclarations() + "ppt g:::ENTER||ppt g:::EXIT1||" + enter(1) +
                   "g:::ENTER||" + enter(5) + "g:::EXIT1||" + leave(2))
                  .rows,
              ElementsAre("inc(int): n=5 unfinished", "g:", "inc(int): n=1 -> return=2"));
}

TEST(Daikon, ExitByExceptionNeverReturned) {
  EXPECT_THAT(read(incrementDeclarations() + "ppt inc(int):::EXIT_EX_Overflow||" + enter(1) +
                   "inc(int):::EXIT_EX_Overflow||")
                  .rows,
              ElementsAre("inc(int): n=1 unfinished"));
}

TEST(Daikon, KeysTellExitsAndResultsApart) {
  const std::string result = variable("return", "boolean");
  const Transcript calls =
      read("ppt f:::EXIT3|" + result + "|ppt f:::EXIT9|" + result +
           "|f:::EXIT3|return|true|1||f:::EXIT3|return|false|1||f:::EXIT9|return|true|1||"
           "f:::EXIT3|return|1|1||");
  EXPECT_EQ(std::set(calls.keys.begin(), calls.keys.end()).size(), 3);
  EXPECT_EQ(calls.keys[0], calls.keys[3]);
  EXPECT_EQ(calls.rows[2], "f: -> return=1 $exit=9");
}

TEST(Daikon, ReadsEachKindOfValue) {
  EXPECT_EQ(rowOfValue("x", "int", "-9223372036854775808"), "p: x=-9223372036854775808");
  EXPECT_EQ(rowOfValue("x", "hashcode", "0xff"), "p: x=255");
  EXPECT_EQ(rowOfValue("x", "hashcode", "null"), "p: x=0");
  EXPECT_EQ(rowOfValue("x", "int", "nonsensical"), "p: x=?");
  EXPECT_EQ(rowOfValue("x", "double", "-Infinity"), "p: x=-inff");
  EXPECT_EQ(rowOfValue("x", "double", "2,5E1"), "p: x=25f");
  EXPECT_EQ(rowOfValue("s", "string", R"("a \"b\"\\")"), R"(p: strlen(s)=6 s=[a "b"\])");
  EXPECT_EQ(rowOfValue("a[..]", "int[]", "[ 1 -2 ]"), "p: len(a)=2 a=[1 -2]");
  EXPECT_EQ(rowOfValue("a[]", "int[]", "[]"), "p: len(a)=0 a=[]");
  EXPECT_EQ(rowOfValue("a[]", "int[]", "[1 nonsensical]"), "p: len(a)=2");
  EXPECT_THAT(rowOfValue("a[]", "string[]", R"([null "x ] y"])"), StartsWith("p: len(a)=2 a=[0 "));
}

TEST(Daikon, LongArrayKeepsItsLength) {
  std::string elements;
  for (int k = 0; k < 100'000; ++k) elements += "7 ";
  EXPECT_EQ(rowOfValue("a[]", "int[]", '[' + elements + ']'), "p: len(a)=100000");
}

TEST(Daikon, ReadsVersionOneWithConstantsAndClasses) {
  const std::string field = "this.size|int|int|1|";
  const Transcript result = read(
      "DECLARE|S.put(int):::EXIT4|x|int|int|2|" + field +
      "|DECLARE|S.put(int):::ENTER|x|int|int|1|S.MAX|int|int = 9|3|this.size|int|int|5||"
      "DECLARE|S:::OBJECT|" +
      field + "|S.put(int):::ENTER|x|4|1|this.size|0|1||S.put(int):::EXIT4|x|3|1|this.size|1|1|");
  EXPECT_THAT(result.rows, ElementsAre("S.put(int): x=4 S.MAX=9 this->size=0 -> this->size=1"));
  const model::Point& point = *result.points.at(0);
  EXPECT_EQ(point.views.at(0).type, "S");
  EXPECT_EQ(model::print(point.views.at(0).object), "*this");
  // The number 1 means one class at the entry and another at the exit.
  EXPECT_FALSE(model::comparable(point.columns[0].comparability, point.columns[3].comparability));
  EXPECT_TRUE(model::comparable(point.columns[2].comparability, point.columns[3].comparability));
}

TEST(Daikon, TruthsAreNoNumbersEvenWithoutComparability) {
  const Transcript result = read("ppt p|" + variable("n", "int") + variable("m", "int") +
                                 variable("b", "boolean") + "|p|n|1|1|m|1|1|b|true|1|");
  const auto& columns = result.points.at(0)->columns;
  EXPECT_TRUE(model::comparable(columns[0].comparability, columns[1].comparability));
  EXPECT_FALSE(model::comparable(columns[0].comparability, columns[2].comparability));
}

TEST(Daikon, ReassignedParameterHidesItsFieldsOnExit) {
  const std::string variables =
      variable("p", "hashcode", "flags is_param|") + variable("p.x", "int");
  EXPECT_THAT(read("ppt f:::ENTER|" + variables + "|ppt f:::EXIT1|" + variables +
                   "|f:::ENTER|p|8|1|p.x|1|1||f:::EXIT1|p|9|1|p.x|2|1|")
                  .rows,
              ElementsAre("f: p=8 p->x=1 -> p->x=?"));
}

TEST(Daikon, NamesBecomeExpressions) {
  const auto spelled = [](std::string_view name) {
    return model::print(daikonExpression(name, {"this.next"}));
  };
  EXPECT_EQ(spelled("size(this.a[])"), "len(this->a)");
  EXPECT_EQ(rowOfValue("::count", "int", "1"), "p: count=1");
  EXPECT_EQ(spelled("this.next.getClass()"), "this->next->getClass");
  EXPECT_EQ(spelled("t[..].stream->fp[0]"), "t.each.stream->fp[0]");
  EXPECT_EQ(spelled("lib/a.c/hits.n"), "`lib/a.c/hits`.n");
  EXPECT_EQ(
      read("ppt p|" + variable("g", "int") + variable("::g", "int") + "|p|g|1|1|::g|2|1|").rows[0],
      "p: g=1 ::g=2");
}

RC_GTEST_PROP(Daikon, AnyNameParsesBack, ()) {
  const auto name = *rc::gen::nonEmpty(
      rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab0.->[]():/ $`\\\xff"))));
  for (const model::Expr& expr : {daikonExpression(name, {}), csvExpression(name)}) {
    RC_ASSERT(model::parse(model::print(expr)) == expr);
  }
}

TEST(Daikon, DeclarationsMayComeLast) {
  const std::string samples = lines(enter(1) + leave(2));
  const std::string declarations = lines(incrementDeclarations());
  EXPECT_THAT(transcribe({textInput("a", samples), textInput("b", declarations)}).rows,
              ElementsAre("inc(int): n=1 -> return=2"));
}

TEST(Daikon, MalformedRecordsNameTheirLine) {
  const auto refusal = [](const std::string& samples) {
    return refusalOf(lines(incrementDeclarations() + samples));
  };
  EXPECT_THAT(refusal("inc(int):::ENTER|n|1.5|1|"), StartsWith("t:17: '1.5' is no value for 'n'"));
  EXPECT_THAT(refusal("inc(int):::ENTER|m|1|1|"), StartsWith("t:16: expected the variable 'n'"));
  EXPECT_THAT(refusal("inc(int):::ENTER|n|1|3|"), StartsWith("t:18: '3' is no modified flag"));
  EXPECT_THAT(refusal("dec:::ENTER|"), StartsWith("t:15: 'dec:::ENTER' is not declared"));
  EXPECT_THAT(refusal(leave(1)), StartsWith("t:15: 'inc(int):::EXIT7' has no entry"));
  EXPECT_THAT(refusal("ppt f|variable x|rep-type blob|"), StartsWith("t:17: 'blob' is no repr"));
  EXPECT_THAT(refusal(""), HasSubstr("no samples"));
}

TEST(Daikon, CutAtAnyByteKeepsWhatCameBefore) {
  const std::string whole = lines(incrementDeclarations() + enter(1, "1") + leave(2, "1"));
  const std::string last = lines(enter(30, "22") + leave(31, "22"));
  const std::size_t entryEnd = lines(enter(30, "22")).size();
  for (std::size_t kept = 1; kept + 2 < last.size(); ++kept) {
    const Transcript result = transcribe(whole + last.substr(0, kept));
    EXPECT_EQ(result.rows.at(0), "inc(int): n=1 -> return=2");
    EXPECT_EQ(result.report.samples - result.report.unfinished, 1) << kept;
    const bool betweenRecords = kept + 2 >= entryEnd && kept <= entryEnd;
    EXPECT_EQ(result.report.warnings.size(), betweenRecords ? 0 : 1) << kept;
  }
}

TEST(Daikon, ReadsGzipWholeOrCut) {
  const std::string path = testing::TempDir() + "tacit-import-" + std::to_string(getpid());
  std::string text = incrementDeclarations();
  for (int n = 0; n < 5000; ++n) text += enter(n) + leave(n + 1);
  gzFile file = gzopen(path.c_str(), "wb");
  gzputs(file, lines(text).c_str());
  gzclose(file);
  EXPECT_EQ(transcribe({fileInput(path)}).rows, read(text).rows);
  std::filesystem::resize_file(path, std::filesystem::file_size(path) / 2);
  const Transcript cut = transcribe({fileInput(path)});
  std::filesystem::remove(path);
  EXPECT_GT(cut.rows.size(), 1000);
  EXPECT_THAT(cut.report.warnings, ElementsAre(HasSubstr("cut off")));
}

TEST(Daikon, StatesItsLimits) {
  EXPECT_THAT(refusalOf("ppt " + std::string(kMaxLineBytes, 'x')),
              StartsWith("t:1: the line is longer"));
  std::string declaration = "ppt p|";
  std::string sample = "|p|";
  for (std::size_t v = 0; v <= kMaxDeclaredVariables; ++v) {
    if (v == kMaxRecordedVariables + 3) {
      EXPECT_THAT(read(declaration + sample).report.warnings,
                  ElementsAre(HasSubstr("the 3 most deeply")));
    }
    declaration += variable('v' + std::to_string(v), "int");
    sample += 'v' + std::to_string(v) + "|0|1|";
  }
  EXPECT_THAT(refusalOf(lines(declaration)), HasSubstr("more variables than the limit"));
}

TEST(Daikon, ImportsTheTracesOfRealFrontEnds) {
  const std::filesystem::path folder = TACIT_SHARED "/daikon-traces";
  if (!exists(folder)) GTEST_SKIP() << folder << " is absent";
  std::map<std::string, std::vector<Input>> traces;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    const std::string name = file.path().filename();
    if (name.ends_with(".txt") || name.ends_with(".md")) continue;
    traces[name.substr(0, name.find('.'))].push_back(fileInput(file.path()));
  }
  std::map<std::string, Report> reports;
  for (const auto& [name, inputs] : traces) {
    reports[name] = transcribe(inputs).report;
    EXPECT_THAT(reports[name].warnings, IsEmpty()) << name;
  }
  EXPECT_EQ(reports["tcas"].unfinished, 500);
  EXPECT_EQ(reports["StackAr"].samples, 765 + 1518);
}

} // namespace
} // namespace tacit::import
