#include "base/error.h"
#include "collect/judge.h"
#include "unit/collect/fixture.h"

#include <sys/stat.h>

namespace tacit::collect {
namespace {

class Runs : public Collecting {
protected:
  std::vector<std::string> verdicts() const {
    constexpr std::array kNames = {"passed", "failed: ", "skipped: "};
    std::vector<std::string> lines;
    lines.reserve(ended.size());
    for (const Kept& kept : ended)
      lines.push_back(kept.name + " " + kNames.at(static_cast<int>(kept.result.outcome)) +
                      kept.result.reason);
    return lines;
  }

  void runCtest(const std::string& tests, unsigned jobs) {
    write("CTestTestfile.cmake", R"cmake(
      function(test name script)
        add_test(${name} /bin/sh -c "${script}")
        set_tests_properties(${name} PROPERTIES LABELS any ${ARGN})
      endfunction()
    )cmake" + tests);
    collect(ctestRuns(folder), {.jobs = jobs}, *this);
  }
};

auto failsWith(const char* text) { return testing::ThrowsMessage<Error>(testing::HasSubstr(text)); }

TEST_F(Runs, EachSkipsMarksBlanksAndComments) {
  runLines(
      "\xef\xbb\xbftrue\r\n\r\n  # note\r\necho out; echo err >&2; cat; exit 3\r\nkill -SEGV $$");
  EXPECT_THAT(verdicts(), testing::ElementsAre("true passed", testing::EndsWith("exit status 3"),
                                               "kill -SEGV $$ failed: killed by SIGSEGV"));
  EXPECT_EQ(ended[1].result.output, "out\nerr\n");
}

TEST_F(Runs, ACommandsNameCanBePasted) {
  EXPECT_EQ(commandRuns({"./a-1", "--n=2", "b | c", "it's", ""}).front().name,
            R"(./a-1 --n=2 'b | c' 'it'\''s' '')");
}

TEST_F(Runs, NothingToRunIsAnError) {
  EXPECT_THAT([&] { runLines("# nothing\n"); }, failsWith("has no commands"));
  EXPECT_THAT([] { eachRuns("/bin/sh"); }, failsWith("is not text"));
  EXPECT_THAT([&] { ctestRuns(folder); }, failsWith("finds no tests"));
  EXPECT_THAT([&] { ctestRuns(folder + "/none"); }, failsWith("is not a folder"));
  EXPECT_THAT([&] { collect(commandRuns({folder + "/none"}), {}, *this); },
              failsWith("No such file or directory; check the name"));
  EXPECT_THAT([&] { collect(commandRuns({write("plain", "exit 0")}), {}, *this); },
              failsWith("chmod +x"));
}

TEST_F(Runs, AScriptNeedsNoInterpreterLine) {
  const std::string script = write("script", "exit 7\n");
  std::filesystem::permissions(script, std::filesystem::perms::owner_all);
  collect(commandRuns({script}), {}, *this);
  EXPECT_EQ(ended[0].result.status, 7);
}

TEST_F(Runs, JobsOverlap) {
  const std::string pipe = folder + "/pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), S_IRWXU), 0);
  EXPECT_EQ(runLines("cat " + pipe + "\necho >" + pipe, {.jobs = 2, .timeout = 60}).passed, 2);
}

TEST_F(Runs, ATimeOutKillsWhatTheRunStarted) {
  // The lock is free only once the background process has gone.
  const std::string lock = folder + "/lock";
  runLines("flock " + lock + " sleep 600 & yes", {.timeout = 0.3});
  EXPECT_EQ(ended[0].result.reason, "timed out after 0.3 s");
  EXPECT_EQ(ended[0].result.status, 124);
  EXPECT_EQ(runLines("flock -w 60 " + lock + " true").passed, 1);
}

TEST_F(Runs, AnInterruptKeepsOnlyTheRunsThatFinished) {
  const Totals totals = runLines("true\nkill -TERM $PPID; sleep 600\nfalse");
  EXPECT_EQ(totals.interruptedBy, SIGTERM);
  EXPECT_THAT(verdicts(), testing::ElementsAre("true passed"));
}

TEST_F(Runs, OutcomesCanBeOverridden) {
  EXPECT_EQ(runLines("false", {.outcome = Outcome::Passed}).passed, 1);
  const std::string report = write("report.xml", R"(<testsuites><testsuite>
      <testcase name="true"><failure/></testcase><testcase name="false"/>
      <testcase name=":"><skipped/></testcase></testsuite></testsuites>)");
  ended.clear();
  runLines("true\nfalse\n:\nexit 1", {.junit = report});
  EXPECT_THAT(verdicts(), testing::ElementsAre("true failed: " + report + " says so",
                                               "false passed", testing::StartsWith(": skipped"),
                                               "exit 1 failed: exit status 1"));
  EXPECT_THAT([&] { runLines("other", {.junit = report}); }, failsWith("has the name of a run"));
  EXPECT_THAT([&] { readJunit(write("cut.xml", "<testsuite><testc")); }, failsWith("is not XML"));
}

TEST_F(Runs, OneCommandMayWriteItsOwnReport) {
  const std::string failing =
      write("failing.xml", "<a><testcase/><testcase><error/></testcase></a>");
  const std::string report = folder + "/report.xml";
  EXPECT_EQ(collect(commandRuns({"cp", failing, report}), {.junit = report}, *this).failed, 1);
}

TEST_F(Runs, ACrashFailsWithAStaleReportOrNone) {
  const auto crash = commandRuns({"sh", "-c", "kill -ABRT $$"});
  EXPECT_EQ(collect(crash, {.junit = folder + "/missing.xml"}, *this).failed, 1);
  EXPECT_EQ(collect(crash, {.junit = write("stale.xml", "<testcase/>")}, *this).failed, 1);
}

TEST_F(Runs, CtestPropertiesDecideTheOutcome) {
  runCtest(R"cmake(
    test(place "test $PWD = /usr" WORKING_DIRECTORY /usr)
    test(variables "test $A/$B = x:1/y=z" ENVIRONMENT A=1
         ENVIRONMENT_MODIFICATION "A=path_list_prepend:x\;B=set:y=z")
    test(inverted "exit 1" WILL_FAIL ON)
    test(surprising "true" WILL_FAIL ON)
    test(crashing "kill -ABRT $$" WILL_FAIL ON)
    test(disabled "false" DISABLED ON)
    test(slow "sleep 600" TIMEOUT 0.1)
    test(printing "echo all ok && false" PASS_REGULAR_EXPRESSION "a.+ok")
    test(silent "true" PASS_REGULAR_EXPRESSION ok)
    test(leaking "echo leak >&2" FAIL_REGULAR_EXPRESSION leak)
    test(skipping "exit 77" SKIP_RETURN_CODE 77)
    add_test(unbuilt /no/such/program)
  )cmake",
           1);
  EXPECT_THAT(
      verdicts(),
      testing::ElementsAre(
          "place passed", "variables passed", "inverted passed",
          "surprising failed: it was expected to fail", "crashing failed: killed by SIGABRT",
          "disabled skipped: it is disabled", "slow failed: timed out after 0.1 s",
          "printing passed", "silent failed: its output does not match 'ok'",
          "leaking failed: its output matches 'leak'", "skipping skipped: it asked to be skipped",
          "unbuilt failed: its program is missing; build it first"));
}

TEST_F(Runs, CtestPropertiesDecideTheOrder) {
  runCtest(R"cmake(
    test(clean "rm data used" FIXTURES_CLEANUP data)
    test(use "cp data used" FIXTURES_REQUIRED data)
    test(make "sleep 0.1 && touch data" FIXTURES_SETUP data)
    test(last "test ! -e data" DEPENDS clean)
    test(broken "false" FIXTURES_SETUP other)
    test(needy "true" FIXTURES_REQUIRED other)
    test(one "mkdir held && sleep 0.1 && rmdir held" RESOURCE_LOCK it)
    test(two "mkdir held && sleep 0.1 && rmdir held" RESOURCE_LOCK it)
    test(alone "mkdir held && sleep 0.1 && rmdir held" RUN_SERIAL ON)
  )cmake",
           8);
  EXPECT_THAT(verdicts(),
              testing::UnorderedElementsAre("clean passed", "use passed", "make passed",
                                            "last passed", "broken failed: exit status 1",
                                            "needy failed: not run, because broken failed",
                                            "one passed", "two passed", "alone passed"));
}

TEST(Patterns, FollowCMake) {
  EXPECT_TRUE(matches("^a.b$", "a\nb"));
  EXPECT_FALSE(matches("^b", "a\nb"));
  EXPECT_TRUE(matches("a{2}", "a{2}"));
  EXPECT_TRUE(matches("\\d\\.", "d."));
  EXPECT_TRUE(matches("[]\\][^0-9]", "\\\xff"));
  EXPECT_FALSE(matches("(", "("));
}

} // namespace
} // namespace tacit::collect
