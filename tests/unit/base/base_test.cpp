#include "base/bytes.h"
#include "base/files.h"
#include "base/text.h"
#include "support/errors.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <csignal>
#include <filesystem>

#include <sys/resource.h>

namespace tacit {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using test::errorOf;
using testing::HasSubstr;

RC_GTEST_PROP(Bytes, ReadBackAsWritten,
              (std::int64_t high, std::uint64_t low, const std::string& text)) {
  const auto wide = static_cast<Int>((static_cast<UInt>(high) << 64U) | low);
  ByteWriter out;
  out.integer(wide);
  out.number(low);
  out.text(text);
  ByteReader in(out.bytes());
  const bool same = in.integer() == wide && in.number() == low && in.text() == text && in.atEnd();
  RC_ASSERT(same);
}

TEST(Text, EscapesWhatATerminalWouldObey) {
  EXPECT_EQ(harmless("a\x1b[2J\n"), "a\\x1b[2J\\x0a");
  EXPECT_EQ(harmless("größe 木"), "größe 木");
  EXPECT_EQ(harmless("\xff\xc2\x9b\xc0\xaf"), "\\xff\\xc2\\x9b\\xc0\\xaf");
  EXPECT_EQ(harmless("\xed\xa0\x80"), "\\xed\\xa0\\x80");
}

TEST(Text, QuotesAnyBytesForC) {
  EXPECT_EQ(quotedForC(R"(a"\?)"), R"("a\"\\\?")");
  EXPECT_EQ(quotedForC("\n1\xff"), R"("\0121\377")");
}

RC_GTEST_PROP(Text, HarmlessTextStaysAsItIs, (const std::string& bytes)) {
  const std::string once = harmless(bytes);
  RC_ASSERT(harmless(once) == once);
  RC_ASSERT(once.find_first_of("\n\r\x1b") == std::string::npos);
}

TEST(Text, CountsAndMeasures) {
  EXPECT_EQ(counted(1, "call"), "1 call");
  EXPECT_EQ(counted(999, "call"), "999 calls");
  EXPECT_EQ(withCommas(1234567), "1,234,567");
  EXPECT_EQ(displayWidth("ö木"), 3U);
  EXPECT_EQ(trimmed(" \t"), "");
  EXPECT_THAT(splitLines("a\n\nb\n"), testing::ElementsAre("a", "", "b"));
}

TEST(Text, SuggestsOnlyWhatIsClose) {
  const std::vector<std::string> names = {"ring_push", "ring_pop", "show"};
  EXPECT_EQ(nearest("ring_psuh", names), "ring_push");
  EXPECT_EQ(nearest("SHOW", names), "show");
  EXPECT_EQ(nearest("parse", names), std::nullopt);
}

TEST(Text, DecodesWhatEditorsSave) {
  const std::string clean = "a\né😀\n";
  EXPECT_EQ(decodeText("\xef\xbb\xbf"
                       "a\r\né😀\r"),
            clean);
  const std::string little = "a\0\r\0\n\0\xe9\0\x3d\xd8\x00\xde\n\0"s;
  EXPECT_EQ(decodeText("\xff\xfe" + little), clean);
  EXPECT_EQ(decodeText(little), clean);
  EXPECT_EQ(decodeText("\xfe\xff\0a\0\n\0\xe9\xd8\x3d\xde\x00\0\n"s), clean);
  EXPECT_EQ(decodeText("caf\xe9\n\n"), "caf\xe9\n\n");
}

class Files : public testing::Test {
protected:
  void SetUp() override {
    std::string pattern = testing::TempDir() + "tacit-XXXXXX";
    folder = ::mkdtemp(pattern.data());
    path = folder / "file";
  }
  void TearDown() override { fs::remove_all(folder); }

  fs::path folder;
  std::string path;
};

TEST_F(Files, ReplacingKeepsTheModeAndTheLink) {
  replaceFile(path, "first");
  fs::permissions(path, fs::perms::owner_all);
  fs::create_symlink(path, folder / "link");
  replaceFile(folder / "link", "second");
  EXPECT_EQ(readFile(path), "second");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_all);
}

TEST_F(Files, AFailedWriteLeavesTheOldContentAndNoLitter) {
  replaceFile(path, "old");
  rlimit before = {};
  ::getrlimit(RLIMIT_FSIZE, &before);
  const rlimit tight = {.rlim_cur = 8, .rlim_max = before.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &tight);
  const std::string error = errorOf([&] { replaceFile(path, "more than eight bytes"); });
  ::setrlimit(RLIMIT_FSIZE, &before);
  EXPECT_THAT(error, HasSubstr("file too large"));
  EXPECT_EQ(readFile(path), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

TEST_F(Files, ErrorsNameTheCauseAndTheRemedy) {
  EXPECT_THAT(errorOf([] { replaceFile("/dev/full", "x"); }), HasSubstr("free some space"));
  EXPECT_THAT(errorOf([&] { readFile(folder); }), HasSubstr("name a file, not a folder"));
  EXPECT_THAT(errorOf([&] { readFile(path); }), HasSubstr("no such file or directory; check"));
}

TEST_F(Files, PathsAreRelativeWhereTheyCanBe) {
  const fs::path before = fs::current_path();
  fs::create_directory(folder / "build");
  fs::create_directory_symlink(folder / "build", folder / "alias");
  fs::current_path(folder / "build");
  EXPECT_EQ(displayPath(folder / "build/a.c"), "a.c");
  EXPECT_EQ(displayPath(folder / "alias/a.c"), "a.c");
  EXPECT_EQ(displayPath(folder / "src/a.c"), "../src/a.c");
  EXPECT_EQ(displayPath("/elsewhere/a.h"), "/elsewhere/a.h");
  EXPECT_EQ(displayPath(""), "");
  fs::current_path(before);
}

} // namespace
} // namespace tacit
