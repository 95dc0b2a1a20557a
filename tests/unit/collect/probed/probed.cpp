// A program whose probes are written by hand, so that tests know each row it should leave.
// Usage: probed DESCRIPTION HASH SCENARIO [NUMBER]. Point 0 is a function and point 1 a loop.
// A row is a header, a key, a value and that value's complement.
#include "wire/arena.h"

#include <barrier>
#include <bit>
#include <csetjmp>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <map>
#include <random>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <thread>
#include <ucontext.h>
#include <vector>

namespace {

using namespace tacit::wire;

constexpr std::uint32_t kRowWords = 4;
ModuleRecord record;
std::array<std::uint8_t, 2> flags;
unsigned number;

#define REQUIRE(condition) ((condition) ? void() : _exit(__LINE__ % 100 + 1))

void openRow(Word* frame, std::uint32_t at, Word value) {
  frame[at + 1] = 0;
  frame[at + 2] = value;
  frame[at] = rowMark(at == 0 ? 0 : 1, 1, kRowWords - 1, at == 0 ? 0 : 1);
  frame[kOpenRow] = 1 + at;
}

template <class Body>
[[gnu::noinline]] void call(Word value, Body body) {
  Word anchor = 0;
  Word* frame = __tacit_enter(&record, 2 * kRowWords, &anchor, 0);
  openRow(frame, 0, value);
  body(frame);
  frame[3] = ~value;
  __tacit_leave(frame, kRowWords);
}

void leaf(Word value) {
  call(value, [](Word*) {});
}

void count() {
  for (Word value = 0; value < number; ++value) leaf(value);
}

void crashInLoop() {
  call(1, [](Word* frame) {
    openRow(frame, kRowWords, 2);
    frame[kRowWords + 3] = ~Word{2};
    __tacit_commit(frame, frame + kRowWords, kRowWords);
    openRow(frame, kRowWords, 3);
    call(4, [](Word*) { raise(static_cast<int>(number)); });
  });
}

void jump() {
  static std::jmp_buf back;
  call(1, [](Word*) {
    if (setjmp(back) == 0) call(2, [](Word*) { call(3, [](Word*) { std::longjmp(back, 1); }); });
  });
}

/// The catcher has no probes, so no frame below the abandoned ones is ever left.
void jumpOften() {
  static std::jmp_buf back;
  for (static Word value = 0; value < number; ++value)
    if (setjmp(back) == 0) call(value, [](Word*) { std::longjmp(back, 1); });
}

void recurse(Word left) {
  call(left, [&](Word*) { left == 0 ? void() : recurse(left - 1); });
}

void threadsInTurn() {
  for (Word value = 0; value < number; ++value) std::thread(leaf, value).join();
}

void threadsAtOnce() {
  std::barrier all(number);
  std::vector<std::jthread> threads;
  threads.reserve(number);
  for (Word value = 0; value < number; ++value)
    threads.emplace_back([&, value] { call(value, [&](Word*) { all.arrive_and_wait(); }); });
}

void forkInCall() {
  pid_t child = 0;
  call(1, [&](Word*) {
    call(2, [&](Word*) { child = fork(); });
    leaf(child == 0 ? 3 : 4);
    if (child == 0) _exit(0);
    waitpid(child, nullptr, 0);
  });
}

void execInCall() {
  call(1, [](Word*) { execl("/bin/true", "true", nullptr); });
}

void fibers() {
  static std::array<ucontext_t, 3> contexts;
  static std::array<std::array<char, 65536>, 2> stacks;
  void (*const fiber)(int) = [](int self) {
    for (Word turn = 0; turn < number; ++turn)
      call(2 * turn + self, [&](Word*) { swapcontext(&contexts[self], &contexts[1 - self]); });
  };
  for (int self = 0; self < 2; ++self) {
    getcontext(&contexts[self]);
    contexts[self].uc_stack = {.ss_sp = stacks[self].data(), .ss_size = stacks[self].size()};
    contexts[self].uc_link = self == 0 ? &contexts[1] : &contexts[2];
    makecontext(&contexts[self], reinterpret_cast<void (*)()>(fiber), 1, self);
  }
  swapcontext(&contexts[2], contexts.data());
}

/// Prints how many calls it made.
void interrupted() {
  static volatile std::sig_atomic_t ticks = 0;
  std::signal(SIGALRM, [](int) {
    leaf(7);
    ticks = ticks + 1;
  });
  itimerval timer{{0, 100}, {0, 100}};
  setitimer(ITIMER_REAL, &timer, nullptr);
  Word calls = 0;
  while (ticks < 200 && calls < 2'000'000) leaf(calls++);
  timer = {};
  setitimer(ITIMER_REAL, &timer, nullptr);
  std::printf("%lu", calls + ticks);
}

bool readable(const void* address, const Word* frame = nullptr) {
  const Field byte{.bits = 8};
  Word value = 0;
  return __tacit_snapshot(&value, address, &byte, 1, frame) == 0;
}

/// The byte before the result is readable.
char* guardPage() {
  auto* pages = static_cast<char*>(
      mmap(nullptr, 2 * kLargestPage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(pages + kLargestPage, kLargestPage, PROT_NONE);
  return pages + kLargestPage;
}

void snapshots() {
  const struct {
    std::int16_t small = -3;
    std::uint16_t bits = 0b1011'000;
    float tiny = 1e-42F;
    float plain = -2.5F;
  } object;
  const std::array<Field, 4> fields{{{0, 0, 16, Scalar::Signed, 0},
                                     {2, 3, 4, Scalar::Signed, 0},
                                     {4, 0, 32, Scalar::Float, 0},
                                     {8, 0, 32, Scalar::Float, 0}}};
  const std::array expected{Word(-3), Word(-5), std::bit_cast<Word>(double{object.tiny}),
                            std::bit_cast<Word>(-2.5)};
  char* lastPlace = guardPage() - sizeof object;
  std::memcpy(lastPlace, &object, sizeof object);
  std::array<Word, 4> values{};
  errno = EDOM;
  REQUIRE(__tacit_snapshot(values.data(), lastPlace, fields.data(), 4, nullptr) == 0);
  REQUIRE(values == expected);
  REQUIRE(__tacit_snapshot(values.data(), lastPlace + 1, fields.data(), 4, nullptr) == 1);
  REQUIRE(values == decltype(values){} && errno == EDOM);
  REQUIRE(!readable(nullptr) && !readable(reinterpret_cast<void*>(Word{1} << 63U)));
  REQUIRE(!readable(mmap(nullptr, 1, PROT_READ, MAP_SHARED, memfd_create("empty", 0), 0)));
}

void frees() {
  auto* doomed = static_cast<char*>(std::malloc(1000));
  const std::vector<char> kept(1, 42);
  call(1, [&](Word* frame) {
    __tacit_note_call(reinterpret_cast<void*>(std::puts), kept.data());
    __tacit_note_call(reinterpret_cast<void*>(std::free), doomed);
    REQUIRE(!readable(doomed + 999, frame) && readable(doomed) && readable(kept.data(), frame));
    std::array<Word, 4> row{0, 0, Word(doomed), Word(kept.data())};
    const std::array<Patch, 2> patches{{{2, 5, 0, 8, {}, 0}, {3, 6, 0, 8, {}, 0}}};
    __tacit_reread(frame, row.data(), patches.data(), 2);
    REQUIRE(row == (std::array<Word, 4>{0, 1U << 5U, 0, 42}));
    call(2, [&](Word* later) { REQUIRE(readable(doomed, later)); });
  });
  std::free(doomed);
}

void blockedFaults() {
  static char* const unreadable = guardPage();
  sigset_t signals;
  sigfillset(&signals);
  struct sigaction action{};
  action.sa_handler = [](int) { REQUIRE(!readable(unreadable)); };
  action.sa_mask = signals;
  sigaction(SIGUSR1, &action, nullptr);
  REQUIRE(!readable(unreadable));
  raise(SIGUSR1);
  REQUIRE(!readable(unreadable));
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  raise(SIGSEGV);
  REQUIRE(!readable(unreadable));
  std::thread([] { REQUIRE(!readable(unreadable)); }).join();
  REQUIRE(sigpending(&signals) == 0 && sigismember(&signals, SIGSEGV) == 1);
}

void scribble() {
  const char* setting = std::getenv(kArenaVariable);
  const int file = open(setting == nullptr ? "" : std::strchr(setting, '/'), O_RDWR);
  REQUIRE(file >= 0 && ftruncate(file, 0) != 0);
  auto& arena = *static_cast<Arena*>(
      mmap(nullptr, sizeof(Arena), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
  const std::array<void*, 8> targets = {&arena.greeting,   &arena.tallies,  &arena.slotStates,
                                        &arena.blockSlots, &arena.slots,    &arena.modules,
                                        &arena.blocks,     &arena.longRings};
  std::mt19937 random(number);
  call(1, [&](Word*) {
    for (int stray = 0; stray < 8; ++stray) {
      static_cast<char*>(targets[number % targets.size()])[random() % 96] =
          static_cast<char>(random());
      for (Word value = 0; value < 5000; ++value) leaf(value);
    }
    _exit(0);
  });
}

} // namespace

int main(int argc, char** argv) {
  static std::string description;
  std::ifstream file(argv[1]);
  description.assign(std::istreambuf_iterator<char>(file), {});
  const std::string scenario = argv[3];
  number = argc > 4 ? std::stoul(argv[4]) : 0;
  record = {.version = scenario == "newer" ? kAbiVersion + 1 : kAbiVersion,
            .points = flags.size(),
            .hash = std::stoull(argv[2]),
            .descriptionBytes = description.size(),
            .description = description.data(),
            .flags = flags.data()};
  __tacit_register(&record);
  const std::map<std::string, void (*)()> scenarios = {
      {"count", count},
      {"crash", crashInLoop},
      {"jump", jump},
      {"jump-often", jumpOften},
      {"recurse", [] { recurse(number); }},
      {"threads-in-turn", threadsInTurn},
      {"threads-at-once", threadsAtOnce},
      {"fork", forkInCall},
      {"exec", execInCall},
      {"hang", [] { call(1, [](Word*) { pause(); }); }},
      {"fibers", fibers},
      {"interrupted", interrupted},
      {"snapshots", snapshots},
      {"frees", frees},
      {"blocked", blockedFaults},
      {"scribble", scribble}};
  if (flags[0] != 0) scenarios.at(scenario)();
}
