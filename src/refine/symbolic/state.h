// Where some paths have got to. Paths that reach one place are merged into one state.
#pragma once

#include "refine/symbolic/world.h"

namespace tacit::symbolic {

/// The objects that exist. Those of the input and the globals are here only once they change.
class Memory {
public:
  /// Null if the object has not been made, or was a local and is gone.
  ContentPtr contentOf(World& world, ObjectId id) const;
  Term isAlive(World& world, ObjectId id) const;
  Content& change(World& world, ObjectId id);
  void set(ObjectId id, ContentPtr content) { objects_[id].content = std::move(content); }
  void free(World& world, ObjectId id, Term condition);
  void erase(ObjectId id) { objects_.erase(id); }
  /// Takes what `other` has where `condition` holds.
  void merge(World& world, Term condition, const Memory& other);

  std::vector<ObjectId> ids() const;

private:
  struct Held {
    ContentPtr content;
    Term isAlive = truth(true);
  };

  std::map<ObjectId, Held> objects_;
};

using MemoryPtr = std::shared_ptr<const Memory>;

/// A loop, or some other cycle, that a call is in.
struct Lap {
  const Region* cycle = nullptr;
  unsigned iteration = 0;
  /// How many of the iterations could also have left it.
  unsigned forks = 0;
  bool hasForked = false;
  /// Tells this iteration from any other. Zero until its head has been dealt with.
  std::uint64_t serial = 0;
  MemoryPtr start;
  /// In an induction, the objects from this one on were made in the loop. Otherwise zero.
  ObjectId firstOwn = 0;
  /// In a guided run, a hash of the way taken in this iteration.
  std::uint64_t way = 0;
};

struct Frame {
  struct Captured {
    Term value = nullptr;
    Term isPresent = truth(false);
  };

  const Routine* routine = nullptr;
  std::uint64_t serial = 0;
  const llvm::Instruction* next = nullptr;
  std::vector<Term> registers;
  std::vector<Captured> internals;
  llvm::SmallVector<Lap, 2> laps;
  std::vector<ObjectId> locals;
  MemoryPtr entry;
  std::uint64_t way = 0;
};

/// A conjunction that shares its beginning with others.
struct Path {
  Term last = truth(true);
  Term whole = truth(true);
  const Path* before = nullptr;
  unsigned length = 0;
};

/// Owns the paths.
class Paths {
public:
  const Path* empty() const { return &paths_.front(); }
  const Path* extended(const Path* path, Term condition);
  /// `condition`, or a constant if the path has it or its opposite in so many words.
  static Term simplified(const Path* path, Term condition);
  static const Path* commonStart(const Path* a, const Path* b);

private:
  std::deque<Path> paths_{1};
};

struct State {
  /// Shared with other states until they change.
  std::vector<std::shared_ptr<Frame>> frames;
  Memory memory;
  const Path* path = nullptr;
  /// Inputs that lead here. Null if the solver could not tell whether there are any.
  std::shared_ptr<Valuation> witness;

  const Frame& top() const { return *frames.back(); }
  Frame& changeFrame(std::size_t index);
  Frame& changeTop() { return changeFrame(frames.size() - 1); }

  /// States that are behind come first. Those with the same position can be merged.
  std::vector<std::uint64_t> position() const;
  void merge(World& world, Paths& paths, const State& other);
};

} // namespace tacit::symbolic
