#include "inject/orphans.h"

#include <csignal>
#include <fmt/core.h>
#include <fstream>
#include <mutex>
#include <set>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace tacit::inject {
namespace {

std::set<pid_t> childrenOfMainThread() {
  std::set<pid_t> children;
  std::ifstream list(fmt::format("/proc/self/task/{}/children", getpid()));
  for (pid_t child = 0; list >> child;) children.insert(child);
  return children;
}

/// A shell may have started some before it became `tacit`, as for `<(command)`.
const std::set<pid_t>& inheritedChildren() {
  static const std::set<pid_t> children = childrenOfMainThread();
  return children;
}

bool belongsElsewhere(pid_t process, const std::string& controlSetting) {
  const std::string name = controlSetting.substr(0, controlSetting.find('=') + 1);
  std::ifstream environment(fmt::format("/proc/{}/environ", process));
  for (std::string setting; std::getline(environment, setting, '\0');)
    if (setting.starts_with(name)) return setting != controlSetting;
  return false;
}

} // namespace

void adoptOrphans() {
  inheritedChildren();
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void endOrphans(const std::string& controlSetting) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  // Ending one may orphan its own children.
  for (bool endedAny = true; std::exchange(endedAny, false);) {
    for (const pid_t orphan : childrenOfMainThread()) {
      if (inheritedChildren().contains(orphan) || belongsElsewhere(orphan, controlSetting) ||
          kill(orphan, SIGKILL) != 0)
        continue;
      waitpid(orphan, nullptr, 0);
      endedAny = true;
    }
  }
}

} // namespace tacit::inject
