#include "collect/child.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <fmt/core.h>
#include <fstream>
#include <poll.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>

namespace tacit::collect {
namespace {

std::string_view variableName(std::string_view setting) {
  return setting.substr(0, setting.find('='));
}

std::vector<const char*> changedEnvironment(const std::vector<std::string>& changes) {
  std::vector<const char*> settings;
  for (char** setting = environ; *setting != nullptr; ++setting) settings.push_back(*setting);
  for (const std::string& change : changes) {
    const std::string_view name = variableName(change);
    std::erase_if(settings, [&](const char* setting) { return variableName(setting) == name; });
    if (name.size() < change.size()) settings.push_back(change.c_str());
  }
  settings.push_back(nullptr);
  return settings;
}

/// Returns an error number.
int spawn(pid_t& id, const Launch& launch, int output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (launch.streams != Launch::Streams::Inherit) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (launch.streams == Launch::Streams::Capture)
      posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    else
      posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  }
  if (!launch.directory.empty())
    posix_spawn_file_actions_addchdir_np(&actions, launch.directory.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (launch.ownGroup) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::vector<const char*> command;
  command.reserve(launch.command.size() + 1);
  for (const std::string& word : launch.command) command.push_back(word.c_str());
  command.push_back(nullptr);
  const std::vector<const char*> environment = changedEnvironment(launch.environment);
  const int error =
      posix_spawnp(&id, command.front(), &actions, &attributes, const_cast<char**>(command.data()),
                   const_cast<char**>(environment.data()));
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

/// Shells run a text file that has no `#!` line, and so do we.
bool isBareScript(const Launch& launch) {
  std::ifstream file(std::filesystem::path(launch.directory) / launch.command.front());
  std::array<char, 128> start{};
  file.read(start.data(), start.size());
  const std::string_view text(start.data(), file.gcount());
  return !text.empty() && text.find('\0') == std::string_view::npos;
}

[[noreturn]] void throwNotStarted(const Launch& launch, int error) {
  std::error_code ignored;
  const std::string& program = launch.command.front();
  const bool here = std::filesystem::is_regular_file(program, ignored);
  std::string remedy = "check the name, and that it has been built";
  if (!launch.directory.empty() && !std::filesystem::is_directory(launch.directory, ignored))
    remedy = fmt::format("create its working directory '{}'", launch.directory);
  else if (error == EACCES)
    remedy = "name a program, or make it executable with chmod +x";
  else if (error == ENOEXEC)
    remedy = "build it for this machine";
  else if (error == ENOENT && here && program.find('/') == std::string::npos)
    remedy = "write ./" + program;
  else if (error == ENOENT && here)
    remedy = "check the interpreter on its #! line";
  throw Error(harmless(fmt::format("cannot run '{}': {}; {}", program,
                                   std::generic_category().message(error), remedy)));
}

/// Lists each generation before signalling its parent, which might end and orphan it.
void signalTree(pid_t root, int number) {
  std::vector<pid_t> children;
  std::error_code ignored;
  for (std::filesystem::directory_iterator thread(fmt::format("/proc/{}/task", root), ignored), end;
       thread != end; thread.increment(ignored)) {
    std::ifstream list(thread->path() / "children");
    for (pid_t child = 0; list >> child;) children.push_back(child);
  }
  kill(root, number);
  for (const pid_t child : children) signalTree(child, number);
}

} // namespace

Child::Child(const Launch& launch) : ownGroup_(launch.ownGroup), outputLimit_(launch.outputLimit) {
  Descriptor writeEnd;
  if (launch.streams != Launch::Streams::Inherit) {
    std::array ends = {-1, -1};
    pipe_ = checkedDescriptor(pipe2(ends.data(), O_CLOEXEC) == 0 ? ends[0] : -1, "make a pipe");
    writeEnd = checkedDescriptor(ends[1], "make a pipe");
    fcntl(pipe_.get(), F_SETFL, O_NONBLOCK);
  }
  int error = spawn(id_, launch, writeEnd.get());
  if (error == ENOEXEC && isBareScript(launch)) {
    Launch viaShell = launch;
    viaShell.command.insert(viaShell.command.begin(), "/bin/sh");
    error = spawn(id_, viaShell, writeEnd.get());
  }
  if (error != 0) throwNotStarted(launch, error);
  // Where the kernel has no such handle, `wait` looks every few milliseconds.
  handle_ = Descriptor(static_cast<int>(syscall(SYS_pidfd_open, id_, 0)));
}

Child::~Child() {
  if (ended_) return;
  signal(SIGKILL);
  waitpid(id_, nullptr, 0);
}

bool Child::wait(std::chrono::milliseconds patience, int wake) {
  using std::chrono::milliseconds;
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!ended_) {
    const auto left = std::chrono::ceil<milliseconds>(deadline - std::chrono::steady_clock::now());
    const auto nap = std::clamp(left, milliseconds(0), milliseconds(handle_.get() < 0 ? 2 : 60000));
    std::array<pollfd, 3> events{
        {{handle_.get(), POLLIN, 0}, {pipe_.get(), POLLIN, 0}, {wake, POLLIN, 0}}};
    poll(events.data(), events.size(), static_cast<int>(nap.count()));
    if (events[1].revents != 0) readOutput();
    ended_ = waitpid(id_, &status_, WNOHANG) != 0;
    if (!ended_ && (events[2].revents != 0 || left.count() <= 0)) return false;
  }
  // A process that it left behind could write for ever.
  for (int reads = 0; reads < 64 && readOutput();) ++reads;
  return true;
}

void Child::signal(int number) const {
  // The tree also has those that made groups of their own, but only while its root lives.
  if (!ended_ && (!ownGroup_ || number == SIGKILL)) signalTree(id_, number);
  if (ownGroup_) kill(-id_, number);
}

bool Child::readOutput() {
  if (pipe_.get() < 0) return false;
  std::array<char, 16384> buffer;
  const ssize_t bytes = read(pipe_.get(), buffer.data(), buffer.size());
  if (bytes == 0) pipe_ = Descriptor();
  if (bytes <= 0) return false;
  output_.append(buffer.data(), bytes);
  if (output_.size() / 2 > outputLimit_) output_.erase(0, output_.size() - outputLimit_);
  return true;
}

std::string Child::takeOutput() {
  if (output_.size() > outputLimit_) output_.erase(0, output_.size() - outputLimit_);
  return std::exchange(output_, {});
}

} // namespace tacit::collect
