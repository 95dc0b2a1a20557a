// Turns what a run's probes recorded into strands: one for each process, thread and object.
#pragma once

#include "temporal/objects.h"
#include "temporal/site_index.h"
#include "wire/events.h"

namespace tacit::temporal {

class ProgramEvents {
public:
  ProgramEvents(model::EventSink& sink, EventFilter filter);

  /// Whole `wire::Event`s. A faulty program may have written anything in them.
  void add(std::span<const wire::Word> words);
  /// A run that was cut short had no chance to answer what it had begun.
  void finish(bool wasCutShort);

  /// Whether the probes recorded anything, kept or not.
  bool hasEvents() const { return !processes_.empty(); }
  /// What was capped or malformed, a line each.
  std::vector<std::string> notices() const;

private:
  using Site = SiteIndex::Site;
  using Aspect = SiteIndex::Aspect;

  struct Process {
    SiteIndex::Image& image;
    std::uint32_t strand;
    Objects objects;
  };

  struct Frame {
    Site* entry;
    /// The site of the call, or else the entry.
    std::uint32_t place;
    wire::Word bottom;
    wire::Word top;
    wire::Word handle;
    std::uint64_t birthsAtEntry;
    /// The objects that lie in it.
    std::vector<wire::Word> locals{};
  };

  struct Thread {
    Process& process;
    std::uint32_t strand;
    std::vector<Frame> frames{};
    std::optional<Objects::Object> moving{};
  };

  struct Delivery {
    wire::Word address = 0;
    std::size_t size = 0;
    std::string bytes;
  };

  void receiveTable(const wire::Event& event);
  Thread& threadOf(const wire::Emitter& emitter);
  void enter(Thread& thread, Site& entry, const wire::Event& event);
  void leave(Thread& thread, Site& entry, const wire::Event& event);
  void callLibrary(Thread& thread, Site& site, wire::Word handle, wire::Word result);
  void release(Thread& thread, const Site& site, SiteIndex::Kind kind, wire::Word handle);
  static void pop(Thread& thread);
  void addToThread(const Thread& thread, SiteIndex::Kind kind, std::uint32_t place);
  /// Gives the object, if the word stands for one.
  static const Objects::Object* addToObject(Thread& thread, wire::Word handle, SiteIndex::Kind kind,
                                            std::uint32_t place);

  std::shared_ptr<SiteIndex> sites_;
  model::StepWriter steps_;
  std::map<std::uint32_t, SiteIndex::Image> images_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Process> processes_;
  std::map<std::uint32_t, Thread> threads_;
  std::map<std::uint32_t, Delivery> deliveries_;
  std::uint64_t malformed_ = 0;
};

} // namespace tacit::temporal
