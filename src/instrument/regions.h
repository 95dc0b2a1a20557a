// A function as a tree of loops, each of which is acyclic once its inner ones count as one step.
#pragma once

#include "instrument/ir.h"

namespace tacit::instrument {

struct Region {
  enum class Kind : std::uint8_t {
    Function,
    Loop,
    /// A cycle with several entries, which has no head to observe.
    Tangle,
    /// A loop that the compiler made, such as one that constructs an array.
    Generated,
  };

  Kind kind = Kind::Function;
  Region* parent = nullptr;
  std::vector<std::unique_ptr<Region>> children;
  BasicBlock* head = nullptr;
  /// For a loop, the one block that jumps back, and does nothing else at its end.
  BasicBlock* latch = nullptr;
  /// Those of inner regions too.
  std::vector<BasicBlock*> blocks;
  /// Where the region is left normally. Each is entered from one innermost region only.
  llvm::SmallSetVector<BasicBlock*, 4> exits;
  const llvm::DILocation* location = nullptr;
  /// For a loop, its place in source order, from 1.
  std::uint32_t ordinal = 0;

  bool isPoint() const { return kind == Kind::Function || kind == Kind::Loop; }
  std::uint32_t line() const { return location == nullptr ? 0 : location->getLine(); }
};

class Regions {
public:
  /// Adds the blocks that `latch` and `exits` need. `separateEdges` must have run.
  explicit Regions(Function& function);

  const Region& root() const { return root_; }
  /// Inner regions come before outer ones, and the function last.
  std::vector<const Region*> insideOut() const;

  /// `region` itself or the child of it that holds `block`. Null if the block is outside.
  const Region* within(const Region& region, const BasicBlock* block) const;
  bool contains(const Region& region, const BasicBlock* block) const {
    return within(region, block) != nullptr;
  }
  bool canReturn(const BasicBlock* block) const { return returning_.contains(block); }

private:
  void adopt(BasicBlock* block, Region* region);
  void separateExits(Region& region);
  void makeLatch(Region& loop);
  void findExits(Region& region) const;
  void numberLoops();

  Region root_;
  std::vector<Region*> cycles_;
  llvm::DenseMap<const BasicBlock*, Region*> innermost_;
  llvm::DenseSet<const BasicBlock*> returning_;
};

/// Each once, and without a sanitizer's detours.
llvm::SmallSetVector<BasicBlock*, 2> programSuccessors(BasicBlock& block);

} // namespace tacit::instrument
