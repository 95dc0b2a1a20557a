// The part of a row that holds its sequences, by the protocol of `wire/sequence.h`.
#pragma once

#include "instrument/ir.h"
#include "wire/sequence.h"

#include <functional>

namespace tacit::instrument {

struct Draft;
struct ProbeSite;

struct TailPart {
  /// Its column and key bit are filled in by `layOutTail`.
  model::Sequence description;
  model::Column length;
  wire::SequenceShape shape{};
  /// Where it waits, in words from `ProbeSite::stages`.
  std::uint32_t stage = 0;
  /// Fills the stage, given the value of the length column, and gives a truth for "absent". Null if
  /// writing the length column has done so.
  std::function<Value*(ProbeSite&, Value* length)> read;
};

/// Once the fixed columns are numbered, and before any path bit is.
void layOutTail(Draft& draft);
std::uint32_t mostTailWords(const Draft& draft);

/// On entry to the function, for each of its points.
void clearStages(const Draft& draft, ProbeSite& site);
/// Once the fixed columns of `time` are in `row`. `flag` sets a bit of the key to a truth.
void readTail(const Draft& draft, ProbeSite& site, Value* row, model::Column::Time time,
              llvm::function_ref<void(std::uint32_t bit, Value* truth)> flag);
/// Gives the length of the row, which was `words` long.
Value* appendTail(const Draft& draft, ProbeSite& site, Value* row, Value* words);

} // namespace tacit::instrument
