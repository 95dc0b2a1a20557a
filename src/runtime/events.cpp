// Writes events to the run's ring.
#include "wire/events.h"

#include "runtime/process.h"

#include <cstdlib>

namespace tacit::runtime {
namespace {

using wire::Word;
using Payload = decltype(wire::Event::payload);

constinit thread_local wire::Emitter emitter{};
constinit std::uint32_t image = 0;
constinit Word unheardCall = 0;

/// The thread that forked is a new one in the child.
wire::Emitter currentEmitter() {
  const wire::Emitter fresh{.thread = 0, .image = image, .process = static_cast<Word>(process.id)};
  if (emitter.thread == 0 || emitter.process != fresh.process) {
    emitter = fresh;
    emitter.thread = ++process.arena->events.state.threads;
  }
  return emitter;
}

[[gnu::always_inline]] inline void emit(const char* site, const Payload& payload) {
  wire::EventRing& ring = process.arena->events;
  const wire::Emitter from = currentEmitter();
  const std::uint32_t position = ring.state.claimed++;
  if (position % (wire::kRingEvents / 4) == 0) wakeCollector();
  for (std::uint32_t drained = ring.state.drained; position - drained >= wire::kRingEvents;
       drained = ring.state.drained) {
    // The collector has given up waiting for this one.
    if (static_cast<std::int32_t>(position - drained) < 0) return;
    wakeCollector();
    if (!awaitCollector(ring.state.drained, drained)) return;
  }
  wire::Event& event = ring.events[position % wire::kRingEvents];
  event.emitter = from;
  event.site = reinterpret_cast<Word>(site);
  __builtin_memcpy_inline(&event.payload, &payload, sizeof payload);
  __atomic_store_n(&event.ticket, wire::ticketOf(process.run, position), __ATOMIC_RELEASE);
}

void sendTable(const char* table, std::uint64_t bytes) {
  emit(nullptr, {reinterpret_cast<Word>(table), bytes, 0, 0, 0});
  for (std::uint64_t at = 0; at < bytes && stillRecording();) {
    Payload piece;
    auto* out = reinterpret_cast<char*>(piece.data());
    for (std::size_t i = 0; i < sizeof piece; ++i) out[i] = at < bytes ? table[at++] : '\0';
    emit(nullptr, piece);
  }
}

[[gnu::always_inline]] inline Word callersStack() {
  return reinterpret_cast<Word>(__builtin_dwarf_cfa());
}

} // namespace
} // namespace tacit::runtime

using namespace tacit::runtime;

void __tacit_register_events(tacit::wire::EventRecord* record) {
  if (!stillRecording() || process.arena->events.state.wanted == 0) return;
  if (image == 0) image = ++process.arena->events.state.images;
  sendTable(record->table, record->bytes);
  record->flag = 1;
}

Word* __tacit_event_entry(const char* site, Word handle, Word other, const void* frameTop) {
  if (!stillRecording()) return &unheardCall;
  Word& call =
      process.arena->events.nextCalls[currentEmitter().thread % tacit::wire::kCallCells].site;
  const Word from = call;
  call = 0;
  emit(site, {handle, other, callersStack(), reinterpret_cast<Word>(frameTop), from});
  return &call;
}

void __tacit_event(const char* site, Word handle, Word result) {
  if (stillRecording()) emit(site, {handle, result, callersStack(), 0, 0});
}

void __tacit_event_via(const char* site, Word handle, Word result, const void* callee) {
  const bool allocates = callee == reinterpret_cast<const void*>(free) ||
                         callee == reinterpret_cast<const void*>(malloc) ||
                         callee == reinterpret_cast<const void*>(realloc);
  if (allocates && stillRecording()) emit(site, {handle, result, callersStack(), 0, 0});
}
