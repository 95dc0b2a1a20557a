// What to run, and what came of it.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace tacit::collect {

/// How a run's status and output decide its outcome. The defaults mean "it exits 0".
struct PassRule {
  bool willFail = false;
  std::optional<int> skipStatus;
  /// Regular expressions over the output.
  std::vector<std::string> passPatterns;
  std::vector<std::string> failPatterns;
  std::vector<std::string> skipPatterns;
};

struct Run {
  /// The test's name, or the command as typed.
  std::string name;
  std::vector<std::string> command;
  /// Empty for the current one.
  std::string directory;
  /// `NAME=value` sets a variable and `NAME` removes it.
  std::vector<std::string> environment;
  /// In seconds. The general limit applies as well.
  std::optional<double> timeout;
  PassRule rule;
  /// Whether it shares our standard streams and terminal. Otherwise its output is captured.
  bool foreground = false;
  /// If either is not empty, why it is not to be started, and so how it counts.
  std::string skipReason;
  std::string failReason;

  /// Indexes of the runs that must end first.
  std::vector<std::size_t> after;
  /// Those of `after` that must also pass.
  std::vector<std::size_t> needs;
  /// Runs that share a lock do not overlap, and a serial run overlaps with none.
  std::vector<std::string> locks;
  bool serial = false;
};

enum class Outcome : std::uint8_t { Passed, Failed, Skipped };

/// What a run recorded, and what it could not.
struct Recording {
  /// Zero if no instrumented program ran.
  std::uint64_t modules = 0;
  /// Calls and iterations that found no room.
  std::uint64_t lostRows = 0;
  /// Translation units that found no room.
  std::uint64_t lostModules = 0;
  /// Whether the program wrote over the shared memory, so that its rows are not to be trusted.
  bool damaged = false;
  /// Whether an instrumented process was still running when the run ended.
  bool outlived = false;
  /// Programs built by another version of the wrappers.
  std::set<std::string> mismatched;
  /// Inline functions for which the linker kept a copy without probes.
  std::set<std::string> displaced;
  /// The fingerprints of the points at which rows were passed over on purpose.
  std::set<std::uint64_t> sampled;
};

/// One line for each thing that `recording` lacks, for the user. Usually there are none.
std::vector<std::string> warnings(const Recording& recording);

struct RunResult {
  Outcome outcome = Outcome::Skipped;
  /// As a shell gives it: the exit status, or 128 plus the signal; 124 after a time-out.
  int status = 0;
  /// Why it did not pass: "exit status 3", "killed by SIGSEGV", "timed out after 2 s".
  std::string reason;
  /// The end of what a captured run printed.
  std::string output;
  double seconds = 0;
  Recording recording;

  static constexpr int kTimedOutStatus = 124;
  /// Whether it failed by a signal or a time-out, as far as its status tells.
  bool wasKilled() const {
    constexpr int kLastSignal = 64;
    return outcome == Outcome::Failed &&
           (status == kTimedOutStatus || (status > 128 && status <= 128 + kLastSignal));
  }
};

} // namespace tacit::collect
