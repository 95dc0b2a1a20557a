// What a refinement came to.
#pragma once

#include "refine/engine.h"

namespace tacit::refine {

struct Verdict {
  enum class Status : std::uint8_t { Refuted, Proved, Likely };

  /// Without its invariants.
  std::shared_ptr<const model::Contract> contract;
  model::Invariant line;
  Status status = Status::Likely;
  /// Whether the profile had the line before the refinement.
  bool isOriginal = false;
  /// For a refuted line, the index of the test that broke it in the real program.
  std::size_t test = 0;
  std::vector<std::string> assumptions;
  /// For a likely one.
  std::string reason;
};

/// An input that was replayed.
struct Test {
  Input input;
  /// "killed by SIGSEGV". Empty if the call returned.
  std::string failure;
  bool hasTimedOut = false;

  bool hasTrained() const { return failure.empty() && input.fault.empty(); }
  /// Whether it shows a fault of the code, and not only of the input or of the time limit.
  bool isBug() const { return !failure.empty() && !hasTimedOut && !input.isMisuse; }
};

/// How the test file names the one with this index.
inline std::string testName(std::size_t index) { return "input_" + std::to_string(index + 1); }

struct Round {
  std::size_t number = 0;
  /// The lines at its start, and those of them that were not settled yet.
  std::size_t lines = 0;
  std::size_t checked = 0;
  std::size_t refuted = 0;
  std::size_t proved = 0;
  /// The inputs that trained, and those that did not.
  std::size_t inputs = 0;
  std::size_t findings = 0;
  double seconds = 0;
};

struct Result {
  Entry entry;
  std::size_t linesBefore = 0;
  std::vector<Round> rounds;
  /// The lines that were refuted on the way, and then those that the profile now has.
  std::vector<Verdict> verdicts;
  std::vector<Test> tests;
  /// The budget that ended it. Empty at a fixed point.
  std::string stoppedBy;
  std::vector<std::string> notes;
  std::string testFile;
  double seconds = 0;

  std::size_t count(Verdict::Status status) const;
};

} // namespace tacit::refine
