#include "collect/drain.h"

#include "base/error.h"
#include "base/hash.h"
#include "model/encoding.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <linux/futex.h>
#include <thread>

namespace tacit::collect {
namespace {

using wire::Word;

/// A copy that the compiler cannot replace by further reads of the original.
template <class Object>
void copyOut(Object& to, const void* from) {
  std::memcpy(static_cast<void*>(&to), from, sizeof to);
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

bool hasDied(wire::Slot& slot) {
  return (__atomic_load_n(&slot.life.__data.__lock, __ATOMIC_ACQUIRE) & FUTEX_OWNER_DIED) != 0;
}

/// For emulators that do not mark the mutex.
bool processIsGone(const wire::Slot& slot) {
  const auto process = static_cast<pid_t>(slot.process.load());
  return process > 0 && kill(process, 0) != 0 && errno == ESRCH;
}

struct OpenFrame {
  wire::Frame header;
  std::span<const Word> rows;
};

/// False if the block is damaged.
bool findOpenFrames(const wire::Block& block, std::vector<OpenFrame>& found) {
  for (std::span<const Word> rest = block; rest.size() >= wire::kFrameHeaderWords;) {
    wire::Frame frame{};
    copyOut(frame, rest.data());
    if (frame.words == 0) return true;
    if (frame.words <= wire::kFrameHeaderWords || frame.words > rest.size()) return false;
    if (frame.state == wire::FrameState::Live)
      found.push_back({frame, rest.first(frame.words).subspan(wire::kFrameHeaderWords)});
    rest = rest.subspan(frame.words);
  }
  return false;
}

/// Appends the frame's open rows, the innermost first. False if it is damaged.
bool appendUnfinished(const OpenFrame& frame, std::vector<Word>& rows) {
  std::size_t end = frame.rows.size();
  for (Word open = frame.header.openRow; open != 0;) {
    if (open > end) return false;
    const std::span row = frame.rows.first(end).subspan(open - 1);
    Word first = 0;
    copyOut(first, row.data());
    const wire::Mark mark = wire::readMark(first);
    if (mark.fixedWords == 0 || mark.fixedWords > row.size()) return false;
    rows.push_back(wire::rowHeader((frame.header.firstPoint + mark.point) % wire::kPoints,
                                   mark.fixedWords, frame.header.depth, true));
    rows.insert(rows.end(), row.begin() + 1, row.begin() + mark.fixedWords);
    end = open - 1;
    open = mark.outer;
  }
  return true;
}

} // namespace

Drain::Drain(SharedArena& arena, ModuleCache& cache, model::RowSink& sink,
             std::atomic<std::uint64_t>& words)
    : arena_(arena), memory_(arena.memory()), cache_(cache), sink_(sink), words_(words) {}

void Drain::round() {
  if (recording_.damaged || !arena_.isIntact() || memory_.tallies.damaged != 0) {
    noteDamage();
    return;
  }
  // Decoding now overlaps with the program's own work.
  takeModules();
  for (std::uint32_t slot = 0; slot < wire::kSlots && !recording_.damaged; ++slot)
    if (memory_.slotStates[slot] == wire::SlotState::Live) takeSlot(slot);
  events_.round();
  ++memory_.tallies.rounds;
  wakeAll(memory_.tallies.rounds);
}

Recording Drain::finish(std::chrono::milliseconds patience) {
  if (!arena_.isIntact()) noteDamage();
  arena_.close();
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (round(); !recording_.damaged && anySlotIsHeld(); round()) {
    if (std::chrono::steady_clock::now() >= deadline) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  // The frames of a thread that still runs are changing, but the rows it has ended are whole.
  for (const auto& [slot, thread] : threadsBySlot_) takeSegment(slot, thread);
  if (!recording_.damaged) events_.finish();
  if (!recording_.damaged) takeReports();
  return recording_;
}

void Drain::takeModules() {
  const std::uint32_t entries = std::min(memory_.tallies.modules.load(), wire::kModules);
  while (entriesSeen_ < entries) entriesNotReady_.push_back(entriesSeen_++);
  std::erase_if(entriesNotReady_, [&](std::uint32_t index) {
    if (recording_.damaged || memory_.modules[index].ready != arena_.run()) return false;
    wire::ModuleEntry entry{};
    copyOut(entry, &memory_.modules[index]);
    takeModule(entry);
    return true;
  });
}

void Drain::takeModule(const wire::ModuleEntry& entry) {
  const std::string_view allText(memory_.text.data(), memory_.text.size());
  const std::string_view text = allText.substr(std::min(entry.textOffset, allText.size()));
  if (entry.programBytes > std::min(text.size(), wire::kPathBytes) ||
      entry.descriptionBytes > text.size() - entry.programBytes ||
      std::uint64_t{entry.firstPoint} + entry.points >
          std::min(memory_.tallies.points.load(), wire::kPoints)) {
    noteDamage();
    return;
  }
  const std::string program(text.substr(0, entry.programBytes));
  model::ModulePtr module = cache_.find(entry.hash);
  if (module == nullptr) {
    const std::string description(text.substr(entry.programBytes, entry.descriptionBytes));
    try {
      if (stableHash(description) == entry.hash)
        module = cache_.add(entry.hash, model::decodeModule(description));
    } catch (const Error&) {
      recording_.mismatched.insert(program);
    }
  }
  if (module == nullptr || module->points.size() != entry.points) {
    noteDamage();
    return;
  }
  arena_.markKnown(entry.hash);
  if (entry.points != 0) modulesByFirstPoint_[entry.firstPoint] = module;
  ++recording_.modules;
  sink_.addModule(program, entry.firstPoint, module);
}

void Drain::takeSlot(std::uint32_t slot) {
  const auto [place, isNew] = threadsBySlot_.try_emplace(slot, Thread{.number = threadsSeen_});
  if (isNew) ++threadsSeen_;
  Thread& thread = place->second;
  wire::Slot& shared = memory_.slots[slot];

  const std::size_t segments = memory_.ring(slot).size();
  const bool died = hasDied(shared) || (!arena_.isOpen() && processIsGone(shared));
  const std::uint32_t filled = shared.filled;
  if (filled - thread.drained > segments || shared.drained != thread.drained) {
    noteDamage();
    return;
  }
  while (thread.drained != filled) {
    takeSegment(slot, thread);
    shared.usedWords[thread.drained % segments] = 0;
    shared.drained = ++thread.drained;
    if (shared.filled - thread.drained <= segments / 2 && shared.waiting.exchange(0) != 0)
      wakeAll(shared.drained);
  }
  if (!died) return;
  takeSegment(slot, thread);
  takeFrames(slot, thread);
  threadsBySlot_.erase(place);
  arena_.release(slot);
}

void Drain::takeSegment(std::uint32_t slot, const Thread& thread) {
  const std::uint32_t index = thread.drained % memory_.ring(slot).size();
  const std::uint32_t used = memory_.slots[slot].usedWords[index];
  if (used > wire::kSegmentWords) noteDamage();
  // A module is ready before its first row, so this must follow the reading of `used`.
  takeModules();
  if (used == 0 || recording_.damaged) return;
  sink_.addRows(thread.number, std::span(memory_.ring(slot)[index]).first(used));
  words_ += used;
}

void Drain::takeFrames(std::uint32_t slot, const Thread& thread) {
  std::vector<OpenFrame> frames;
  for (std::uint32_t block = 0; block < wire::kBlocks; ++block)
    if (memory_.blockSlots[block].load(std::memory_order_relaxed) == slot + 1 &&
        !findOpenFrames(memory_.blocks[block], frames))
      noteDamage();
  std::ranges::sort(frames, std::greater{},
                    [](const OpenFrame& frame) { return frame.header.depth; });
  std::vector<Word> rows;
  for (const OpenFrame& frame : frames)
    if (!appendUnfinished(frame, rows)) noteDamage();
  if (!rows.empty() && !recording_.damaged) sink_.addRows(thread.number, rows);
}

void Drain::takeReports() {
  recording_.outlived = anySlotIsHeld();
  recording_.lostRows = memory_.tallies.lostRows + events_.lost();
  recording_.lostModules = memory_.tallies.lostModules;
  if (arena_.isSampling())
    for (const auto& [firstPoint, module] : modulesByFirstPoint_) takeSampled(firstPoint, *module);

  std::array<char, wire::kPathBytes> program{};
  copyOut(program, memory_.greeting.mismatchedProgram.data());
  if (program.front() != '\0')
    recording_.mismatched.emplace(program.data(), strnlen(program.data(), program.size()));

  const std::uint32_t displaced = std::min(memory_.tallies.displaced.load(), wire::kDisplaced);
  for (const std::uint32_t point : std::span(memory_.displaced).first(displaced)) {
    const auto after = modulesByFirstPoint_.upper_bound(point);
    if (after == modulesByFirstPoint_.begin()) continue;
    const auto& [firstPoint, module] = *std::prev(after);
    if (point - firstPoint < module->points.size())
      recording_.displaced.insert(module->points[point - firstPoint]->name);
  }
}

void Drain::takeSampled(std::uint32_t firstPoint, const model::Module& module) {
  bool functionRested = false;
  std::uint32_t id = firstPoint;
  // Loops follow their function.
  for (const model::PointPtr& point : module.points) {
    const wire::Sampling sampling = memory_.sampled[id].exchange(wire::Sampling::Nothing);
    if (point->kind != model::Point::Kind::Loop) functionRested = sampling == wire::Sampling::Calls;
    if (functionRested || sampling != wire::Sampling::Nothing)
      recording_.sampled.insert(model::fingerprint(*point));
    ++id;
  }
}

bool Drain::anySlotIsHeld() const {
  return std::ranges::any_of(memory_.slotStates,
                             [](const auto& state) { return state != wire::SlotState::Free; });
}

/// Closing the run lets the program go on unrecorded, where it would wait for us for ever.
void Drain::noteDamage() {
  recording_.damaged = true;
  arena_.close();
}

} // namespace tacit::collect
