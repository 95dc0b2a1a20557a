// Executes the entry on symbolic inputs.
//
// An exploration follows every path, and merges those that meet, so its size follows the code and
// not the number of paths. A guided run follows the one path that given inputs take.
#pragma once

#include "refine/symbolic/entry_call.h"
#include "refine/symbolic/solver.h"
#include "refine/symbolic/state.h"

namespace tacit::symbolic {

/// A place where the lines of a function or a loop apply.
struct Observation {
  enum class Moment : std::uint8_t {
    Entry,
    Exit,
    Head,
    Repeat,
    /// The head of any iteration of an induction, where the loop's invariants may be assumed.
    Hypothesis,
  };

  Moment moment = Moment::Entry;
  const Region* loop = nullptr;
  Term path = nullptr;
  std::shared_ptr<const Frame> frame;
  /// Now, and then as `old` goes back: to the start of the iteration, and to the entry.
  llvm::SmallVector<MemoryPtr, 3> times;
  Term result = nullptr;
  /// How many hypotheses came before it.
  std::size_t hypotheses = 0;
};

/// Inputs that the executor stopped following, or followed only roughly.
struct Event {
  enum class Kind : std::uint8_t {
    Crash,
    NullInput, ///< A crash on a null pointer that the caller gave.
    Undefined, ///< It goes wrong, but the program may carry on.
    Unknown,
    Bound,
  };

  Kind kind = Kind::Unknown;
  Term path = nullptr;
  /// "calls rand, which has no model", and `file:line`.
  std::string what;
  std::string place;
  /// For a bound on a loop, that loop.
  const Region* cycle = nullptr;
  std::size_t hypotheses = 0;

  bool isFault() const { return kind <= Kind::Undefined; }
  /// Whether the program may go on, unseen, to break a line.
  bool isGap() const { return kind >= Kind::Undefined; }
};

/// A way that a guided run did not go.
struct Alternative {
  Term path = nullptr;
  /// Hashes that name it: as an edge, as a path of its function or loop, and with its context.
  std::array<std::uint64_t, 3> names{};
};

struct Trace {
  struct Extent {
    std::int64_t first = 0;
    std::int64_t end = 0;
    bool isFreed = false;
  };

  std::vector<Observation> observations;
  std::vector<Observation> hypotheses;
  std::vector<Event> events;
  /// The inputs on which the entry returns.
  Term returns = truth(false);
  /// Whether it was given up with paths still to follow, which no event accounts for.
  bool isCut = false;
  /// The blocks that branches led to, each with the path that first did.
  llvm::MapVector<const llvm::BasicBlock*, Term> blocks;

  /// The rest is of a guided run.
  Term path = nullptr;
  std::vector<Alternative> alternatives;
  /// The `names` of the ways that it went.
  std::vector<std::array<std::uint64_t, 3>> taken;
  /// The bytes of each input that were touched.
  std::map<ObjectId, Extent> extents;
  /// Offsets and sizes that depend on the input.
  llvm::SetVector<Term> sizes;
  /// Whether it needs what no replay can give, such as a function for a pointer.
  bool isUnplayable = false;
};

/// What an iteration of a loop may change. An induction forgets just that.
struct Footprint {
  struct Part {
    bool isWhole = false;
    /// Offsets and sizes.
    std::set<std::pair<std::int64_t, unsigned>> cells;
    /// Whether a pointer in it may come to lead into another object.
    bool isWild = false;
  };

  /// By the origin of an allocated object, and else by its id.
  std::map<std::pair<const llvm::Value*, ObjectId>, Part> parts;
};
using Footprints = std::map<const Region*, Footprint>;

struct Setting {
  World& world;
  Solver& solver;
  const EntryCall& call;
  const refine::Budget& budget;
  bool assumesNoOverflow = false;
  /// Gives the user's assumptions on entry. The inputs are null unless the run is guided.
  std::function<Term(const Observation&, Valuation*)> assumed;
  /// Told of each function that is entered.
  std::function<void(const Routine&)> entered;
};

class Executor {
public:
  /// Unrolls loops and recursion up to `bound`, but the loops of `inductions` run once from any
  /// state. Their footprints grow as needed.
  static Trace explore(const Setting& setting, unsigned bound, Footprints& inductions);
  static Trace follow(const Setting& setting, const std::shared_ptr<Valuation>& inputs);

private:
  /// Thrown when no path of the state goes on.
  struct Ended {};

