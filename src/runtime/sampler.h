// Decides what `learn --fast` passes over. It looks at paths only, never at values.
//
// The rows of a path that has been seen often are thinned, which costs other paths nothing. A
// function whose probes have long met no rare path also rests: most of its calls run the plain
// code, and are lost whatever path they take.
#pragma once

#include "runtime/frames.h"

namespace tacit::runtime {

/// One for the process, which starts as zeros. Threads race on it, and so at worst miscount.
class Sampler {
public:
  /// Null if there is no memory for one.
  static Sampler* create();

  /// Called on entry to the clone of the module's `point`.
  void noteCall(const wire::ModuleRecord& module, std::uint32_t point);

  /// Whether to pass over a finished row, if that is quick to tell. If not, ask `admits`.
  bool skips(const Frame& frame, const Word* row) {
    const Word hash = hashOf(frame, row);
    Path& path = paths_[slotOf(hash)];
    const std::uint16_t left = path.toSkip;
    if (path.tag != tagOf(hash) || left == 0) return false;
    path.toSkip = left - 1;
    return true;
  }

  /// Whether to record a finished row.
  bool admits(Frame& frame, const Word* row);

private:
  /// An atomic that costs no more than a plain variable.
  template <class Number>
  class Racy {
  public:
    // NOLINTNEXTLINE(google-explicit-constructor)
    operator Number() const { return value_.load(std::memory_order_relaxed); }
    Racy& operator=(Number value) {
      value_.store(value, std::memory_order_relaxed);
      return *this;
    }

  private:
    std::atomic<Number> value_;
  };

  struct Path {
    Racy<std::uint32_t> tag;
    Racy<std::uint16_t> kept;
    Racy<std::uint16_t> toSkip;
  };

  struct Point {
    Racy<std::uint32_t> kept;
    Racy<std::uint32_t> rareRows;
    /// For a function: its probed calls, and its and its loops' rows since the last rare one.
    Racy<std::uint32_t> calls;
    Racy<std::uint32_t> quietRows;
  };

  static constexpr unsigned kPathBits = 17;
  static constexpr std::size_t kProbes = 8;

  static Word hashOf(const Frame& frame, const Word* row) {
    constexpr Word kStir = 0x9e3779b97f4a7c15;
    const wire::Mark mark = wire::readMark(*row);
    Word hash = ((frame.firstPoint + mark.point + 1) * 0xd6e8feb86659fd93) + (row[1] * kStir);
    for (std::uint32_t word = 1; word < mark.keyWords; ++word)
      hash = ((hash ^ (hash >> 32U)) + row[1 + word]) * kStir;
    return hash;
  }
  static std::size_t slotOf(Word hash) { return hash >> (64 - kPathBits); }
  static std::uint32_t tagOf(Word hash) {
    return static_cast<std::uint32_t>(hash >> (32 - kPathBits)) | 1U;
  }

  Point& pointAt(std::uint32_t id) { return points_[id % wire::kPoints]; }
  Path* find(Word hash);

  Racy<std::uint32_t> calls_;
  std::array<Path, (std::size_t{1} << kPathBits) + kProbes> paths_;
  std::array<Point, wire::kPoints> points_;
};

} // namespace tacit::runtime
