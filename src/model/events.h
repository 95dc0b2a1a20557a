// A stream of events, as logs and programs give it.
#pragma once

#include "model/rule.h"

#include <memory>
#include <set>
#include <span>

namespace tacit::model {

/// Of one log or run. Memory and time grow with the square of the kinds that meet in a strand.
inline constexpr std::size_t kMaxEventKinds = 8192;

using KindId = std::uint16_t;

struct EventKind {
  /// Profiles store these bits.
  enum Trait : std::uint8_t {
    Exit = 1,    ///< It marks the end of a call.
    Yields = 2,  ///< On an object, it marks the end of the call that returned the object.
    Makes = 4,   ///< The call has returned an object that was new.
    Ends = 8,    ///< The call has released an object that it was given.
    Private = 16 ///< No other file can call the function.
  };

  std::string name;
  /// The rest is empty for an event of a log.
  std::string function{};
  unsigned traits = 0;
  /// Kept with the kind that has the function's own name.
  std::set<std::string> callers{};
  /// Identifies the runs of straight-line code from which it was called.
  std::set<std::uint64_t> stretches{};

  bool has(Trait trait) const { return (traits & trait) != 0; }
  friend bool operator==(const EventKind&, const EventKind&) = default;
};

struct EventStep {
  enum class Op : std::uint8_t { Begin, Event, End };

  /// What the legend makes a place of or, at `Begin`, the strand's label.
  std::uint64_t detail = 0;
  /// Small, counted in each scope, and used again after its `End`.
  std::uint32_t strand = 0;
  KindId kind = 0;
  Scope scope = Scope::Trace;
  Op op = Op::Event;
};

/// What the numbers in a stream's steps mean. It grows with the stream.
class EventLegend {
public:
  virtual ~EventLegend() = default;

  virtual EventPlace placeOf(std::uint64_t detail) const = 0;
  virtual std::string labelOf(Scope scope, std::uint64_t detail) const = 0;

  /// By `KindId`. Names do not repeat.
  std::vector<EventKind> kinds;
};

class EventSink {
public:
  virtual ~EventSink() = default;

  /// The legend is the same in each call. A strand that is cut short gets no `End`.
  virtual void addSteps(const std::shared_ptr<const EventLegend>& legend,
                        std::span<const EventStep> steps) = 0;
};

/// Numbers a source's strands, and hands its steps on in batches.
class StepWriter {
public:
  StepWriter(std::shared_ptr<const EventLegend> legend, EventSink& sink)
      : legend_(std::move(legend)), sink_(sink) {}

  std::uint32_t begin(Scope scope, std::uint64_t label);
  void add(Scope scope, std::uint32_t strand, KindId kind, std::uint64_t place) {
    put({place, strand, kind, scope, EventStep::Op::Event});
  }
  void end(Scope scope, std::uint32_t strand);
  void flush();

private:
  static constexpr std::size_t kBatch = 1024;

  void put(const EventStep& step) {
    batch_[used_++] = step;
    if (used_ == kBatch) flush();
  }

  struct Numbers {
    std::uint32_t next = 0;
    std::vector<std::uint32_t> vacant;
  };

  std::shared_ptr<const EventLegend> legend_;
  EventSink& sink_;
  std::array<Numbers, kScopes.size()> numbers_;
  std::array<EventStep, kBatch> batch_;
  std::size_t used_ = 0;
};

constexpr std::size_t indexOf(Scope scope) { return static_cast<std::size_t>(scope); }

} // namespace tacit::model
