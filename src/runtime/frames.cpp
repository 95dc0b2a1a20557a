// Entering and leaving calls.
//
// A throw or `longjmp` abandons frames without a word, and a switch of fibers looks just the same.
// So recording a frame as unfinished is a guess from stack addresses, while reusing its memory
// waits for proof: its anchor on the native stack has been overwritten. That is why frames come
// from free lists and not from a contiguous stack.
#include "runtime/frames.h"

#include "runtime/machine.h"
#include "runtime/process.h"
#include "runtime/sampler.h"
#include "runtime/signals.h"

#include <algorithm>
#include <bit>
#include <span>

namespace tacit::runtime {
namespace {

using wire::FrameState;

constexpr std::uint32_t kSmallestFrame = 16;

/// What probes write to when their call is not recorded.
struct Rubbish {
  Frame frame;
  std::array<Word, wire::kMaxFrameWords> rows;
};
constinit Rubbish rubbish{};

unsigned sizeClassOf(std::uint32_t frameWords) {
  return std::bit_width((frameWords + wire::kFrameHeaderWords - 1) | (kSmallestFrame - 1)) -
         std::countr_zero(kSmallestFrame);
}

Word headerOf(const Frame& frame, Word mark, std::uint32_t words, bool unfinished) {
  return wire::rowHeader(frame.firstPoint + wire::readMark(mark).point, words, frame.depth,
                         unfinished);
}

/// Records as unfinished the rows that are open inside `innermostKept`, and returns the next one.
Word reportOpenRows(Lane& lane, Frame& frame, Word innermostKept) {
  Word open = frame.openRow;
  while (open > innermostKept && open <= frame.words) {
    const Word* row = rowsOf(&frame) + open - 1;
    const wire::Mark mark = wire::readMark(*row);
    if (mark.outer >= open) break;
    append(lane, headerOf(frame, *row, mark.fixedWords, true), row, mark.fixedWords);
    open = mark.outer;
  }
  return open;
}

void reportAbandoned(Lane& lane, Frame& frame) {
  if (frame.state != FrameState::Live || frame.owner != lane.owner) return;
  frame.state = FrameState::Reported;
  reportOpenRows(lane, frame, 0);
}

void recycle(Lane& lane, Frame& frame) {
  frame.state = FrameState::Free;
  frame.nextFree = lane.freeFrames[frame.sizeClass];
  lane.freeFrames[frame.sizeClass] = &frame;
}

/// Links can be stale after a switch of fibers. Depths that must fall keep a walk finite.
Frame* callerOf(const Frame& frame) {
  return frame.caller != nullptr && frame.caller->depth < frame.depth ? frame.caller : nullptr;
}

bool isAnchored(Frame& frame) {
  Word value = 0;
  return tryLoadWord(reinterpret_cast<std::uintptr_t>(frame.anchor), value) &&
         value == reinterpret_cast<Word>(&frame);
}

/// Frees the frames that are surely dead. Sweeps that find little grow rarer.
void sweep(Lane& lane) {
  if (lane.blocks == 0 || lane.blocks < lane.blocksAtNextSweep) return;
  std::size_t seen = 0;
  std::size_t freed = 0;
  const FaultWindow window;
  forEachBlock(lane, *process.arena, [&](std::uint32_t index) {
    forEachFrame(process.arena->blocks[index], [&](Frame& frame) {
      ++seen;
      if (frame.state == FrameState::Free) return;
      if (frame.state != FrameState::Returned && isAnchored(frame)) return;
      reportAbandoned(lane, frame);
      recycle(lane, frame);
      ++freed;
    });
  });
  lane.blocksAtNextSweep = 4 * freed >= seen ? lane.blocks : 2 * lane.blocks;
}

/// Makes sure that the class's free list is not empty.
bool stockFrame(Lane& lane, unsigned sizeClass) {
  if (lane.freeFrames[sizeClass] != nullptr) return true;
  const std::uint32_t words =
      std::min(kSmallestFrame << sizeClass, wire::kMaxFrameWords + wire::kFrameHeaderWords);
  if (lane.spareEnd - lane.spare < words) {
    if (lane.backOff == 0) sweep(lane);
    if (lane.freeFrames[sizeClass] != nullptr) return true;
    if (!claimBlock(lane)) return false;
  }
  auto* frame = reinterpret_cast<Frame*>(lane.spare);
  lane.spare += words;
  reinterpret_cast<Frame*>(lane.spare)->words = 0;
  frame->sizeClass = static_cast<std::uint8_t>(sizeClass);
  frame->owner = lane.owner;
  recycle(lane, *frame);
  std::atomic_signal_fence(std::memory_order_seq_cst);
  frame->words = static_cast<std::uint16_t>(words);
  return true;
}

bool cannotBeCaller(const Frame& frame, std::uintptr_t stack, const Word* anchor) {
  return frame.stack < stack || frame.anchor == anchor;
}

/// Pops the frames that the stack has been unwound past.
void unwindTo(Lane& lane, std::uintptr_t stack, const Word* anchor) {
  const auto topIsGone = [&] {
    return lane.top != nullptr && cannotBeCaller(*lane.top, stack, anchor) &&
           onOneStack(lane.top->stack, stack);
  };
  if (process.usesFibers || !topIsGone() || onSignalStack()) return;
  while (topIsGone()) {
    reportAbandoned(lane, *lane.top);
    lane.top = callerOf(*lane.top);
  }
}

/// Makes a frame that has shown itself to be running the top one.
void resume(Lane& lane, Frame& running) {
  if (running.state == FrameState::Reported) {
    process.usesFibers = true;
    running.state = FrameState::Live;
  }
  Frame* frame = lane.top;
  while (frame != nullptr && frame != &running) frame = callerOf(*frame);
  if (frame != nullptr && !process.usesFibers) {
    for (frame = lane.top; frame != &running; frame = frame->caller)
      if (onOneStack(frame->stack, running.stack)) reportAbandoned(lane, *frame);
  }
  lane.top = &running;
}

[[gnu::always_inline]] inline Word* push(Lane& lane, const wire::ModuleRecord& module,
                                         unsigned sizeClass, std::uint32_t depth,
                                         std::uintptr_t stack, Word* anchor) {
  Frame* frame = lane.freeFrames[sizeClass];
  lane.freeFrames[sizeClass] = frame->nextFree;
  *anchor = reinterpret_cast<Word>(frame);
  frame->firstPoint = module.firstPoint;
  frame->depth = depth;
  frame->caller = lane.top;
  frame->anchor = anchor;
  frame->stack = stack;
  frame->freesAtEntry = lane.frees;
  frame->openRow = 0;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  frame->state = FrameState::Live;
  lane.top = frame;
  return rowsOf(frame);
}

[[gnu::noinline]] Word* enterSlowly(const wire::ModuleRecord& module, unsigned sizeClass,
                                    Word* anchor, std::uintptr_t stack) {
  if (Lane* lane = idleLane(stack); lane != nullptr) {
    const LaneUse use(*lane, stack);
    if (attach(*lane)) {
      unwindTo(*lane, stack, anchor);
      if (stockFrame(*lane, sizeClass))
        return push(*lane, module, sizeClass, lane->top == nullptr ? 0 : lane->top->depth + 1,
                    stack, anchor);
    }
  }
  // With nobody to record for, the module goes back to its plain code.
  if (!stillRecording()) std::ranges::fill(std::span(module.flags, module.points), 0);
  return rubbish.rows.data();
}

enum class Ending : std::uint8_t { Commit, Leave, Abandon };

/// The caller's stack pointer, near enough.
[[gnu::always_inline]] inline std::uintptr_t stackAddress() {
  return reinterpret_cast<std::uintptr_t>(__builtin_dwarf_cfa());
}

[[gnu::noinline]] void endRowSlowly(Frame& frame, const Word* row, std::uint32_t words,
                                    Ending ending) {
  const std::uintptr_t stack = stackAddress();
  Lane* lane = &frame == &rubbish.frame ? nullptr : idleLane(stack);
  if (lane == nullptr) {
    countLostRow();
    return;
  }
  const LaneUse use(*lane, stack);
  resume(*lane, frame);
  const Word open = row - rowsOf(&frame) + 1;
  if (ending == Ending::Abandon) {
    reportOpenRows(*lane, frame, 0);
  } else if (frame.openRow = reportOpenRows(*lane, frame, open); frame.openRow == open) {
    append(*lane, headerOf(frame, *row, words, false), row, words);
    frame.openRow = wire::readMark(*row).outer;
  }
  if (ending == Ending::Commit) return;
  lane->top = frame.caller;
  if (frame.owner == lane->owner && !process.stopped)
    recycle(*lane, frame);
  else
    frame.state = FrameState::Returned;
}

[[gnu::always_inline]] inline Word* enter(const wire::ModuleRecord& module,
                                          std::uint32_t frameWords, Word* anchor) {
  const std::uintptr_t stack = stackAddress();
  const unsigned sizeClass = sizeClassOf(frameWords);
  if (Lane& lane = lanes[0]; lane.busy == 0) [[likely]] {
    const LaneUse use(lane, stack);
    const Frame* top = lane.top;
    if (lane.freeFrames[sizeClass] != nullptr && top != nullptr &&
        !cannotBeCaller(*top, stack, anchor)) [[likely]]
      return push(lane, module, sizeClass, top->depth + 1, stack, anchor);
  }
  return enterSlowly(module, sizeClass, anchor, stack);
}

[[gnu::noinline]] Word* enterSampled(const wire::ModuleRecord& module, std::uint32_t frameWords,
                                     Word* anchor, std::uint32_t point) {
  process.sampler->noteCall(module, point);
  return enter(module, frameWords, anchor);
}

/// Only the usual case is sampled. A row that takes the slow way is recorded anyhow.
[[gnu::always_inline]] inline void commit(Frame& self, Word* row, std::uint32_t words,
                                          Sampler* sampler) {
  if (Lane& lane = lanes[0]; lane.busy == 0 && lane.top == &self) [[likely]] {
    const LaneUse use(lane, self.stack);
    if (rowsOf(&self) + self.openRow == row + 1 && hasRoom(lane, words)) [[likely]] {
      const Word mark = *row;
      if (sampler == nullptr || sampler->admits(self, row))
        appendInPlace(lane, headerOf(self, mark, words, false), row, words);
      self.openRow = wire::readMark(mark).outer;
      return;
    }
  }
  endRowSlowly(self, row, words, Ending::Commit);
}

[[gnu::noinline]] void commitIfAdmitted(Frame& self, Word* row, std::uint32_t words) {
  commit(self, row, words, process.sampler);
}

/// A loop that runs long stays in its clone, so this is the hottest code of a sampled run.
[[gnu::noinline]] void commitSampled(Frame& self, Word* row, std::uint32_t words) {
  Sampler& sampler = *process.sampler;
  if (lanes[0].top == &self && rowsOf(&self) + self.openRow == row + 1 && sampler.skips(self, row))
    self.openRow = wire::readMark(*row).outer;
  else
    commitIfAdmitted(self, row, words);
}

[[gnu::always_inline]] inline void leave(Frame& self, std::uint32_t words, Sampler* sampler) {
  const Word* row = rowsOf(&self);
  if (Lane& lane = lanes[0]; lane.busy == 0 && lane.top == &self) [[likely]] {
    const LaneUse use(lane, self.stack);
    if (self.openRow == 1 && self.owner == lane.owner && hasRoom(lane, words)) [[likely]] {
      if (sampler == nullptr || (!sampler->skips(self, row) && sampler->admits(self, row)))
        appendInPlace(lane, headerOf(self, *row, words, false), row, words);
      lane.top = self.caller;
      recycle(lane, self);
      return;
    }
  }
  endRowSlowly(self, row, words, Ending::Leave);
}

[[gnu::noinline]] void leaveSampled(Frame& self, std::uint32_t words) {
  leave(self, words, process.sampler);
}

} // namespace
} // namespace tacit::runtime

using namespace tacit::runtime;

Word* __tacit_enter(const tacit::wire::ModuleRecord* module, std::uint32_t frameWords, Word* anchor,
                    std::uint32_t point) {
  return process.sampler == nullptr ? enter(*module, frameWords, anchor)
                                    : enterSampled(*module, frameWords, anchor, point);
}

void __tacit_commit(Word* frame, Word* row, std::uint32_t words) {
  if (process.sampler == nullptr)
    commit(*frameOf(frame), row, words, nullptr);
  else
    commitSampled(*frameOf(frame), row, words);
}

void __tacit_leave(Word* frame, std::uint32_t words) {
  if (process.sampler == nullptr)
    leave(*frameOf(frame), words, nullptr);
  else
    leaveSampled(*frameOf(frame), words);
}

void __tacit_abandon(Word* frame) { endRowSlowly(*frameOf(frame), frame, 0, Ending::Abandon); }
