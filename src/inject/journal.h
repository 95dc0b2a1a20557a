// The faults of a campaign as they are finished, so that it can go on after an interruption.
//
// Each record is a length-prefixed fault and its checksum. What follows a damaged one is dropped.
#pragma once

#include "collect/descriptor.h"
#include "inject/result.h"

#include <map>
#include <mutex>

namespace tacit::inject {

class Journal {
public:
  /// Reads the file if it is there, unless `fresh`. Throws `Error` if it cannot be written.
  Journal(std::string path, bool fresh);

  /// By number.
  const std::map<std::uint64_t, Fault>& faults() const { return faults_; }

  /// Several threads may add at once.
  void add(Fault fault);

  /// For when the faults turn out to mean nothing.
  void discard();

private:
  std::size_t load(std::string_view bytes);

  std::string path_;
  collect::Descriptor file_;
  std::mutex mutex_;
  std::map<std::uint64_t, Fault> faults_;
};

} // namespace tacit::inject
