#include "temporal/program_events.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <utility>

namespace tacit::temporal {
namespace {

using model::EventKind;
using model::Scope;
using wire::Word;

/// Frames further apart are on different stacks.
constexpr Word kStackBytes = Word{8} << 20U;
/// How many wrappers there may be between a destructor and its `free`.
constexpr std::size_t kReleasingFrames = 6;

} // namespace

ProgramEvents::ProgramEvents(model::EventSink& sink, EventFilter filter)
    : sites_(std::make_shared<SiteIndex>(std::move(filter))), steps_(sites_, sink) {}

void ProgramEvents::receiveTable(const wire::Event& event) {
  Delivery& delivery = deliveries_[event.emitter.thread];
  if (delivery.size == 0) {
    delivery = {event.payload[0], event.payload[1], {}};
    return;
  }
  delivery.bytes.append(reinterpret_cast<const char*>(event.payload.data()),
                        std::min(sizeof event.payload, delivery.size - delivery.bytes.size()));
  if (delivery.bytes.size() < delivery.size) return;
  try {
    sites_->addTable(images_[event.emitter.image], delivery.address, delivery.bytes);
  } catch (const Error&) {
    ++malformed_;
  }
  deliveries_.erase(event.emitter.thread);
}

ProgramEvents::Thread& ProgramEvents::threadOf(const wire::Emitter& emitter) {
  const auto number = static_cast<std::uint32_t>(emitter.thread);
  if (const auto known = threads_.find(number); known != threads_.end()) return known->second;
  const std::pair<std::uint32_t, std::uint32_t> key(Word{emitter.image}, Word{emitter.process});
  auto process = processes_.find(key);
  if (process == processes_.end()) {
    const std::uint32_t strand = steps_.begin(Scope::Trace, processes_.size() + 1);
    process = processes_.emplace(key, Process{images_[key.first], strand, Objects(steps_)}).first;
  }
  const std::uint32_t strand = steps_.begin(Scope::Thread, threads_.size() + 1);
  return threads_.emplace(number, Thread{process->second, strand}).first->second;
}

void ProgramEvents::addToThread(const Thread& thread, SiteIndex::Kind kind, std::uint32_t place) {
  if (!kind) return;
  steps_.add(Scope::Trace, thread.process.strand, *kind, place);
  steps_.add(Scope::Thread, thread.strand, *kind, place);
}

const Objects::Object* ProgramEvents::addToObject(Thread& thread, Word handle, SiteIndex::Kind kind,
                                                  std::uint32_t place) {
  if (!Objects::isHandle(handle)) return nullptr;
  Objects& objects = thread.process.objects;
  const std::uint64_t births = objects.births();
  Objects::Object* object = objects.at(handle);
  if (object == nullptr) return nullptr;
  if (kind) objects.addEvent(handle, *object, *kind, place);
  std::vector<Frame>& frames = thread.frames;
  if (object->birth < births || frames.empty() || handle >= frames.front().top) return object;
  // An object on the stack ends with the call whose variable it is.
  for (Frame& frame : std::views::reverse(frames)) {
    if (handle < frame.bottom) break;
    if (handle < frame.top) frame.locals.push_back(handle);
  }
  return object;
}

void ProgramEvents::pop(Thread& thread) {
  for (const Word local : thread.frames.back().locals) thread.process.objects.end(local);
  thread.frames.pop_back();
}

void ProgramEvents::enter(Thread& thread, Site& entry, const wire::Event& event) {
  const auto& [handle, other, bottom, top, from] = event.payload;
  // A throw or `longjmp` has left these.
  while (!thread.frames.empty() && top - thread.frames.back().top < kStackBytes) pop(thread);
  Site* call = thread.process.image.siteAt(from);
  if (call != nullptr && !call->name.empty() && call->symbol != entry.symbol &&
      call->name != entry.name)
    call = nullptr;
  if (call != nullptr || !thread.frames.empty())
    sites_->noteCall(call != nullptr ? *call : *thread.frames.back().entry, entry);

  const std::uint32_t place = call != nullptr ? call->id : entry.id;
  const SiteIndex::Kind kind = sites_->kindOf(entry, Aspect::Call);
  addToThread(thread, kind, place);
  addToObject(thread, handle, kind, place);
  if (entry.handles.size() > 1 && other != handle && Objects::isHandle(other))
    addToObject(thread, other, sites_->kindOf(entry, Aspect::SecondHandle), place);
  thread.frames.push_back({&entry, place, bottom, top, handle, thread.process.objects.births()});
}

void ProgramEvents::leave(Thread& thread, Site& entry, const wire::Event& event) {
  const Word result = event.payload[1];
  const Word stack = event.payload[2];
  while (!thread.frames.empty() && stack - thread.frames.back().top < kStackBytes) pop(thread);
  // A forked child leaves calls that only its parent entered.
  if (thread.frames.empty() || thread.frames.back().entry != &entry) return;
  const Frame& frame = thread.frames.back();
  addToThread(thread, sites_->kindOf(entry, Aspect::Return), frame.place);
  if (Objects::isHandle(result) && result != frame.handle) {
    const SiteIndex::Kind kind =
        sites_->kindOf(entry, entry.handles.empty() ? Aspect::Call : Aspect::Return);
    sites_->mark(kind, EventKind::Yields);
    const Objects::Object* object = addToObject(thread, result, kind, frame.place);
    if (object != nullptr && object->birth >= frame.birthsAtEntry)
      sites_->mark(kind, EventKind::Makes);
  }
  pop(thread);
}

void ProgramEvents::release(Thread& thread, const Site& site, SiteIndex::Kind kind, Word handle) {
  if (!Objects::isHandle(handle)) return;
  for (Frame& frame : std::views::reverse(thread.frames) | std::views::take(kReleasingFrames)) {
    // A function that walks a list by its parameter, freeing each node, is called on each.
    const bool walks = site.has(Site::OfParameter) && &frame == &thread.frames.back() &&
                       frame.entry == site.entry && frame.handle != handle;
    if (!walks && frame.handle != handle) continue;
    const SiteIndex::Kind destructor = sites_->kindOf(*frame.entry, Aspect::Call);
    sites_->mark(destructor, EventKind::Ends);
    if (walks) addToObject(thread, handle, destructor, frame.place);
  }
  sites_->mark(kind, EventKind::Ends);
  addToObject(thread, handle, kind, site.id);
  thread.process.objects.end(handle);
}

void ProgramEvents::callLibrary(Thread& thread, Site& site, Word handle, Word result) {
  Objects& objects = thread.process.objects;
  if (site.has(Site::Moves) && site.has(Site::Releases)) {
    thread.moving = objects.lift(handle);
    return;
  }
  const SiteIndex::Kind kind = sites_->kindOf(site, Aspect::Call);
  sites_->noteCall(site, site);
  addToThread(thread, kind, site.id);
  if (site.has(Site::Releases))
    release(thread, site, kind, handle);
  else if (!site.has(Site::Moves))
    addToObject(thread, handle, kind, site.id);

  if (site.has(Site::Moves) && thread.moving)
    objects.settle(Objects::isHandle(result) ? result : handle, *std::exchange(thread.moving, {}));
  else if (site.has(Site::Makes))
    objects.end(result);
  if (!Objects::isHandle(result) || (result == handle && !site.has(Site::Makes))) return;
  const bool tookHandle = handle != 0 && !site.has(Site::Moves);
  const SiteIndex::Kind made = tookHandle ? sites_->kindOf(site, Aspect::Return) : kind;
  const std::uint64_t births = objects.births();
  sites_->mark(made, EventKind::Yields);
  if (const auto* object = addToObject(thread, result, made, site.id);
      object != nullptr && object->birth >= births)
    sites_->mark(made, EventKind::Makes);
}

void ProgramEvents::add(std::span<const Word> words) {
  for (; words.size() >= wire::kEventWords; words = words.subspan(wire::kEventWords)) {
    wire::Event event{};
    std::memcpy(&event, words.data(), sizeof event);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (event.site == 0) {
      receiveTable(event);
      continue;
    }
    Thread& thread = threadOf(event.emitter);
    Site* site = thread.process.image.siteAt(event.site);
    if (site == nullptr || site->role == Site::Role::Call)
      ++malformed_;
    else if (site->role == Site::Role::Entry)
      enter(thread, *site, event);
    else if (site->role == Site::Role::Exit)
      leave(thread, *site->entry, event);
    else if (!thread.process.image.defines(*site))
      callLibrary(thread, *site, event.payload[0], event.payload[1]);
  }
}

void ProgramEvents::finish(bool wasCutShort) {
  if (!wasCutShort) {
    for (auto& [key, process] : processes_) process.objects.endAll();
    for (const auto& [number, thread] : threads_) steps_.end(Scope::Thread, thread.strand);
    for (const auto& [key, process] : processes_) steps_.end(Scope::Trace, process.strand);
  }
  steps_.flush();
}

std::vector<std::string> ProgramEvents::notices() const {
  std::vector<std::string> lines;
  if (sites_->hasOverflowed())
    lines.push_back("a run had more than " + withCommas(model::kMaxEventKinds) +
                    " distinct events, and the later ones were left out; choose some with --events "
                    "or --skip-events");
  if (std::ranges::any_of(processes_ | std::views::values,
                          [](const Process& each) { return each.objects.hasOverflowed(); }))
    lines.push_back("a process had more than " + withCommas(Objects::kMostAlive) +
                    " objects at once, and the later ones were not followed");
  if (malformed_ != 0)
    lines.emplace_back("left out malformed events; the program may write through a stray pointer, "
                       "so try it with -fsanitize=address");
  return lines;
}

} // namespace tacit::temporal
