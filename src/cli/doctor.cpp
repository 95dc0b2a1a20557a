// Tries each part of the toolchain on a small program, since only a real run shows that they fit.
#include "base/files.h"
#include "base/folders.h"
#include "base/text.h"
#include "cli/help.h"
#include "cli/output.h"
#include "collect/child.h"
#include "profile/profile.h"
#include "profile/store.h"
#include "report/checkup.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <ranges>

#include <unistd.h>

namespace tacit::cli {
namespace {

using report::Diagnosis;
using State = Diagnosis::State;

constexpr std::string_view kTrialInC = R"(#include <stdlib.h>
long next(int n) { return n + 1L; }
int main(void) {
  for (int i = 0; i < 50; i++) next(i * i);
  return EXIT_SUCCESS;
}
)";
constexpr std::string_view kTrialInCxx = "#include <new>\nint main() { delete new int; }\n";

std::optional<std::filesystem::path> findOnPath(const std::string& program) {
  const char* variable = std::getenv("PATH");
  for (const auto folder : std::views::split(std::string_view(variable ? variable : ""), ':')) {
    auto file = std::filesystem::path(folder.begin(), folder.end()) / program;
    if (::access(file.c_str(), X_OK) == 0) return file;
  }
  return std::nullopt;
}

/// The line of a program's output that best says why it failed.
std::string complaintIn(std::string_view output) {
  const std::vector<std::string_view> lines = splitLines(trimmed(output));
  if (lines.empty()) return "it failed and said nothing";
  const auto error = std::ranges::find_if(lines, [](std::string_view line) {
    return line.find("error") != std::string_view::npos ||
           line.find("cannot") != std::string_view::npos;
  });
  return std::string(error != lines.end() ? *error : lines.back());
}

struct Trial {
  std::string subject;
  std::vector<std::string> command;
  std::string success;
  std::string remedy;
  State ifItFails = State::Broken;
  /// What it must print.
  std::string expected = {};
};

std::optional<std::string> failureOf(const Trial& trial, const ScratchFolder& folder) {
  try {
    collect::Child child({.command = trial.command, .directory = folder.path(), .ownGroup = false});
    if (!child.wait(std::chrono::minutes(5))) return "it did not finish";
    const std::string output = child.takeOutput();
    if (child.status() != 0) return complaintIn(output);
    if (output.find(trial.expected) != std::string::npos) return std::nullopt;
    return "it did not print '" + trial.expected + "'";
  } catch (const Error& error) {
    return error.what();
  }
}

Diagnosis diagnosisOf(const Trial& trial, const ScratchFolder& folder) {
  const std::optional<std::string> failure = failureOf(trial, folder);
  if (!failure) return {trial.subject, State::Good, trial.success};
  // Tacit's own messages end in their remedy.
  if (const std::size_t cut = failure->rfind("; ");
      failure->starts_with("tacit") && cut != std::string::npos)
    return {trial.subject, trial.ifItFails, failure->substr(0, cut), failure->substr(cut + 2)};
  return {trial.subject, trial.ifItFails, *failure, trial.remedy};
}

void addTrials(std::vector<Diagnosis>& diagnoses, const std::filesystem::path& bin) {
  const std::string self = bin / "tacit";
  const std::string cc = bin / "tacit-cc";
  const std::string reinstall = "install Tacit again, with bin/ and lib/ together";
  const ScratchFolder folder("doctor");
  replaceFile(folder / "trial.c", kTrialInC);
  replaceFile(folder / "trial.cpp", kTrialInCxx);
  // Each needs the one before it.
  const std::vector<Trial> chain = {
      {"clang",
       {cc, "--version"},
       "tacit-cc starts clang 19",
       reinstall,
       State::Broken,
       "version 19."},
      {"C",
       {cc, "trial.c", "-o", "trial"},
       "tacit-cc compiles and links",
       "install clang-19, libc6-dev and binutils, and then " + reinstall},
      {"recording",
       {self, "learn", "--", "./trial"},
       "a run is recorded",
       "see that /proc is mounted, and that programs may run from TMPDIR"},
      {"inference",
       {self, "show"},
       "its contract is found",
       reinstall,
       State::Broken,
       "return == n + 1"},
      {"spec", {self, "save"}, "it is saved", reinstall},
  };
  for (const Trial& trial : chain) {
    diagnoses.push_back(diagnosisOf(trial, folder));
    if (diagnoses.back().state != State::Good) return;
  }
  const std::vector<Trial> extras = {
      {"C++",
       {bin / "tacit-c++", "trial.cpp", "-o", "other"},
       "tacit-c++ compiles and links",
       "install the libstdc++-dev of the newest GCC on this machine"},
      {"annotate",
       {self, "annotate", "--as", "assert", "trial.c"},
       "libclang reads the source",
       "install libclang1-19",
       State::Lacking},
      {"refine",
       {self, "refine", "./trial", "--entry", "next"},
       "the symbolic executor loads",
       "install libllvm19, and then " + reinstall,
       State::Lacking},
      {"sanitizers",
       {cc, "-fsanitize=undefined", "trial.c", "-o", "other"},
       "-fsanitize links",
       "install libclang-rt-19-dev",
       State::Lacking},
      {"OpenMP",
       {cc, "-fopenmp", "trial.c", "-o", "other"},
       "-fopenmp links",
       "install libomp-19-dev",
       State::Lacking},
      {"CTest",
       {"ctest", "--version"},
       "--ctest can list a build's tests",
       "install cmake",
       State::Lacking},
  };
  for (const Trial& trial : extras) diagnoses.push_back(diagnosisOf(trial, folder));
}

Diagnosis pathDiagnosis(const std::filesystem::path& bin) {
  const std::string remedy = "put " + bin.string() + " first on PATH";
  for (const std::string program : {"tacit-cc", "tacit-c++"}) {
    const auto found = findOnPath(program);
    if (!found) return {"PATH", State::Lacking, "a build will not find " + program, remedy};
    if (std::error_code error; !std::filesystem::equivalent(*found, bin / program, error))
      return {"PATH", State::Broken, found->string() + " is not this installation's", remedy};
  }
  return {"PATH", State::Good, "it leads to this installation's compilers"};
}

Diagnosis profileDiagnosis(const std::string& folder) {
  try {
    profile::expectWritable(folder);
    if (profile::shardsIn(folder).empty())
      return {"profile", State::Good, "there is none in " + folder + " yet"};
    const summary::Tally tally = profile::load(folder).tally;
    return {"profile", State::Good, folder + " holds " + counted(tally.passedRuns, "passing run")};
  } catch (const Error& error) {
    return {"profile", State::Broken, error.what()};
  }
}

class Doctor final : public Command {
public:
  Options options() override { return output_.addTo({}); }

  int run() override {
    const std::filesystem::path bin = installationPrefix() / "bin";
    std::vector<Diagnosis> diagnoses = {
        {"tacit", State::Good, std::string(version()) + " in " + bin.string()}, pathDiagnosis(bin)};
    addTrials(diagnoses, bin);
    diagnoses.push_back(profileDiagnosis(profileFolder));
    output_.write(output_.isJson() ? report::checkupAsJson(diagnoses)
                                   : report::checkupAsText(diagnoses, output_.style()));
    return std::ranges::count(diagnoses, State::Broken, &Diagnosis::state) > 0 ? kFinding
                                                                               : kSuccess;
  }

private:
  Output output_;
};

} // namespace

CommandPtr makeDoctor() { return std::make_unique<Doctor>(); }

} // namespace tacit::cli
