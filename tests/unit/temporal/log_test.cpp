#include "base/error.h"
#include "temporal/harness.h"
#include "temporal/verbs.h"
#include "unit/temporal/logs.h"

#include <gmock/gmock.h>

namespace tacit::temporal {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

std::string refusalOfLog(std::string_view text, const import::EventLogOptions& options = {}) {
  try {
    mined(text, options);
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Log, ReadsUntidyTextAsClean) {
  const std::vector<std::string> clean = allRulesOf(mined("log in\nb\n--\nb\nlog in\nb\n"));
  ASSERT_THAT(clean, Contains("EffectFirst log in -> b per trace"));
  for (const char* text :
       {"log in\r\nb\r\n--\r\nb\r\nlog in\r\nb\r\n", "\xef\xbb\xbflog in\nb\n----\nb\nlog in\nb",
        "--\n\n log in \t\nb \n\n-- \n--\nb\nlog in\nb\n--\n\n", "log in\rb\r--\rb\rlog in\rb\r"})
    EXPECT_EQ(allRulesOf(mined(text)), clean) << text;
}

TEST(Log, KeepsTracesThreadsAndObjectsApart) {
  const import::EventLogOptions options{
      {R"(^(?<trace>\d) \[(?P<thread>\w)\] (?<event>\w+)(?: (?<object>\w+))?)"}};
  const auto rules = allRulesOf(mined("1 [a] open f\n2 [a] open f\n1 [b] open g\n1 [a] close g\n"
                                      "2 [a] close f\n1 [b] close f\n1 [a] tick\n",
                                      options));
  EXPECT_THAT(rules, Contains("Alternating open -> close per object"));
  EXPECT_THAT(rules, Contains("Alternating open -> close per thread"));
  EXPECT_THAT(rules, Contains("CauseFirst open -> close per trace"));
  EXPECT_THAT(rules, Not(Contains(AllOf(HasSubstr("tick"), HasSubstr("per object")))));
}

TEST(Log, StartsANewObjectAfterItsLastEvent) {
  const std::string log = "open 3\nread 3\nclose 3\nopen 3\nread 3\nclose 3\n";
  import::EventLogOptions options{{R"((?P<event>\w+) (?P<object>\d))"}};
  const std::string rule = "NeverFollowedBy close -> read per object";
  EXPECT_THAT(allRulesOf(mined(log, options)), Not(Contains(rule)));
  options.lastEvents = {"close"};
  EXPECT_THAT(allRulesOf(mined(log, options)), Contains(rule));
}

TEST(Log, CountsTheLinesThatNoExpressionMatches) {
  Miner miner;
  const import::Report report = readLog("a=1\nnoise \xff\n\n  b:2\n\xff a=3\nmore\n", miner,
                                        {{R"(^.*?(?<event>\w)=)", R"(^(?<event>\w):[(?<x]?)"}});
  EXPECT_EQ(report.events, 3);
  EXPECT_EQ(report.skippedLines, 2);
  EXPECT_THAT(report.warnings, Contains(AllOf(HasSubstr("skipped 2 lines"), HasSubstr("log:2"))));
}

TEST(Log, ShowsASampleLineWithABadExpression) {
  for (const auto& [expression, cause] : {std::pair("(?P<event>a", "not a valid expression"),
                                          {"(a)", "no group named 'event'"},
                                          {"(?P<event>z)", "matches none of 2 lines"}})
    EXPECT_THAT(refusalOfLog("\n12:00 start\n12:01 stop\n", {{expression}}),
                AllOf(HasSubstr(cause), HasSubstr("log:2 reads: 12:00 start")));
}

TEST(Log, WarnsOfAMisspeltGroup) {
  Miner miner;
  EXPECT_THAT(readLog("a 1\n", miner, {{"(?<event>a) (?<objetc>1)"}}).warnings,
              Contains(HasSubstr("did you mean 'object'?")));
}

TEST(Log, RefusesTooManyKindsWithTheLikelyCause) {
  std::string log;
  for (std::size_t time = 0; time < model::kMaxEventKinds; ++time)
    log += std::to_string(time) + " tick\n--\n";
  struct Ignorer : model::EventSink {
    void addSteps(const std::shared_ptr<const model::EventLegend>&,
                  std::span<const model::EventStep>) override {}
  } ignorer;
  EXPECT_EQ(readLog(log, ignorer).eventKinds, model::kMaxEventKinds);
  EXPECT_THAT(refusalOfLog(log + "late tick\n"),
              AllOf(HasSubstr("8,192"), HasSubstr("timestamps"), HasSubstr("'late tick'")));
  EXPECT_THAT(refusalOfLog("--\n\n"), HasSubstr("no events found"));
}

TEST(Log, IsToldFromOtherText) {
  EXPECT_TRUE(import::looksLikeEvents("log in\n--\n"));
  EXPECT_TRUE(import::looksLikeEvents("open\r\nclose\r\n"));
  EXPECT_TRUE(import::looksLikeEvents("log in\nlog out\nlog in\nlog out\n"));
  EXPECT_FALSE(import::looksLikeEvents("a,b\n1,2\n"));
  EXPECT_FALSE(import::looksLikeEvents("12:00 start\n12:01 stop\n"));
}

TEST(Verbs, PairNamesThatUndoEachOther) {
  for (const auto& [first, second] : {std::pair("pthread_mutex_lock", "pthread_mutex_unlock"),
                                      {"fopen", "fclose"},
                                      {"malloc", "free"},
                                      {"opendir", "closedir"},
                                      {"BZ2_bzReadOpen", "BZ2_bzReadClose"},
                                      {"mmap_register", "mmap_unregister"},
                                      {"Pool::Pool", "Pool::~Pool"},
                                      {"tx.begin", "tx.commit"}}) {
    EXPECT_TRUE(Verbs(first).isMirroredBy(Verbs(second))) << first;
    EXPECT_FALSE(Verbs(second).isUndoneBy(Verbs(first))) << first;
  }
  EXPECT_TRUE(Verbs("cJSON_CreateObject").isUndoneBy(Verbs("cJSON_Delete")));
  EXPECT_FALSE(Verbs("log_open").isMirroredBy(Verbs("db_close")));
  EXPECT_FALSE(Verbs("block").isUndoneBy(Verbs("append")));
}

TEST(Operations, SplitAGuardAtItsOwnColon) {
  const Operations list = parseOperations("when a ? ns::b : c[':']: f(\"//\"); // why\nreset\n"
                                          "state = 1\nstate int n\nsetup(n)\n",
                                          "list");
  ASSERT_EQ(list.steps.size(), 4);
  EXPECT_EQ(list.steps[0].guard, "a ? ns::b : c[':']");
  EXPECT_EQ(list.steps[0].code, "f(\"//\")");
  EXPECT_EQ(list.steps[1].code, "reset()");
  EXPECT_EQ(list.prelude.at(0).code, "int n;");
  EXPECT_THROW(parseOperations("when ready\n", "list"), SourceError);
  EXPECT_THROW(parseOperations("#include <stdio.h>\n", "list"), Error);
}

} // namespace
} // namespace tacit::temporal
