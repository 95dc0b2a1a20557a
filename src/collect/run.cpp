#include "collect/run.h"

#include "base/files.h"
#include "base/text.h"

#include <fmt/core.h>

namespace tacit::collect {
namespace {

std::string someOf(const std::set<std::string>& names) {
  constexpr std::size_t kShown = 3;
  std::vector<std::string> shown(names.begin(), names.end());
  shown.resize(std::min(shown.size(), kShown));
  const std::string list = harmless(joined(shown, ", "));
  return names.size() > kShown ? fmt::format("{} and {} more", list, names.size() - kShown) : list;
}

} // namespace

std::vector<std::string> warnings(const Recording& recording) {
  std::vector<std::string> lines;
  lines.reserve(recording.mismatched.size());
  for (const std::string& program : recording.mismatched)
    lines.push_back(harmless(displayPath(program)) +
                    " has code built by another version of Tacit; rebuild it from clean");
  if (recording.damaged && recording.mismatched.empty())
    lines.emplace_back("the program wrote over Tacit's shared memory, so its samples cannot be "
                       "used; look for a stray write with -fsanitize=address");
  if (recording.lostRows != 0)
    lines.push_back(counted(recording.lostRows, "sample") +
                    " found no room; use fewer threads at once or shallower recursion");
  if (recording.lostModules != 0)
    lines.push_back(counted(recording.lostModules, "source file") +
                    " found no room; split the run, or build less of it with --tacit-only");
  if (recording.outlived)
    lines.emplace_back("a process was still running when the run ended, and the rest of its work "
                       "is not recorded; make the command wait for it");
  if (!recording.displaced.empty())
    lines.push_back("the linker kept a copy without probes of " + someOf(recording.displaced) +
                    ", so some calls are not recorded; compile every file with tacit-c++, or link "
                    "those that are first");
  return lines;
}

} // namespace tacit::collect
