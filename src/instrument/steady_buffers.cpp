#include "instrument/steady_buffers.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/Regex.h>

namespace tacit::instrument {
namespace {

/// How much of a buffer a function of the C library goes through.
enum class Extent : std::uint8_t {
  Bytes,         ///< As many as the argument `size` says.
  Items,         ///< That argument times the next.
  ResultBytes,   ///< As many as it returns.
  ResultItems,   ///< The argument `size` times what it returns, and an item that it may have begun.
  Printed,       ///< As many as it returns and a zero, but at most any argument `size`.
  String,        ///< Up to a zero.
  BoundedString, ///< Up to a zero, or as many as the argument `size` says.
  StringStart, ///< Perhaps only the start of a long string, so checking it all would be quadratic.
};

struct BufferUse {
  /// With a space on both sides of each.
  StringRef functions;
  unsigned buffer;
  Extent extent;
  unsigned size = 0;
};

constexpr std::array<BufferUse, 10> kBufferReads = {{
    {" memcpy memmove memcmp bcmp write send pwrite ", 1, Extent::Bytes, 2},
    {" memcmp bcmp ", 0, Extent::Bytes, 2},
    {" fwrite qsort ", 0, Extent::Items, 1},
    {" strlen strdup puts fputs fopen open perror ", 0, Extent::String},
    {" strcpy stpcpy strcat strstr ", 1, Extent::String},
    {" strncmp strncasecmp ", 0, Extent::BoundedString, 2},
    {" strncmp strncasecmp strncpy strncat ", 1, Extent::BoundedString, 2},
    {" strnlen strndup ", 0, Extent::BoundedString, 1},
    {" strcmp strcasecmp strchr strrchr strstr strspn strcspn strpbrk strtol strtoul strtoll "
     "strtoull strtod strtof atoi atol atof sscanf ",
     0, Extent::StringStart},
    {" strcmp strcasecmp ", 1, Extent::StringStart},
}};

constexpr std::array<BufferUse, 11> kBufferWrites = {{
    {" memcpy memmove memset strncpy ", 0, Extent::Bytes, 2},
    {" bzero explicit_bzero ", 0, Extent::Bytes, 1},
    {" qsort ", 0, Extent::Items, 1},
    {" read pread pread64 recv ", 1, Extent::ResultBytes},
    {" fread ", 0, Extent::ResultItems, 1},
    {" fread_chk ", 0, Extent::ResultItems, 2},
    {" strcpy stpcpy strcat strncat ", 0, Extent::String},
    {" sprintf vsprintf ", 0, Extent::Printed},
    {" snprintf vsnprintf ", 0, Extent::Printed, 1},
    {" strftime ", 0, Extent::BoundedString, 1},
    {" fgets ", 0, Extent::BoundedString, 1},
}};

constexpr std::uint64_t kStringStartBytes = 64;
constexpr std::uint64_t kPrintedBytes = 4096;

/// A program may declare a function of that name in some other way.
bool describes(const BufferUse& use, const CallBase& call, StringRef name) {
  const auto isNumber = [&](unsigned index) {
    return index < call.arg_size() && call.getArgOperand(index)->getType()->isIntegerTy();
  };
  const bool needsResult = use.extent == Extent::ResultBytes || use.extent == Extent::ResultItems;
  const bool hasItems = use.extent == Extent::Items || use.extent == Extent::ResultItems;
  return use.functions.contains(' ' + name.str() + ' ') && use.buffer < call.arg_size() &&
         call.getArgOperand(use.buffer)->getType()->isPointerTy() &&
         (use.size == 0 || isNumber(use.size)) && (!hasItems || isNumber(use.size + 1)) &&
         (use.extent != Extent::Printed || call.getType()->isIntegerTy(32)) &&
         (!needsResult || call.getType()->isIntegerTy(64));
}

Value* bytesOf(ProbeBuilder& builder, const BufferUse& use, CallBase& call) {
  const auto number = [&](unsigned index) {
    return builder.CreateZExtOrTrunc(call.getArgOperand(index), builder.getInt64Ty());
  };
  const auto oneMore = [&](Value* count, Value* most) {
    return builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin,
                                         builder.CreateAdd(count, builder.getInt64(1)), most);
  };
  switch (use.extent) {
  case Extent::Items: return builder.CreateMul(number(use.size), number(use.size + 1));
  case Extent::ResultItems:
    return builder.CreateMul(number(use.size), oneMore(&call, number(use.size + 1)));
  case Extent::Printed:
    // It fails with -1.
    return oneMore(builder.CreateSExt(&call, builder.getInt64Ty()),
                   use.size == 0 ? builder.getInt64(INT32_MAX) : number(use.size));
  case Extent::ResultBytes:
    return builder.CreateBinaryIntrinsic(llvm::Intrinsic::smax, &call, builder.getInt64(0));
  case Extent::String: return builder.getInt64(UINT64_MAX);
  case Extent::StringStart: return builder.getInt64(kStringStartBytes);
  default: return number(use.size);
  }
}

BufferSpan spanOfUse(ProbeBuilder& builder, const BufferUse& use, CallBase& call) {
  return {call.getArgOperand(use.buffer), bytesOf(builder, use, call),
          use.extent >= Extent::String};
}

/// The last named parameter of a function like `printf`, if it is a constant.
std::optional<StringRef> formatOf(const CallBase& call) {
  const unsigned named = call.getFunctionType()->getNumParams();
  StringRef format;
  if (named == 0 || !llvm::getConstantStringInfo(call.getArgOperand(named - 1), format))
    return std::nullopt;
  return format;
}

} // namespace

bool scansUnboundedText(const CallBase& call, StringRef name) {
  if (!name.ends_with("scanf")) return false;
  const std::optional<StringRef> format = formatOf(call);
  return !format || llvm::Regex("%([0-9]{4,})?l?[[s]|%[0-9]{4,}l?c").match(*format);
}

bool printsCount(const CallBase& call, StringRef name) {
  return name.ends_with("printf") && llvm::Regex("%[hljzt]*n").match(formatOf(call).value_or(""));
}

bool readsBuffer(const CallBase& call, StringRef name) {
  return name.ends_with("printf") ||
         llvm::any_of(kBufferReads, [&](const auto& use) { return describes(use, call, name); });
}

bool fillsBuffer(const CallBase& call, StringRef name) {
  return llvm::any_of(kBufferWrites, [&](const auto& use) { return describes(use, call, name); });
}

std::vector<BufferSpan> buffersReadBy(ProbeBuilder& builder, CallBase& call, StringRef name) {
  std::vector<BufferSpan> spans;
  for (const BufferUse& use : kBufferReads)
    if (describes(use, call, name)) spans.push_back(spanOfUse(builder, use, call));
  if (!name.ends_with("printf")) return spans;
  for (Value* argument : llvm::drop_begin(call.args(), call.getFunctionType()->getNumParams()))
    if (argument->getType()->isPointerTy())
      spans.push_back({argument, builder.getInt64(kPrintedBytes), /*isString=*/true});
  return spans;
}

std::optional<BufferSpan> bufferFilledBy(ProbeBuilder& builder, CallBase& call, StringRef name) {
  for (const BufferUse& use : kBufferWrites)
    if (describes(use, call, name)) return spanOfUse(builder, use, call);
  return std::nullopt;
}

} // namespace tacit::instrument
