#pragma once

#include "runtime/lane.h"

namespace tacit::runtime {

inline Word* rowsOf(Frame* frame) { return reinterpret_cast<Word*>(frame + 1); }
inline Frame* frameOf(Word* rows) { return reinterpret_cast<Frame*>(rows) - 1; }
inline const Frame* frameOf(const Word* rows) { return reinterpret_cast<const Frame*>(rows) - 1; }

/// Visits the frames of a block, and returns how many words they take.
template <class Visit>
std::size_t forEachFrame(wire::Block& block, Visit visit) {
  std::size_t at = 0;
  while (at + wire::kFrameHeaderWords <= block.size()) {
    auto* frame = reinterpret_cast<Frame*>(&block[at]);
    if (frame->words == 0 || at + frame->words > block.size()) break;
    visit(*frame);
    at += frame->words;
  }
  return at;
}

} // namespace tacit::runtime
