#include "instrument/library.h"

#include "instrument/source_types.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Demangle/Demangle.h>

#include <cstdlib>

namespace tacit::instrument {
namespace {

using CallKind = LibraryCall::Kind;

/// Whether `word` is in a list that has a space on both sides of each word.
bool listed(StringRef list, StringRef word) { return list.contains(' ' + word.str() + ' '); }

constexpr StringRef kIndexable = " vector basic_string array span basic_string_view ";
constexpr StringRef kOtherContainers = " list deque map set multimap multiset unordered_map "
                                       "unordered_set unordered_multimap unordered_multiset ";
constexpr StringRef kSmartPointers = " unique_ptr shared_ptr __shared_ptr __shared_ptr_access ";

struct Demangled {
  std::string scope;
  std::string name;
};

std::string taken(char* text) {
  const std::unique_ptr<char, decltype(&std::free)> owner(text, &std::free);
  return text == nullptr ? "" : text;
}

std::optional<Demangled> demangled(const Function& function) {
  const std::string symbol = function.getName().str();
  llvm::ItaniumPartialDemangler parser;
  if (parser.partialDemangle(symbol.c_str()) || !parser.isFunction()) return std::nullopt;
  return Demangled{taken(parser.getFunctionDeclContextName(nullptr, nullptr)),
                   taken(parser.getFunctionBaseName(nullptr, nullptr))};
}

CallKind containerMethod(StringRef method, bool isIndexable, bool isConstMethod) {
  if (listed(" size length ", method)) return CallKind::Length;
  if (method == "empty") return CallKind::Empty;
  if (isIndexable && listed(" operator[] at ", method)) return CallKind::Element;
  if (isIndexable && method == "front") return CallKind::Front;
  if (isIndexable && method == "back") return CallKind::Back;
  if (isIndexable && listed(" data c_str ", method)) return CallKind::Data;
  constexpr StringRef kObservers = " begin end rbegin rend find lower_bound upper_bound at front "
                                   "back operator[] ";
  const bool inserts = method == "operator[]" && !isIndexable;
  return isConstMethod || (listed(kObservers, method) && !inserts) ? CallKind::Observer
                                                                   : CallKind::Mutator;
}

bool namesScalar(StringRef type) {
  constexpr StringRef kKeywords = " bool char wchar_t short int long unsigned signed float double ";
  return type.ends_with("*") || listed(kKeywords, type.split(' ').first) ||
         type.ends_with("basic_string");
}

LibraryCall classifyMethod(const Demangled& method, bool isConstMethod) {
  const StringRef qualified = withoutTemplateArguments(method.scope);
  const StringRef owner = qualified.rsplit("::").second;
  if (listed(kSmartPointers, owner)) {
    if (listed(" get operator-> operator* ", method.name)) return {CallKind::Pointer};
    return {method.name == "operator bool" ? CallKind::HasPointer : CallKind::Other};
  }
  const bool isIndexable = listed(kIndexable, owner);
  if (!isIndexable && !listed(kOtherContainers, owner)) return {};
  const StringRef arguments = StringRef(method.scope).substr(qualified.size() + 1);
  const StringRef first = arguments.take_front(arguments.find_first_of(",<>"));
  return {.kind = containerMethod(method.name, isIndexable, isConstMethod),
          .holdsScalars = namesScalar(first) && !owner.contains("map")};
}

LibraryCall classifyFunction(const Function& function) {
  StringRef symbol = function.getName();
  if (symbol == "strlen" && function.arg_size() == 1) return {CallKind::StringLength};
  if (function.getIntrinsicID() == llvm::Intrinsic::abs ||
      listed(" _ZSt3absl _ZSt3absx ", symbol) ||
      (function.isDeclaration() && listed(" abs labs llabs ", symbol)))
    return {CallKind::Abs};
  if (const bool isMin = symbol.consume_front("_ZSt3minI");
      isMin || symbol.consume_front("_ZSt3maxI")) {
    // One letter is a built-in type, and what follows is the overload with two references.
    if (symbol.substr(1) != "ERKT_S2_S2_" || !StringRef("acsilxhtjmyfd").contains(symbol[0]))
      return {};
    return {isMin ? CallKind::Min : CallKind::Max, StringRef("acsilx").contains(symbol[0])};
  }
  const bool isConstMethod = symbol.starts_with("_ZNKS");
  if (!isConstMethod && !symbol.starts_with("_ZNS")) return {};
  const auto method = demangled(function);
  return method ? classifyMethod(*method, isConstMethod) : LibraryCall{};
}

/// The offset of the first member, however deep, that has one of these names and holds a word.
std::optional<std::uint64_t> offsetOfWord(const DIType* type, StringRef names) {
  const DICompositeType* record = asRecord(type);
  if (record == nullptr) return std::nullopt;
  for (const DIDerivedType* part : partsOf(*record)) {
    const std::uint64_t offset = part->getOffsetInBits() / 8;
    if (!isBase(*part) && listed(names, part->getName()) && scalarOf(part->getBaseType()) &&
        sizeOf(part->getBaseType()) == sizeof(std::uint64_t))
      return offset;
    if (const auto inner = offsetOfWord(part->getBaseType(), names)) return offset + *inner;
  }
  return std::nullopt;
}

const DIType* firstTypeArgument(const DICompositeType& record) {
  const auto arguments = record.getTemplateParams();
  return arguments.empty() ? nullptr : arguments[0]->getType();
}

std::optional<std::uint64_t> extentOf(const DICompositeType& record) {
  const auto arguments = record.getTemplateParams();
  const auto* second =
      arguments.size() == 2 ? dyn_cast<llvm::DITemplateValueParameter>(arguments[1]) : nullptr;
  if (second == nullptr) return std::nullopt;
  const auto* extent = llvm::mdconst::dyn_extract_or_null<ConstantInt>(second->getValue());
  if (extent == nullptr || extent->isMinusOne()) return std::nullopt;
  return extent->getZExtValue();
}

} // namespace

LibraryCall Library::classify(const CallBase& call) {
  const Function* callee = calleeOf(call);
  if (callee == nullptr || call.arg_empty()) return {};
  const auto [entry, isNew] = known_.try_emplace(callee);
  if (isNew) entry->second = classifyFunction(*callee);
  return entry->second;
}

Function* calleeOf(const CallBase& call) {
  return dyn_cast<Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
}

std::string shortNameOf(const Function& function) {
  if (function.getName().starts_with("_Z"))
    if (const auto parts = demangled(function))
      return withoutTemplateArguments(StringRef(parts->name).split("[abi:").first).str();
  StringRef name = llvm::GlobalValue::dropLLVMManglingEscape(function.getName());
  name.consume_front("llvm.");
  name = name.split('.').first;
  if (name.starts_with("__isoc")) return name.drop_front(2).split('_').second.str();
  if (name.ends_with("_chk") && name.consume_front("__")) name.consume_back("_chk");
  return name.str();
}

bool isDeallocator(const Function& function) {
  const StringRef name = function.getName();
  return name.starts_with("_ZdlPv") || name.starts_with("_ZdaPv")
             ? !name.ends_with("PvS_") // Placement delete frees nothing.
             : name == "free" || name == "realloc" || name == "reallocarray";
}

std::optional<std::pair<unsigned, unsigned>> writtenArgumentsOf(const Function& function) {
  constexpr StringRef kWritesNothing =
      " malloc calloc aligned_alloc strdup strndup strlen strnlen strcmp strncmp strcasecmp "
      "strncasecmp strcoll memcmp bcmp strchr strrchr strstr strpbrk strspn strcspn memchr printf "
      "fprintf vprintf vfprintf puts fputs putc fputc putchar fwrite fflush ferror feof getc fgetc "
      "getchar ungetc fopen fclose fseek ftell perror strerror getenv atoi atol atoll atof write "
      "close rand random srand clock getpid localeconv tolower toupper isalnum isalpha isdigit "
      "isspace isupper islower isxdigit isprint ispunct iscntrl sqrt sqrtf pow powf exp exp2 log "
      "log2 log10 sin cos tan asin acos atan atan2 fmod hypot ldexp floor ceil round fabs abort "
      "exit __assert_fail __cxa_allocate_exception __cxa_begin_catch ";
  constexpr StringRef kWritesFirst =
      " memcpy memmove memset bzero strcpy strncpy stpcpy strcat strncat sprintf snprintf vsprintf "
      "vsnprintf fread fgets strftime time va_start va_end va_copy ";
  constexpr StringRef kWritesSecond =
      " strtol strtoul strtoll strtoull strtod strtof strtold read frexp modf stat fstat ";
  constexpr unsigned kAll = UINT_MAX;
  const StringRef symbol = function.getName();
  if (symbol.starts_with("_Znw") || symbol.starts_with("_Zna")) return {{0, 0}};
  if (symbol.starts_with("_Z")) return std::nullopt;
  const std::string name = shortNameOf(function);
  if (listed(kWritesNothing, name)) return {{0, 0}};
  if (listed(kWritesFirst, name)) return {{0, 1}};
  if (listed(kWritesSecond, name)) return {{1, 2}};
  if (name == "scanf") return {{1, kAll}};
  if (listed(" sscanf fscanf ", name)) return {{2, kAll}};
  return std::nullopt;
}

Value* Container::length(ProbeBuilder& builder,
                         llvm::function_ref<Value*(std::uint64_t)> wordAt) const {
  if (extent) return builder.getInt64(*extent);
  Value* last = wordAt(end);
  if (!begin) return last;
  return builder.CreateUDiv(builder.CreateSub(last, wordAt(*begin)),
                            builder.getInt64(sizeOf(element)));
}

std::optional<Container> containerOf(const DIType* type) {
  const DICompositeType* record = asRecord(type);
  if (record == nullptr || !isLibraryType(record)) return std::nullopt;
  const StringRef name = withoutTemplateArguments(record->getName());
  if (!listed(kIndexable, name) && !listed(kOtherContainers, name)) return std::nullopt;
  Container container{.element = firstTypeArgument(*record), .extent = extentOf(*record)};
  if (listed(kIndexable, name) && name != "array")
    container.data = offsetOfWord(record, " _M_start __begin_ _M_p _M_str _M_ptr ");
  if (container.extent) return container;
  std::optional<std::uint64_t> end;
  if (name == "vector") {
    container.begin = offsetOfWord(record, " _M_start __begin_ ");
    if (container.begin && sizeOf(container.element) != 0)
      end = offsetOfWord(record, " _M_finish __end_ ");
  } else if (name != "deque") {
    end = offsetOfWord(record, " _M_string_length _M_len _M_extent_value _M_size _M_node_count "
                               "_M_element_count ");
  }
  if (!end) return std::nullopt;
  container.end = *end;
  return container;
}

std::optional<const DIType*> smartPointeeOf(const DIType* type) {
  const DICompositeType* record = asRecord(type);
  if (record == nullptr || !isLibraryType(record)) return std::nullopt;
  const StringRef name = withoutTemplateArguments(record->getName());
  // A deleter with state may come before the pointer.
  if (name != "shared_ptr" && (name != "unique_ptr" || sizeOf(record) != sizeof(void*)))
    return std::nullopt;
  const DIType* pointee = firstTypeArgument(*record);
  return asArray(pointee) != nullptr ? elementOf(*asArray(pointee)) : pointee;
}

} // namespace tacit::instrument
