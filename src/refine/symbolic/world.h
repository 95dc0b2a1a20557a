// The objects that all paths share, and what a pointer can lead to.
//
// Each object has a range of addresses of its own. A pointer in the input is made when it is first
// asked about: it is null, leads to a new object, or leads into an earlier one of its type. An
// input object has no end, since only the caller knows its size.
#pragma once

#include "refine/symbolic/content.h"
#include "refine/symbolic/program.h"
#include "refine/symbolic/shape.h"
#include "refine/symbolic/valuation.h"

#include <deque>

namespace tacit::symbolic {

struct Object {
  enum class Kind : std::uint8_t {
    Function,
    Global,
    Parameter, ///< The value that the entry gets for one.
    Pointee,   ///< What a pointer in the input leads to.
    Local,
    Heap,
  };

  Kind kind = Kind::Local;
  /// Null where it is not known.
  Term size = nullptr;
  /// The global, or the instruction that made it.
  const llvm::Value* origin = nullptr;
  /// Of an input, which is a row of these.
  const DIType* type = nullptr;
  /// Whether a replay decides its first contents.
  bool isInput = false;
  bool isReadOnly = false;
  /// For a pointee, the object that holds its pointer.
  ObjectId holder = 0;

  bool isAllocated() const { return kind == Kind::Local || kind == Kind::Heap; }
};

/// One of the places that a pointer may lead to.
struct Target {
  static constexpr ObjectId kNull = 0;
  static constexpr ObjectId kUnknown = UINT32_MAX;

  Term guard = nullptr;
  ObjectId object = kNull;
  Term offset = nullptr;
  /// For a null one, whether the caller passed it.
  bool isFromInput = false;
};
using Targets = llvm::SmallVector<Target, 2>;

/// Whether an object of that size has `bytes` bytes at `offset`.
inline Term fitsIn(Term size, Term offset, Term bytes) {
  return both(atMost(bytes, size), atMost(offset, minus(size, bytes)));
}

class World final : public Domains {
public:
  struct Options {
    bool allowsAliases = false;
    /// If not, they start from their initial values.
    bool hasSymbolicGlobals = true;
  };

  World(Program& program, Options options);

  Program& program() const { return program_; }
  const Object& operator[](ObjectId id) const { return objects_[id]; }
  ObjectId count() const { return objects_.size(); }
  ObjectId add(const Object& object);
  /// An object that holds `content`, for a value that has no address of its own.
  ObjectId addFixed(const ContentPtr& content);
  ObjectId idOf(const llvm::GlobalValue& global);
  ContentPtr firstContent(ObjectId id);
  /// Bytes about which nothing is known.
  Content unknownContent(unsigned granule) { return Content::original(add({}), granule); }

  static Term addressOf(ObjectId id);
  /// The object whose range has that address, and the offset in it.
  std::optional<std::pair<ObjectId, std::int64_t>> decode(const APInt& address) const;
  /// The guards exclude each other, and one always holds.
  Targets targetsOf(Term pointer);
  /// The distance between two objects is the executor's invention, so no proof may rest on it.
  Term inOneObject(Term a, Term b);
  bool isPointerAt(ObjectId id, std::int64_t offset) const {
    return pointers_.contains({id, offset});
  }
  /// Says of the pointer that a parameter holds that it is not null, or that it has no alias.
  void restrict(ObjectId parameter, bool isNeverNull, bool isUnique);

  /// Null for what the executor does not support. world_constants.cpp has these two.
  Term valueOf(const llvm::Constant& constant);
  unsigned bitsOf(llvm::Type* type) const;
  const llvm::DataLayout& layout() const { return layout_; }

  /// Whether two pointers in the input were kept apart that could have been equal.
  bool leavesOutAliases() const { return leavesOutAliases_; }
  bool hasPointees() const { return !pointers_.empty(); }
  /// What proofs rest on, in words.
  std::set<std::string> assumptions;

  Term constraintOn(Term initial) override;
  APInt usualValue(ObjectId object, std::int64_t offset, unsigned bytes) override;

private:
  struct Pointer {
    Targets targets;
    /// Null if the type does not say that a pointer lies here.
    Term constraint = nullptr;
    Term usual = nullptr;
  };

  const Pointer* typedPointerAt(ObjectId id, std::int64_t offset);
  const Pointer& addPointer(ObjectId id, std::int64_t offset, const DIType* type);
  void addAliases(Pointer& pointer, Term value, ObjectId own);
  Term firstWord(ObjectId id, Term offset) const;
  Targets findTargets(Term pointer);
  Targets targetsOfInput(Term pointer);
  void writeConstant(Content& content, std::uint64_t offset, const llvm::Constant& value,
                     bool onlyFunctions);

  Program& program_;
  Options options_;
  llvm::DataLayout layout_;
  std::deque<Object> objects_;
  llvm::DenseMap<const llvm::GlobalValue*, ObjectId> globals_;
  llvm::DenseMap<ObjectId, ContentPtr> contents_;
  llvm::DenseMap<const llvm::Constant*, Term> constants_;
  std::map<std::pair<ObjectId, std::int64_t>, Pointer> pointers_;
  /// The pointees so far, by the name of their type.
  std::map<std::string, std::vector<ObjectId>> namesakes_;
  std::set<ObjectId> neverNull_;
  std::set<ObjectId> unique_;
  llvm::DenseMap<Term, Targets> targets_;
  bool leavesOutAliases_ = false;
};

} // namespace tacit::symbolic
