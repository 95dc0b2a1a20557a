// What `tacit inject` and `tacit harden` share: their RUNS, and a line that shows progress.
#pragma once

#include "cli/run_options.h"
#include "inject/rig.h"

namespace tacit::cli {

class RigSetup {
public:
  /// Gives `options` with these added.
  Options addTo(Options options);

  /// Gives the exit status of `work`, or that of an interruption. `afterwards` then says what to
  /// do.
  int run(const std::string& profileFolder, std::string_view afterwards,
          const std::function<int(inject::Rig&)>& work) const;

private:
  RunOptions runOptions_;
  std::uint64_t megabytes_ = 1024;
};

} // namespace tacit::cli
