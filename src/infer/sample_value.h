#pragma once

#include "model/evaluate.h"
#include "summary/facts.h"

#include <bit>

namespace tacit::infer {

/// One column of a kept sample row, for evaluation.
inline model::Value valueInSample(const summary::Facts& facts, std::size_t row,
                                  std::size_t position) {
  const model::Type& type = facts.types[position];
  const summary::Word word = facts.samples[row][position];
  if (type.isFloat()) return std::bit_cast<double>(word);
  if (type.isPointer()) return model::Address{word, type.pointeeSize};
  return type.decode(word);
}

} // namespace tacit::infer
