#include "instrument/event_library.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Demangle/Demangle.h>

namespace tacit::instrument {
namespace {

using enum LibraryEvent::Trait;

struct EventGroup {
  int handle;
  unsigned traits;
  /// Symbols, each with `=NAME` if the source spells it otherwise. `+` in a name is a space.
  StringRef symbols;
};

constexpr int kNoArgument = LibraryEvent::kNoHandle;

// Destroying a mutex releases nothing, since it may share its address with the struct that has it.
constexpr std::array<EventGroup, 16> kEventGroups = {{
    {kNoArgument, Makes,
     "malloc calloc aligned_alloc strdup strndup fopen fopen64=fopen tmpfile popen fmemopen "
     "open_memstream opendir dlopen iconv_open mmap mmap64=mmap open open64=open openat "
     "openat64=openat creat socket accept accept4 dup mkstemp epoll_create epoll_create1 eventfd "
     "_Znwm=operator+new _Znam=operator+new[] _ZnwmRKSt9nothrow_t=operator+new "
     "_ZnamRKSt9nothrow_t=operator+new[] _ZnwmSt11align_val_t=operator+new"},
    {0, Releases,
     "free fclose pclose closedir dlclose iconv_close munmap close pthread_join pthread_detach "
     "freeaddrinfo _ZdlPv=operator+delete _ZdlPvm=operator+delete "
     "_ZdaPv=operator+delete[] _ZdaPvm=operator+delete[] _ZdlPvSt11align_val_t=operator+delete "
     "_ZdlPvmSt11align_val_t=operator+delete"},
    {0, Releases | Makes, "fdopen fdopendir"},
    {0, Moves, "realloc reallocarray"},
    {0, Fills, "pthread_create posix_memalign"},
    {3, Fills, "getaddrinfo"},
    {0, IfZero,
     "pthread_mutex_lock pthread_mutex_trylock=pthread_mutex_lock "
     "pthread_mutex_timedlock=pthread_mutex_lock pthread_rwlock_rdlock pthread_rwlock_wrlock "
     "pthread_rwlock_tryrdlock=pthread_rwlock_rdlock "
     "pthread_rwlock_trywrlock=pthread_rwlock_wrlock pthread_spin_lock "
     "pthread_spin_trylock=pthread_spin_lock sem_wait sem_trywait=sem_wait sem_timedwait=sem_wait "
     "mtx_lock mtx_trylock=mtx_lock regcomp"},
    {0, IfTrue, "_ZNSt5mutex8try_lockEv=std::mutex::lock"},
    {1, After,
     "_ZNSt10lock_guardISt5mutexEC2ERS0_=std::mutex::lock "
     "_ZNSt11scoped_lockIJSt5mutexEEC2ERS0_=std::mutex::lock"},
    {0, Holds,
     "_ZNSt10lock_guardISt5mutexED2Ev=std::mutex::unlock "
     "_ZNSt11scoped_lockIJSt5mutexEED2Ev=std::mutex::unlock"},
    {0, After,
     "flockfile _ZNSt5mutex4lockEv=std::mutex::lock "
     "_ZNSt15recursive_mutex4lockEv=std::recursive_mutex::lock"},
    {0, YieldsLock, "pthread_cond_wait pthread_cond_timedwait pthread_cond_clockwait"},
    {0, 0,
     "read write pread pwrite pread64=pread pwrite64=pwrite lseek lseek64=lseek fstat fsync "
     "ftruncate fcntl ioctl flock bind listen connect send recv sendto recvfrom shutdown "
     "setsockopt fprintf vfprintf __fprintf_chk=fprintf __isoc99_fscanf=fscanf feof ferror "
     "_ZNSt5mutex6unlockEv=std::mutex::unlock "
     "_ZNSt15recursive_mutex6unlockEv=std::recursive_mutex::unlock"},
    {1, 0, "fputs fputc putc ungetc"},
    {2, 0, "fgets getline"},
    {3, 0, "fread fwrite getdelim"},
}};

llvm::StringMap<LibraryEvent> indexOfEvents() {
  llvm::StringMap<LibraryEvent> index;
  for (const auto& [handle, traits, symbols] : kEventGroups) {
    for (const StringRef entry : llvm::split(symbols, ' ')) {
      const auto [symbol, alias] = entry.split('=');
      std::string name = (alias.empty() ? symbol : alias).str();
      std::ranges::replace(name, '+', ' ');
      index[symbol] = {name, handle, traits};
    }
  }
  return index;
}

/// Strings, numbers, the compiler's own helpers and the C++ library follow no protocol of the user.
bool merelyComputes(const Function& callee) {
  static constexpr std::array<StringRef, 9> kPrefixes = {
      "__", "_ZSt", "_ZNS", "_ZNKS", "_ZN9__gnu", "_ZTH", "_Unwind_", "_ZTW", "llvm."};
  static constexpr std::array<StringRef, 33> kNames = {
      "strlen",     "strcpy",  "strncpy",  "strcat",  "strncat",  "strcmp",   "strncmp",
      "strchr",     "strrchr", "strstr",   "strspn",  "strcspn",  "strpbrk",  "strtol",
      "strtoul",    "strtoll", "strtoull", "strtod",  "strerror", "memcpy",   "memmove",
      "memset",     "memcmp",  "memchr",   "sprintf", "snprintf", "vsprintf", "vsnprintf",
      "localeconv", "tolower", "toupper",  "printf",  "puts"};
  const StringRef symbol = callee.getName();
  const llvm::Type* result = callee.getReturnType();
  return callee.onlyReadsMemory() || callee.hasFnAttribute(llvm::Attribute::ReturnsTwice) ||
         (result->isFloatingPointTy() && callee.arg_size() != 0 &&
          callee.getArg(0)->getType() == result) ||
         llvm::is_contained(kNames, symbol) ||
         llvm::any_of(kPrefixes, [&](StringRef prefix) { return symbol.starts_with(prefix); });
}

std::string sourceNameOf(StringRef symbol) {
  llvm::ItaniumPartialDemangler demangler;
  std::string text = symbol.str();
  if (!symbol.starts_with("_Z") || demangler.partialDemangle(text.c_str())) return text;
  const std::unique_ptr<char, decltype(&std::free)> name(
      demangler.getFunctionName(nullptr, nullptr), std::free);
  return name ? name.get() : text;
}

bool mayBeHandle(const CallBase& call, unsigned argument) {
  const Value* value = call.getArgOperand(argument);
  const auto* global = dyn_cast<llvm::GlobalVariable>(value);
  return value->getType() == llvm::PointerType::getUnqual(call.getContext()) &&
         !call.paramHasAttr(argument, llvm::Attribute::StructRet) &&
         !call.isByValArgument(argument) && !isa<Function>(value) &&
         (global == nullptr || !global->isConstant());
}

} // namespace

std::optional<LibraryEvent> knownLibraryEvent(StringRef symbol) {
  static const llvm::StringMap<LibraryEvent> index = indexOfEvents();
  const auto found = index.find(symbol);
  return found == index.end() ? std::nullopt : std::optional(found->second);
}

std::optional<LibraryEvent> guessedLibraryEvent(const CallBase& call, const Function& callee) {
  if (merelyComputes(callee)) return std::nullopt;
  LibraryEvent event{.name = sourceNameOf(callee.getName())};
  const unsigned fixed =
      std::min<unsigned>(call.arg_size(), call.getFunctionType()->getNumParams());
  for (unsigned argument = fixed; argument-- > 0;)
    if (mayBeHandle(call, argument)) event.handle = static_cast<int>(argument);
  const StringRef name = event.name;
  if (call.getType()->isPointerTy()) event.traits = Yields;
  // Another thread's unlock must come first.
  else if ((name.ends_with_insensitive("lock") && !name.ends_with_insensitive("unlock")) ||
           name.contains_insensitive("acquire"))
    event.traits = After;
  return event;
}

std::optional<LibraryEvent> delegatedEvent(const Function& caller, const Function& callee) {
  auto event = knownLibraryEvent(callee.getName());
  const StringRef owner = caller.getName();
  if (!event || knownLibraryEvent(owner)) return std::nullopt;
  const bool isSmartPointer =
      owner.starts_with("_ZSt11make_unique") || owner.starts_with("_ZNKSt14default_delete") ||
      (owner.starts_with("_ZNSt15_Sp_counted_ptrI") && owner.ends_with("_M_disposeEv")) ||
      owner.contains("16__sp_array_deletecl");
  if (event->name.starts_with("std::") || (isSmartPointer && event->name.starts_with("operator ")))
    return event;
  return std::nullopt;
}

std::optional<LibraryEvent> allocatorBehind(const CallBase& call) {
  const auto takes = [&](unsigned argument, bool pointer) {
    const llvm::Type* type = call.getArgOperand(argument)->getType();
    return pointer ? type->isPointerTy() : type->isIntegerTy(64);
  };
  if (call.arg_size() == 1 && call.getType()->isVoidTy() && takes(0, true))
    return knownLibraryEvent("free");
  if (!call.getType()->isPointerTy()) return std::nullopt;
  if (call.arg_size() == 1 && takes(0, false)) return knownLibraryEvent("malloc");
  if (call.arg_size() == 2 && takes(0, true) && takes(1, false))
    return knownLibraryEvent("realloc");
  return std::nullopt;
}

} // namespace tacit::instrument
