// Runs inputs on the real program, each in a process of its own in a scratch folder.
#pragma once

#include "base/folders.h"
#include "refine/result.h"
#include "summary/folder.h"

#include <filesystem>

namespace tacit::refine {

struct Replayed {
  /// Those that ran to an end which says something of the program.
  std::vector<Test> tests;
  /// For each line that one of them broke, by its file and id, the index of the first that did.
  std::map<std::string, std::size_t> broken;
  /// Of the calls that returned and that the executor saw nothing wrong with.
  std::vector<summary::Recording> recordings;
  /// How many were stopped at a call that would have reached outside the scratch folder.
  std::size_t barred = 0;
  int interruptedBy = 0;
};

/// How `Replayed::broken` names a line.
std::string keyOf(const model::Contract& contract, const model::Invariant& line);

class Replayer {
public:
  /// `timeout` is in seconds, for each input.
  Replayer(const std::string& program, const Entry& entry, double timeout, const Budget& budget);
  Replayer(const Replayer&) = delete;
  Replayer& operator=(const Replayer&) = delete;

  /// Holds the calls to `contracts`. Leaves out the last inputs if the budget is well overdrawn.
  Replayed replay(std::vector<Input> inputs, std::span<const model::Contract> contracts);

private:
  std::string preloadable(const std::string& library);

  double timeout_;
  const Budget& budget_;
  ScratchFolder scratch_{"refine"};
  std::vector<std::string> command_;
  std::vector<std::string> environment_;
};

} // namespace tacit::refine
