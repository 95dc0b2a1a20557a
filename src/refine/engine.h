// What the loop of refinement asks of the symbolic executor. The executor needs LLVM, which takes
// long to load, so it is a module that only `tacit refine` opens.
#pragma once

#include "model/contract.h"
#include "refine/budget.h"

#include <memory>
#include <span>

namespace tacit::refine {

struct Target {
  std::string program;
  /// A function's name, with its file or signature where that is ambiguous.
  std::string entry;
  /// Over the entry's parameters and the globals.
  std::vector<model::Expr> assumptions;
  /// The most iterations of a loop, and nested calls of a function, that are unrolled.
  unsigned loopBound = 70;
  bool assumesNoOverflow = false;
  bool assumesNoAliases = false;
};

struct Entry {
  std::string name;
  std::string signature;
  std::string file;
  std::uint32_t line = 0;
  /// The translation unit that defines it.
  std::string unit;
  bool isCxx = false;
  /// Whether the target's program is a shared library, which another must load.
  bool isInLibrary = false;
};

/// The values for one call of the entry.
struct Input {
  /// `x = 5, r->count = 2`.
  std::string summary;
  /// Statements that make the call, for the test file.
  std::string source;
  /// For the replay library. See replay/script.h.
  std::string script;

  /// What the executor saw go wrong, and at which `file:line`. Such an input trains nothing.
  std::string fault;
  std::string place;
  /// Whether it goes wrong only by breaking a learned precondition or by a null input.
  bool isMisuse = false;
  /// If so, a crash may be the fault of buffers that were made too short, and is not reported.
  bool isSizedByGuess = false;
};

/// One line of a contract.
struct Candidate {
  const model::Contract* contract = nullptr;
  const model::Invariant* invariant = nullptr;
};

struct Answer {
  bool isProved = false;
  /// For a proof.
  std::vector<std::string> assumptions;
  /// Why there is no proof, unless one of `inputs` turns out to break the line.
  std::string reason;
  std::vector<Input> inputs;
};

/// It never gives the same input twice.
class Engine {
public:
  virtual ~Engine() = default;

  virtual Entry entry() const = 0;
  /// Whether the entry was seen to reach this function or loop, or an operation of this type.
  virtual bool reaches(const model::Contract& contract) const = 0;
  /// Also takes these lines of the entry and its types for granted. For before `explore`.
  virtual void assume(std::span<const Candidate> lines) = 0;

  /// Executes the entry at the present depth. Gives inputs for the paths that had none.
  virtual std::vector<Input> explore() = 0;
  /// An answer for each of `lines`. `lemmas` are lines of loops that an induction may lean on.
  virtual std::vector<Answer> check(std::span<const Candidate> lines,
                                    std::span<const Candidate> lemmas) = 0;
  /// An input for each place that can go wrong, within the `preconditions` if possible.
  virtual std::vector<Input> findFaults(std::span<const Candidate> preconditions) = 0;
  /// Raises the bounds for the next `explore`. False if that would show nothing more.
  virtual bool deepen() = 0;
};

/// `models` is the bitcode that stands in for the C library. Throws `Error` for a program or an
/// entry that cannot be used.
using EngineFactory = Engine*(const Target& target, const Budget& budget,
                              const std::string& models);
inline constexpr const char* kEngineFactoryName = "tacitMakeEngine";

std::unique_ptr<Engine> loadEngine(const Target& target, const Budget& budget);

/// The path of one of Tacit's files in lib/tacit. Throws `Error` if it is missing.
std::string partNamed(const std::string& name);

} // namespace tacit::refine
