// The memory and the arguments of one concrete call, and the two ways of writing them down.
#pragma once

#include "refine/engine.h"
#include "refine/symbolic/executor.h"

namespace tacit::symbolic {

struct InputLayout {
  /// A scalar of the source, or a byte that belongs to none.
  struct Field {
    std::int64_t offset = 0;
    APInt value = APInt();
    std::optional<Leaf> leaf;
    /// For a pointer that is not null, the object and the offset in it.
    std::optional<std::pair<ObjectId, std::int64_t>> target;
  };

  struct Block {
    ObjectId object = 0;
    /// The offsets that it covers.
    std::int64_t first = 0;
    std::int64_t end = 0;
    bool isFreed = false;
    std::vector<Field> fields;
  };

  InputLayout(World& world, const EntryCall& call, const Trace& run, Valuation& inputs);

  /// The parameters, the globals, and then each pointee after a block that points to it.
  std::vector<Block> blocks;
};

/// For the replay library.
std::string scriptOf(const InputLayout& layout, World& world, const EntryCall& call,
                     Valuation& inputs);

/// Fills in the summary and the source.
void spell(const InputLayout& layout, World& world, const EntryCall& call, refine::Input& input);

} // namespace tacit::symbolic
