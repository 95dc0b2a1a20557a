#include "refine/test_file.h"

#include "base/text.h"
#include "model/syntax.h"

#include <algorithm>
#include <map>

namespace tacit::refine {
namespace {

constexpr std::string_view kUsage = R"(//
// This file includes the entry's source, so compile it in that file's place, with the same flags.
// With no argument it runs the inputs that returned. To run a finding, name it: ./a.out input_7
)";

constexpr std::string_view kHelpers = R"(#undef main

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// SET also writes to what is const. AT reaches what has no name.
#undef SET
#undef AT
#define SET(place, value)                                   \
  do {                                                      \
    __typeof__(place) tacit_value = (__typeof__(place))(value); \
    memcpy((void *)&(place), (const void *)&tacit_value, sizeof tacit_value); \
  } while (0)
#define AT(type, start, offset) (*(type *)((char *)(start) + (offset)))

__attribute__((unused)) static void *tacit_block(size_t before, size_t after) {
  return (char *)calloc(1, before + after) + before;
}
)";

constexpr std::string_view kMain = R"(  {0, 0, 0},
};

// Each input has a process of its own, since it sets the globals.
int main(int argc, char **argv) {
  int ran = 0, failed = 0;
  const struct tacit_test *test;
  for (test = tacit_tests; test->name; test++) {
    int status = 1;
    pid_t child;
    if (argc > 1 ? strcmp(argv[1], test->name) != 0 : test->is_finding) continue;
    child = fork();
    if (child == 0) {
      test->run();
      _exit(0);
    }
    if (child > 0) waitpid(child, &status, 0);
    if (status != 0) fprintf(stderr, "%s failed\n", test->name);
    failed += status != 0;
    ran++;
  }
  printf("%d of %d passed\n", ran - failed, ran);
  return failed != 0 || (argc > 1 && ran == 0);
}
)";

/// The full stop keeps a final backslash from joining the next line to it.
std::string comment(const std::string& text) { return "// " + harmless(text) + ".\n"; }

std::string inclusionOf(const std::string& path) {
  const std::string safe = harmless(path);
  if (safe == path && path.find('"') == std::string::npos) return "#include \"" + path + "\"\n";
  if (safe == path && path.find('>') == std::string::npos) return "#include <" + path + ">\n";
  return comment("No #include can spell the source's path. Compile with -include " + path);
}

std::string commentOn(const Verdict& verdict) {
  const model::Invariant& line = verdict.line;
  return comment("Refutes, of " + verdict.contract->name + ": " +
                 std::string(model::roleName(line.role)) + ' ' +
                 (line.when ? "when " + model::print(*line.when) + ": " : "") +
                 model::print(line.holds));
}

} // namespace

std::string testFileOf(const Result& result) {
  std::map<std::size_t, std::string> comments;
  for (const Verdict& verdict : result.verdicts)
    if (verdict.status == Verdict::Status::Refuted) comments[verdict.test] += commentOn(verdict);

  std::string text = std::string(kTestFileStart) + harmless(result.entry.signature) + ".\n";
  text += kUsage;
  if (result.entry.isCxx)
    text += "// Inputs set private members too, so add -fno-access-control.\n#include <new>\n";
  text += "#define main tacit_main\n" + inclusionOf(result.entry.unit);
  text += kHelpers;
  std::string table;
  for (std::size_t index = 0; index < result.tests.size(); ++index) {
    const Test& test = result.tests[index];
    const std::string name = testName(index);
    text += '\n' + comments[index];
    if (!test.input.fault.empty())
      text += comment("A finding: it " + test.input.fault + " at " + test.input.place);
    if (!test.failure.empty()) text += comment("Its replay failed: " + test.failure);
    text.append("static void tacit_")
        .append(name)
        .append("(void) {\n")
        .append(test.input.source)
        .append("}\n");
    table.append("  {\"")
        .append(name)
        .append("\", tacit_")
        .append(name)
        .append(test.hasTrained() ? ", 0},\n" : ", 1},\n");
  }
  text += "\nstatic const struct tacit_test {\n  const char *name;\n  void (*run)(void);\n  int "
          "is_finding;\n} tacit_tests[] = {\n";
  return text.append(table).append(kMain);
}

} // namespace tacit::refine
