// Preloaded into the user's program, this calls one function on one input in place of `main`.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "refine/replay/script.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { kMostBlocks = 1 << 16, kPage = 4096, kGuardBytes = 1 << 20 };

struct stack {
  uint64_t words[TACIT_STACK_WORDS];
};

static struct {
  uint64_t integers[TACIT_INTEGER_REGISTERS];
  double vectors[TACIT_VECTOR_REGISTERS];
  struct stack stack;
} arguments;

static char* blocks[kMostBlocks] = {(char*)&arguments};
static size_t blockCount = 1;
static const uint64_t* script;

static void require(int condition, const char* failure) {
  if (condition) return;
  fprintf(stderr, "%s\n", failure);
  _exit(TACIT_REPLAY_FAILED);
}

static uint64_t nextWord(void) { return *script++; }

static const char* nextData(size_t* bytes) {
  *bytes = nextWord();
  const char* data = (const char*)script;
  script += (*bytes + 7) / 8;
  return data;
}

static char* nextPlace(void) {
  char* block = blocks[nextWord()];
  return block + nextWord();
}

static char* guardedBlock(void) {
  const size_t before = nextWord();
  const size_t after = nextWord();
  const size_t room = (before + after + kPage) / kPage * kPage;
  char* start = mmap(NULL, room + kGuardBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(start != MAP_FAILED && mprotect(start, room, PROT_READ | PROT_WRITE) == 0,
          "there is no memory for the input");
  return start + room - after;
}

struct search {
  struct stat file;
  uintptr_t bias;
};

static int matchBinary(struct dl_phdr_info* binary, size_t size, void* data) {
  (void)size;
  struct search* search = data;
  struct stat file;
  if (stat(binary->dlpi_name[0] != '\0' ? binary->dlpi_name : "/proc/self/exe", &file) != 0)
    return 0;
  search->bias = binary->dlpi_addr;
  return file.st_dev == search->file.st_dev && file.st_ino == search->file.st_ino;
}

static char* symbolBlock(void) {
  const uintptr_t address = nextWord();
  size_t bytes = 0;
  struct search search;
  require(stat(nextData(&bytes), &search.file) == 0 && dl_iterate_phdr(matchBinary, &search) != 0,
          "the program did not load the library that it was expected to");
  return (char*)(search.bias + address);
}

static void addBlock(char* block) {
  require(block != NULL && blockCount < kMostBlocks, "there is no memory for the input");
  blocks[blockCount++] = block;
}

/// With every register taken, the struct is what lies on the stack, so this fits any signature.
static void call(const char* address) {
  typedef void Function(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, double, double,
                        double, double, double, double, double, double, struct stack);
  const uint64_t* i = arguments.integers;
  const double* v = arguments.vectors;
  ((Function*)address)(i[0], i[1], i[2], i[3], i[4], i[5], v[0], v[1], v[2], v[3], v[4], v[5], v[6],
                       v[7], arguments.stack);
}

#define FORBID(call)                                                                               \
  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##call, 0, 1),                                           \
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)

/// On generated arguments these could do harm outside the scratch folder. They end the replay with
/// SIGSYS. This guards against accidents, and is no sandbox.
static void forbidFarReachingCalls(void) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      // clang-format off
      FORBID(execve), FORBID(execveat), FORBID(socket), FORBID(kill), FORBID(reboot), FORBID(mount),
      FORBID(unlink), FORBID(unlinkat), FORBID(rmdir), FORBID(rename), FORBID(renameat),
      FORBID(renameat2), FORBID(truncate), FORBID(chmod), FORBID(fchmodat), FORBID(chown),
      FORBID(fchownat), FORBID(link), FORBID(linkat), FORBID(symlink), FORBID(symlinkat),
      // clang-format on
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  const struct sock_fprog program = {sizeof rules / sizeof rules[0], rules};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0)
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

static void openScript(void) {
  const char* path = getenv(TACIT_REPLAY_VARIABLE);
  const int file = path == NULL ? -1 : open(path, O_RDONLY | O_CLOEXEC);
  struct stat facts;
  require(file >= 0 && fstat(file, &facts) == 0, "the input cannot be opened");
  script = mmap(NULL, facts.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  require(script != MAP_FAILED, "the input cannot be read");
  close(file);
}

static int replay(int argc, char** argv, char** environment) {
  (void)environment;
  const struct rlimit none = {0, 0};
  setrlimit(RLIMIT_CORE, &none);
  openScript();
  int (*initialize)(int*, char***) = dlsym(RTLD_DEFAULT, "LLVMFuzzerInitialize");
  if (initialize != NULL) initialize(&argc, &argv);
  for (;;) {
    switch (nextWord()) {
    case TACIT_STEP_GUARDED: addBlock(guardedBlock()); break;
    case TACIT_STEP_MALLOC: addBlock(calloc(1, nextWord())); break;
    case TACIT_STEP_SYMBOL: addBlock(symbolBlock()); break;
    case TACIT_STEP_WRITE: {
      char* place = nextPlace();
      size_t bytes = 0;
      const char* data = nextData(&bytes);
      memcpy(place, data, bytes);
      break;
    }
    case TACIT_STEP_POINT: {
      char* place = nextPlace();
      const char* target = nextPlace();
      memcpy(place, (const void*)&target, sizeof target);
      break;
    }
    default:
      forbidFarReachingCalls();
      call(blocks[nextWord()]);
      // Destructors would meet globals that the input has overwritten.
      _exit(0);
    }
  }
}

typedef int Main(int, char**, char**);
typedef int Start(Main*, int, char**, void (*)(void), void (*)(void), void (*)(void), void*);

// NOLINTNEXTLINE(bugprone-reserved-identifier): the C library calls `main` from here.
int __libc_start_main(Main* original, int argc, char** argv, void (*initialize)(void),
                      void (*finish)(void), void (*finishLoader)(void), void* stackEnd) {
  (void)original;
  Start* start = (Start*)dlsym(RTLD_NEXT, "__libc_start_main");
  return start(replay, argc, argv, initialize, finish, finishLoader, stackEnd);
}
