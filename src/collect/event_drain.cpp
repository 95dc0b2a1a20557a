#include "collect/event_drain.h"

#include <algorithm>
#include <memory>

namespace tacit::collect {
namespace {

/// A thread that was killed or jumped out of a signal handler never writes the event it claimed.
/// The ring is then full, and everybody waits.
constexpr std::chrono::seconds kPatienceForEvent(2);
constexpr std::uint32_t kEventsAtOnce = wire::kRingEvents / 8;

} // namespace

void EventDrain::prepare(SharedArena& arena, const model::RowSink& sink) {
  auto* state = std::construct_at(&arena.memory().events.state);
  state->wanted = sink.wantsEvents() ? 1 : 0;
}

bool EventDrain::isWritten(std::uint32_t position) const {
  return __atomic_load_n(&ring_.events[position % wire::kRingEvents].ticket, __ATOMIC_ACQUIRE) ==
         wire::ticketOf(run_, position);
}

void EventDrain::advance(std::uint32_t events) {
  ring_.state.drained = drained_ + events;
  // Read afterwards, so that a thread either sees the room or is seen to need it.
  if (ring_.state.claimed - drained_ > wire::kRingEvents) wakeAll(ring_.state.drained);
  drained_ += events;
  stuckSince_.reset();
}

bool EventDrain::takeWritten() {
  const std::uint32_t start = drained_ % wire::kRingEvents;
  const std::uint32_t most = std::min(kEventsAtOnce, wire::kRingEvents - start);
  std::uint32_t count = 0;
  while (count < most && isWritten(drained_ + count)) ++count;
  if (count == 0) return false;
  sink_.addEvents({&ring_.events[start].ticket, count * wire::kEventWords});
  advance(count);
  return true;
}

void EventDrain::round() {
  if (ring_.state.claimed == drained_) return;
  // At most one turn of the ring, so that rows get their share.
  for (const std::uint32_t first = drained_; drained_ - first < wire::kRingEvents;)
    if (!takeWritten()) break;
  if (isWritten(drained_) || ring_.state.claimed - drained_ <= wire::kRingEvents) return;
  const auto now = std::chrono::steady_clock::now();
  if (!stuckSince_) stuckSince_ = now;
  if (now - *stuckSince_ < kPatienceForEvent) return;
  ++lost_;
  advance(1);
}

void EventDrain::finish() {
  const std::uint32_t first = drained_;
  const std::uint32_t left = std::min(ring_.state.claimed - first, wire::kRingEvents);
  while (drained_ - first < left)
    if (!takeWritten()) ++drained_;
}

} // namespace tacit::collect
