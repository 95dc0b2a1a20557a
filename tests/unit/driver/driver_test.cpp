#include "base/error.h"
#include "driver/plan.h"

#include <fstream>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace tacit::driver {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Invocation call(std::string_view line) { return classify(splitResponseFile(line)); }
Plan plan(std::string_view line) { return planCompilation(call(line), {"clang", "/parts"}); }

/// Removes its file when it goes.
struct ResponseFile {
  ResponseFile(const std::string& name, const std::string& text)
      : argument("@" + testing::TempDir() + std::to_string(getpid()) + name) {
    std::ofstream(argument.substr(1)) << text;
  }
  ~ResponseFile() { std::remove(argument.substr(1).c_str()); }

  const std::string argument;
};

TEST(Driver, AddsTheRuntimeOnlyToFinalLinks) {
  for (const char* line : {"a.c", "a.o -o a", "-MD a.c", "-v -lfoo", "-x c -", "a.h a.c",
                           "-Xlinker -E a.o", "-o -c a.c", "-nostdlib a.o -lc", "-- -c"})
    EXPECT_EQ(call(line).link, Link::Program) << line;
  for (const char* line :
       {"-c a.c", "-S a.c", "-E a.c", "-M a.c", "-MM a.c", "-r a.o", "-Wl,-r a.o",
        "-fsyntax-only a.c", "a.h -o a.pch", "-x c++-header a -o a.pch"})
    EXPECT_EQ(call(line).link, Link::None) << line;
  EXPECT_EQ(call("-shared -nostdlib a.o").link, Link::SharedLibrary);
  EXPECT_EQ(call("-nostdlib a.o").link, Link::ProgramWithoutLibc);
}

TEST(Driver, AddsNothingWhereNoCodeOfOursCanRun) {
  for (const char* line :
       {"", "-v", "--version", "-print-search-dirs", "-I include -v", "-E a.c", "-m32 a.c",
        "--target=wasm32 a.c", "-target arm-none-eabi a.c", "a.c -o"})
    EXPECT_EQ(plan(line).command, splitResponseFile(std::string("clang ") + line)) << line;
}

TEST(Driver, TellsThePassWhichDebugInformationWasAskedFor) {
  EXPECT_EQ(plan("-c a.c").passOptions, "debug=none\n");
  EXPECT_EQ(plan("-c a.c -g -g0").passOptions, "debug=none\n");
  EXPECT_EQ(plan("-c a.c -g -gline-tables-only").passOptions, "debug=lines\n");
  EXPECT_EQ(plan("-c a.c --coverage").passOptions, "debug=lines\n");
  EXPECT_EQ(plan("-c a.c -g0 -gdwarf-4 -gz").passOptions, "debug=full\n");
}

TEST(Driver, TellsThePassWhereSystemHeadersAre) {
  EXPECT_EQ(plan("-c a.c -isystem one -I mine -isystemtwo --sysroot=/r").passOptions,
            "system=one\nsystem=two\nsystem=/r/usr/include\ndebug=none\n");
}

TEST(Driver, KeepsLifetimeMarkersForTheSanitizersThatUseThem) {
  const auto disabled = Contains("-disable-lifetime-markers");
  EXPECT_THAT(plan("-c a.c -fsanitize=undefined").command, disabled);
  EXPECT_THAT(plan("-c a.c -fsanitize=undefined,address").command, Not(disabled));
  EXPECT_THAT(plan("-c a.c -fsanitize=address -fno-sanitize=all").command, disabled);
}

TEST(Driver, KeepsItsOwnFlagsFromClang) {
  const Invocation direct = call("--tacit-only=src/* -c --tacit-skip=f=g a.c");
  EXPECT_THAT(direct.forwarded, ElementsAre("-c", "a.c"));
  EXPECT_THAT(direct.passOptions, ElementsAre("only=src/*", "skip=f=g"));
  EXPECT_THAT(classify({ResponseFile("own", "--tacit-only=f -c").argument, "a.c"}).forwarded,
              ElementsAre("-c", "a.c"));
}

TEST(Driver, NamesAWrongFlagAndTheRemedy) {
  EXPECT_THAT([] { call("--tacit-olny=x a.c"); },
              testing::ThrowsMessage<Error>(HasSubstr("unknown flag --tacit-olny; the flags are")));
  EXPECT_THAT([] { call("--tacit-only a.c"); },
              testing::ThrowsMessage<Error>(HasSubstr("write --tacit-only=GLOB")));
}

TEST(Driver, LooksIntoResponseFilesButForwardsThemClosed) {
  const ResponseFile inner("inner", "'-c'\r\n");
  const ResponseFile outer("outer", "a.c " + inner.argument);
  const Invocation nested = classify({outer.argument});
  EXPECT_EQ(nested.link, Link::None);
  EXPECT_THAT(nested.forwarded, ElementsAre(outer.argument));

  const ResponseFile circular("inner", "-c " + outer.argument);
  EXPECT_THAT(expandResponseFiles({outer.argument}), ElementsAre("a.c", "-c", outer.argument));
}

RC_GTEST_PROP(Driver, SplitsWhatWasQuoted, ()) {
  const auto words = *rc::gen::container<Arguments>(rc::gen::nonEmpty<std::string>());
  std::string text;
  for (const std::string& word : words) {
    text += " \"";
    for (const char letter : word)
      text += letter == '"' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
    text += '"';
  }
  RC_ASSERT(splitResponseFile(text) == words);
}

} // namespace
} // namespace tacit::driver
