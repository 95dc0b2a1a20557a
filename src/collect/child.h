#pragma once

#include "collect/descriptor.h"

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace tacit::collect {

struct Launch {
  enum class Streams : std::uint8_t { Inherit, Capture, CaptureOutputOnly };

  std::vector<std::string> command;
  std::string directory;
  /// Changes to ours, as in `Run`.
  std::vector<std::string> environment;
  /// Unless they are inherited, the input is empty.
  Streams streams = Streams::Capture;
  /// How much of the end of the output to keep.
  std::size_t outputLimit = SIZE_MAX;
  bool ownGroup = true;
};

/// A process that we started. It is killed if it is still running when this goes.
class Child {
public:
  /// Throws `Error` if it cannot be started.
  explicit Child(const Launch& launch);
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// Returns true once it has ended; false after `patience`, or if `wake` becomes readable.
  bool wait(std::chrono::milliseconds patience, int wake = -1);

  /// Sends a signal to it and to what it has started.
  void signal(int number) const;

  /// As `waitpid` gives it, once `wait` has returned true.
  int status() const { return status_; }
  std::string takeOutput();

private:
  /// Returns whether there may be more at once.
  bool readOutput();

  pid_t id_ = 0;
  bool ownGroup_;
  bool ended_ = false;
  int status_ = 0;
  Descriptor handle_;
  Descriptor pipe_;
  std::size_t outputLimit_;
  std::string output_;
};

} // namespace tacit::collect
