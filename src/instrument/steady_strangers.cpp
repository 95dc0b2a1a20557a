#include "instrument/steady_strangers.h"

#include "base/hash.h"
#include "instrument/eligibility.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Demangle/Demangle.h>

namespace tacit::instrument {
namespace {

using wire::Reach;

// Lists of names, each with a space on both sides.
constexpr StringRef kFillsNothing =
    " free realloc reallocarray fopen open creat fdopen freopen fileno rewind clearerr remove "
    "unlink rename access mkdir rmdir chdir chmod chown utime utimes signal atexit fseeko ftello "
    "tmpfile pwrite send dprintf bsearch memrchr strcasestr strchrnul nan setjmp _setjmp longjmp "
    "__sigsetjmp siglongjmp __errno_location __cxa_atexit __cxa_throw __cxa_free_exception "
    "__cxa_guard_abort __cxa_guard_acquire __cxa_guard_release __cxa_pure_virtual __dynamic_cast "
    "__gxx_personality_v0 __gcc_personality_v0 ";

struct FilledArguments {
  StringRef functions;
  unsigned first;
  unsigned end;
};

/// `ShadowKeeper::noteResult` follows what some of them write elsewhere.
constexpr std::array<FilledArguments, 7> kFilledArguments = {{
    {kFillsNothing, 0, 0},
    {" strtok localtime gmtime ctime asctime readdir opendir closedir setlocale ", 0, 0},
    {" pipe wait gettimeofday timespec_get rand_r strsep mktime mkstemp ", 0, 1},
    {" getline getdelim ", 0, 2},
    {" stat fstat lstat clock_gettime waitpid getrusage getopt localtime_r gmtime_r ", 1, 2},
    {" getopt_long getopt_long_only ", 1, 5},
    {" strtok_r ", 2, 3},
}};
/// Those that LLVM does not know to be the C library's.
constexpr StringRef kMoreOfCLibrary =
    " asprintf vasprintf sigaction sigemptyset sigaddset "
    "sigprocmask getcwd nanosleep poll select __uflow __overflow ";
/// What they give may have the shadow of an earlier block, or be shared with another process.
constexpr StringRef kGivesMemory = " mmap shmat posix_memalign memalign valloc sbrk ";
/// The places that they fill are hidden in a `va_list`.
constexpr StringRef kFillsUnseen = " vscanf vsscanf vfscanf ";

bool hasName(StringRef names, StringRef name) { return names.contains(' ' + name.str() + ' '); }

bool isOfCxxLibrary(StringRef symbol) {
  if (symbol.starts_with("__cxa_")) return true;
  if (!symbol.consume_front("_Z")) return false;
  symbol = symbol.ltrim("NKRO");
  return symbol.starts_with("S") || symbol.starts_with("9__gnu_cxx");
}

Reach reachOfFunction(const Function& function) {
  const StringRef symbol = function.getName();
  // Wide strings are not bytes, and a new thread's storage may be where an old one's was.
  if (isOfCxxLibrary(symbol))
    return symbol.contains("IwSt") || symbol.contains("6thread") ? Reach::Numbers : Reach::Text;
  const std::string name = cNameOf(function);
  if (hasName(kGivesMemory, name) || hasName(kFillsUnseen, name)) return Reach::Everything;
  static const llvm::TargetLibraryInfoImpl kLibrary;
  llvm::LibFunc known{};
  const bool isOfC = kLibrary.getLibFunc(symbol, known) || kLibrary.getLibFunc(name, known) ||
                     hasName(kMoreOfCLibrary, name) || name.starts_with("pthread_");
  return isOfC ? Reach::Numbers : Reach::Everything;
}

std::uint64_t hashOfSymbol(StringRef symbol) {
  return stableHash(llvm::GlobalValue::dropLLVMManglingEscape(symbol));
}

llvm::GlobalVariable& addShadowData(llvm::Module& module, StringRef bytes,
                                    const llvm::Twine& name) {
  llvm::Constant* contents = llvm::ConstantDataArray::getString(module.getContext(), bytes);
  auto* global = new llvm::GlobalVariable(module, contents->getType(), /*isConstant=*/false,
                                          llvm::GlobalValue::PrivateLinkage, contents, name);
  global->setAlignment(llvm::Align(alignof(std::uint64_t)));
  hideFromSanitizers(*global);
  return *global;
}

/// Whether it may be called through a pointer, and then write what no call site has announced.
bool mayRunUnannounced(const Function& function) {
  if (!function.isDeclarationForLinker() || function.isIntrinsic() || function.onlyReadsMemory() ||
      isDeallocator(function) || !function.hasAddressTaken())
    return false;
  const auto filled = argumentsFilledBy(function);
  const auto isPointer = [](const llvm::Type* type) { return type->isPointerTy(); };
  return filled ? filled->first != filled->second
                : llvm::any_of(function.getFunctionType()->subtypes(), isPointer);
}

std::vector<wire::Acquaintance> acquaintancesOf(const llvm::Module& module) {
  // Whatever calls the program's functions has its data in hand.
  std::vector<wire::Acquaintance> all = {{hashOfSymbol("main"), Reach::Everything}};
  for (const Function& function : module) {
    const std::uint64_t hash = hashOfSymbol(function.getName());
    // Such as `memcpy`, whose arguments are then not seen either.
    if (mayRunUnannounced(function))
      all.push_back({hash, isOfCxxLibrary(function.getName()) ? reachOfFunction(function)
                                                              : Reach::Everything});
    if (function.isDeclarationForLinker()) continue;
    if (!canKeepShadow(function))
      all.push_back({0, Reach::Everything});
    else if (!function.hasLocalLinkage())
      all.push_back({hash, Reach::Nothing});
  }
  for (const llvm::GlobalAlias& alias : module.aliases())
    all.push_back({hashOfSymbol(alias.getName()), Reach::Nothing});
  return all;
}

} // namespace

std::string cNameOf(const Function& function) {
  if (function.getName().starts_with("_Z")) return "?";
  // Unlike the other fortified functions, it has its further argument among the usual ones.
  if (function.getName().starts_with("__fread") && function.getName().ends_with("_chk"))
    return "fread_chk";
  const std::string whole = shortNameOf(function);
  StringRef name = whole;
  name.consume_back("64");
  name.consume_back("_unlocked");
  name.consume_front("__posix_");
  return name == "__getdelim" ? "getdelim" : name.str();
}

bool canKeepShadow(const Function& function) {
  // A resolver runs before any constructor, and so before there is a shadow.
  return !function.isDeclaration() && !obstacleIn(function) &&
         llvm::none_of(function.users(), llvm::IsaPred<llvm::GlobalIFunc>);
}

std::optional<std::pair<unsigned, unsigned>> argumentsFilledBy(const Function& callee) {
  const std::string name = cNameOf(callee);
  if (callee.onlyReadsMemory()) return {{0, 0}};
  for (const auto& [functions, first, end] : kFilledArguments)
    if (hasName(functions, name)) return {{first, end}};
  return writtenArgumentsOf(callee);
}

llvm::GlobalVariable& recordOfCallee(Function& callee) {
  const std::string name = "__tacit_callee." + callee.getName().str();
  if (llvm::GlobalVariable* known = callee.getParent()->getNamedGlobal(name)) return *known;
  const wire::Callee head{hashOfSymbol(callee.getName()), reachOfFunction(callee)};
  return addShadowData(*callee.getParent(),
                       std::string(reinterpret_cast<const char*>(&head), sizeof head) +
                           llvm::demangle(callee.getName()),
                       name);
}

wire::Reach reachOfRead(const LoadInst& read, ModuleFacts& facts) {
  const Reach plain = read.getType()->isIntegerTy(8) ? Reach::Text : Reach::Numbers;
  if (const auto* global = dyn_cast<llvm::GlobalVariable>(read.getPointerOperand());
      global != nullptr && !global->isDeclarationForLinker() &&
      llvm::all_of(global->users(), [&](const Value* user) {
        return llvm::getLoadStorePointerOperand(user) == global;
      }))
    return Reach::Everything;
  const auto* step = dyn_cast<llvm::GEPOperator>(read.getPointerOperand());
  auto* layout =
      step == nullptr ? nullptr : dyn_cast<llvm::StructType>(step->getSourceElementType());
  if (layout == nullptr || step->getNumIndices() < 2 || !layout->hasName()) return plain;
  const DIType* record = facts.types.describe(layout);
  if (record == nullptr) return layout->getName().contains("std::") ? Reach::Text : plain;
  if (facts.options.isSystemFile(pathOf(record->getFile()))) return Reach::Text;
  return step->getResultElementType()->isAggregateType() ? plain : Reach::Everything;
}

void startShadowing(ProbeBuilder& builder, Runtime& runtime) {
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  const std::vector<wire::Acquaintance> all = acquaintancesOf(module);
  const StringRef bytes(reinterpret_cast<const char*>(all.data()), all.size() * sizeof all.front());
  runtime.call(
      builder, "start_shadowing",
      {&addShadowData(module, bytes, "__tacit_acquaintances"), builder.getInt64(all.size())});
}

} // namespace tacit::instrument