  Executor(const Setting& setting, unsigned bound, Footprints* inductions, Valuation* guide)
      : setting_(setting), world_(setting.world), bound_(bound), inductions_(inductions),
        guide_(guide) {}

  // executor.cpp
  void run(std::shared_ptr<Valuation> inputs);
  State takeEarliest();
  void advance();
  void park(State state);
  std::optional<std::shared_ptr<Valuation>> witnessFor(Term condition);
  void assume(Term condition);
  void note(Event::Kind kind, Term condition, std::string what, const Region* cycle = nullptr);
  void exclude(Event::Kind kind, Term condition, const std::string& what);
  [[noreturn]] void stop(Event::Kind kind, std::string what, const Region* cycle = nullptr);
  Observation observe(Observation::Moment moment, const Region* loop, Term result = nullptr);
  void record(Observation observation);

  // executor_control.cpp
  using Ways = llvm::SmallVector<std::pair<Term, const llvm::BasicBlock*>, 2>;
  void terminate(const llvm::Instruction& end);
  void branch(const Ways& ways);
  std::size_t pick(llvm::ArrayRef<Term> conditions);
  void jump(const llvm::BasicBlock* target);
  void enter(const Routine& routine, llvm::ArrayRef<Term> arguments);
  void finishPrologue();
  void leave(Term result);
  void finishCall(Term result);

  // executor_loops.cpp
  void repeat();
  void startIteration();
  void forget(const Footprint& footprint);
  void checkPointers(const Lap& lap);
  void noteWrite(ObjectId id, Term offset, Term bytes);
  std::pair<const llvm::Value*, ObjectId> keyOf(ObjectId id) const;

  // executor_values.cpp
  Term valueOf(const llvm::Value* value);
  Term compute(const llvm::Instruction& instruction);
  Term integerOperation(const llvm::BinaryOperator& operation);
  /// Says whether it could be assumed.
  bool assumeOneObject(Term a, Term b, Term areSeparate, const std::string& use);
  Term floatOperation(const llvm::Instruction& operation);
  Term comparison(const llvm::CmpInst& compare);
  Term conversion(const llvm::CastInst& cast);
  Term address(const llvm::GetElementPtrInst& element);
  Term aggregateOperation(const llvm::Instruction& operation);
  Term select(Term condition, Term ifTrue, Term ifFalse);

  // executor_memory.cpp
  void excludeMisuse(const Target& target, Term applies, Term bytes, bool writes);
  Targets access(Term pointer, Term bytes, bool writes);
  void noteExtent(const Target& target, Term bytes);
  Term load(Term pointer, unsigned bits);
  void store(Term pointer, Term value);
  void copy(Term to, Term from, Term bytes);
  void fill(Term to, Term byte, Term bytes);
  void overwrite(Term to, Term bytes, const ContentPtr& source, Term sourceOffset);
  Term allocate(Object::Kind kind, Term bytes, bool isZeroed = false);
  Term reallocate(Term pointer, Term bytes);
  Targets release(Term pointer);
  Term atomicOperation(const llvm::Instruction& operation);

  // executor_calls.cpp
  void call(const llvm::CallBase& site);
  void callFunction(const llvm::CallBase& site, const llvm::Function& callee);
  Term intrinsic(const llvm::IntrinsicInst& site);
  std::optional<Term> libraryCall(const llvm::CallBase& site, llvm::StringRef name);
  Term unknownCall(const llvm::CallBase& site, const std::string& what);

  const Setting& setting_;
  World& world_;
  unsigned bound_;
  Footprints* inductions_;
  Valuation* guide_;

  Paths paths_;
  State state_;
  std::multimap<std::vector<std::uint64_t>, State> waiting_;
  Trace trace_;
  std::uint64_t serials_ = 0;
  std::uint64_t steps_ = 0;
  /// Whether the state has moved to a place where others may be waiting.
  bool hasMoved_ = false;
  bool footprintsGrew_ = false;
};

/// `a` and `b` under a signed or unsigned `Add`, `Sub` or `Mul`.
Term overflows(Kind kind, Term a, Term b, bool isSigned);

} // namespace tacit::symbolic
