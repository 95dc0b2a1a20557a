// A point in the making: its description, with where and how each part of its row is had.
#pragma once

#include "instrument/sequence_tail.h"
#include "instrument/subject.h"

#include <functional>

namespace tacit::instrument {

class Runtime;

enum class Reread : std::uint8_t {
  Never,
  /// Only stores follow, so the memory is still there.
  Directly,
  Guarded,
};

/// How a probe gets a value that the program has at hand.
struct Capture {
  /// The probe goes before each of these. A path passes one of them.
  llvm::SmallVector<Instruction*, 1> sites;
  std::function<Value*(ProbeBuilder&)> read;
  /// How far up in that value a bit-field starts.
  unsigned shift = 0;
  /// For a store, where it went.
  Value* address = nullptr;
  /// How the value is read from `address` again when the point ends, if it may have changed.
  Reread reread = Reread::Never;
};

struct Step {
  model::Statement statement;
  Capture capture;
  /// The column that the statement would like. Its name is not yet unique.
  std::optional<model::Column> column;
  /// For an access that a fixed column may cover, the cell's root and meaning.
  const Value* root = nullptr;
  Expr cell;
};

struct Node {
  /// Its statements are in `steps` until the layout is done.
  model::Block block;
  std::vector<Step> steps;
  /// Where the node ends: at its branch or return, or where the loop repeats or is left.
  Instruction* site = nullptr;
  /// For each successor but the first, a place that only it passes. Empty if the outcome has to be
  /// taken from the branch's condition.
  std::vector<Instruction*> edgeSites;
};

/// Where fixed columns are written.
struct ProbeSite {
  ProbeBuilder& builder;
  Runtime& runtime;
  Value* frame = nullptr;
  /// Where in the frame sequences wait for the end of their row.
  Value* stages = nullptr;
  /// At a function's return, the value returned.
  Value* returned = nullptr;
};

/// Fixed columns of one time that are read together, and so are absent together.
struct ColumnGroup {
  std::vector<model::Column> columns;
  bool mayBeAbsent = false;
  /// Writes a word for each column from `out` on. If `mayBeAbsent`, gives 0 or 1 for that.
  std::function<Value*(ProbeSite&, Value* out)> write;
  /// For cells, what they hang from, as `Touch::root` has it.
  const Value* root = nullptr;
};

struct Draft {
  const Region* region = nullptr;
  model::Point point;
  /// In the order of `point.blocks`. A deque, because the lifter keeps pointers to them.
  std::deque<Node> nodes;
  /// If false, only the entry and the exit are seen, and the nodes are just the returns.
  bool hasBody = true;
  llvm::MapVector<const Variable*, model::SlotId> variableSlots;
  std::vector<ColumnGroup> groups;
  std::vector<TailPart> tail;
  /// For a function, the room that its sequences and those of its loops wait in.
  std::uint32_t stageWords = 0;
  /// Where the entry columns are read.
  Instruction* start = nullptr;

  /// The longest row, and the most guarded rereads in one row.
  std::uint32_t mostWords = 0;
  std::uint32_t mostRereads = 0;

  model::SlotId newSlot() { return point.slots++; }
  model::SlotId slotOf(const Variable& variable) {
    const auto [entry, isNew] = variableSlots.try_emplace(&variable);
    if (isNew) entry->second = newSlot();
    return entry->second;
  }
  std::uint32_t fixedWords() const { return 1 + point.keyWords + point.fixedColumns; }
};

inline Instruction* startOf(BasicBlock* block) { return &*block->getFirstInsertionPt(); }

} // namespace tacit::instrument
