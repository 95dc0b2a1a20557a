#pragma once

#include "collect/descriptor.h"
#include "wire/arena.h"

#include <chrono>
#include <string>

namespace tacit::collect {

/// An arena in a file that has no name, so that it goes when we do. Only processes that may
/// inspect ours can open it, and they cannot change its size.
class SharedArena {
public:
  SharedArena();
  ~SharedArena();
  SharedArena(const SharedArena&) = delete;
  SharedArena& operator=(const SharedArena&) = delete;

  /// Starts a run. Returns the `NAME=value` that leads its processes here.
  std::string open(bool sampling);
  /// From here on no thread of the run takes a slot.
  void close();
  bool isOpen() const { return isOpen_; }
  bool isSampling() const { return isSampling_; }
  std::uint32_t run() const { return run_; }
  /// Whether the parts that only we write are as we left them.
  bool isIntact() const;

  /// Makes a slot and its blocks fit for another thread.
  void release(std::uint32_t slot);
  /// Tells programs that they need not send this module's description again.
  void markKnown(std::uint64_t hash);

  wire::Arena& memory() const { return *memory_; }

private:
  Descriptor file_;
  wire::Arena* memory_ = nullptr;
  std::uint32_t run_ = 0;
  bool isOpen_ = false;
  bool isSampling_ = false;
  std::uint32_t knownHashes_ = 0;
};

void wakeAll(wire::Counter& word);
void waitWhile(const wire::Counter& word, std::uint32_t seen, std::chrono::milliseconds patience);

} // namespace tacit::collect
