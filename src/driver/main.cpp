// tacit-cc and tacit-c++: clang, with the pass and the runtime added.
#include "base/error.h"
#include "driver/own_flags.h"
#include "driver/plan.h"
#include "driver/spec_marks.h"
#include "wire/pass_options.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <unistd.h>

namespace tacit::driver {
namespace {

Toolchain locateToolchain() {
  const auto prefix = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  return {.compiler = TACIT_COMPILER, .parts = prefix / "lib" / "tacit"};
}

void printOwnFlags() {
  std::puts(TACIT_PROGRAM " takes all of clang's options, which follow, and these:\n");
  for (const OwnFlag& flag : kOwnFlags) {
    const std::string usage =
        std::string(flag.name) + (flag.value.empty() ? "" : "=") + std::string(flag.value);
    std::printf("  %-36s%s\n", usage.c_str(), std::string(flag.help).c_str());
  }
  std::puts("");
  std::fflush(stdout);
}

[[noreturn]] void execute(Plan plan) {
  for (const std::string& part : plan.parts)
    if (access(part.c_str(), R_OK) != 0)
      throw Error(part + " is missing; build or install Tacit again, with bin/ and lib/ together");
  // Build systems compile in folders of their own.
  for (const std::string& spec : plan.specs)
    if (!spec.starts_with('/') && access(spec.c_str(), F_OK) != 0)
      throw Error("there is no '" + spec + "' in " + std::filesystem::current_path().string() +
                  ", where the compiler runs; give its absolute path");
  if (!plan.markedSpecs.empty())
    plan.command.insert(std::ranges::find(plan.command, "--"),
                        {"-include", headerMarking(plan.markedSpecs)});
  setenv(wire::kPassOptionsVariable, plan.passOptions.c_str(), 1);
  // The clones make clang free and allocate far more small blocks than glibc caches by default.
  setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=30000", /*replace=*/0);
  std::vector<char*> command;
  command.reserve(plan.command.size() + 1);
  for (std::string& argument : plan.command) command.push_back(argument.data());
  command.push_back(nullptr);
  execv(command.front(), command.data());
  throw Error("cannot run " + plan.command.front() + ": " + std::strerror(errno) +
              "; install clang 19");
}

} // namespace
} // namespace tacit::driver

int main(int argc, char** argv) try {
  using namespace tacit::driver;
  if (argc == 2 && std::string_view(argv[1]) == "--help") printOwnFlags();
  execute(planCompilation(classify({argv + 1, argv + argc}), locateToolchain()));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s: %s\n", TACIT_PROGRAM, error.what());
  return 2;
}
