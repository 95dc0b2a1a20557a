#include "instrument/steady_memory.h"

#include "instrument/heap_calls.h"
#include "instrument/library.h"
#include "wire/shadow.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace tacit::instrument {
namespace {

/// How much of a buffer a function of the C library goes through.
enum class Extent : std::uint8_t {
  Bytes,         ///< As many as the argument `size` says.
  Items,         ///< That argument times the next.
  ResultBytes,   ///< As many as it returns.
  ResultItems,   ///< The argument `size` times what it returns.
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

constexpr std::array<BufferUse, 8> kBufferWrites = {{
    {" memcpy memmove memset strncpy ", 0, Extent::Bytes, 2},
    {" bzero explicit_bzero ", 0, Extent::Bytes, 1},
    {" qsort ", 0, Extent::Items, 1},
    {" read pread pread64 recv ", 1, Extent::ResultBytes},
    {" fread ", 0, Extent::ResultItems, 1},
    {" strcpy stpcpy strcat strncat sprintf vsprintf ", 0, Extent::String},
    {" snprintf vsnprintf strftime ", 0, Extent::BoundedString, 1},
    {" fgets ", 0, Extent::BoundedString, 1},
}};

constexpr std::uint64_t kStringStartBytes = 64;
constexpr std::uint64_t kPrintedBytes = 4096;

bool isOfString(Extent extent) { return extent >= Extent::String; }

/// A program may declare a function of that name in some other way.
bool describes(const BufferUse& use, const CallBase& call, StringRef name) {
  const auto isNumber = [&](unsigned index) {
    return index < call.arg_size() && call.getArgOperand(index)->getType()->isIntegerTy();
  };
  const bool needsResult = use.extent == Extent::ResultBytes || use.extent == Extent::ResultItems;
  return use.functions.contains(' ' + name.str() + ' ') && use.buffer < call.arg_size() &&
         call.getArgOperand(use.buffer)->getType()->isPointerTy() &&
         (use.size == 0 || isNumber(use.size)) &&
         (use.extent != Extent::Items || isNumber(use.size + 1)) &&
         (!needsResult || call.getType()->isIntegerTy(64));
}

Value* bytesOf(ProbeBuilder& builder, const BufferUse& use, CallBase& call) {
  const auto number = [&](unsigned index) {
    return builder.CreateZExtOrTrunc(call.getArgOperand(index), builder.getInt64Ty());
  };
  switch (use.extent) {
  case Extent::Items: return builder.CreateMul(number(use.size), number(use.size + 1));
  case Extent::ResultItems: return builder.CreateMul(number(use.size), &call);
  case Extent::ResultBytes:
    return builder.CreateBinaryIntrinsic(llvm::Intrinsic::smax, &call, builder.getInt64(0));
  case Extent::String: return builder.getInt64(UINT64_MAX);
  case Extent::StringStart: return builder.getInt64(kStringStartBytes);
  default: return number(use.size);
  }
}

/// What the shadow holds for a value. Null for one that no register holds exactly.
Value* encoded(ProbeBuilder& builder, Value* value) {
  llvm::Type* type = value->getType();
  const unsigned bits = type->isPointerTy() ? 64 : type->getScalarSizeInBits();
  if (type->isVectorTy() || !llvm::is_contained({8U, 16U, 32U, 64U}, bits)) return nullptr;
  return builder.CreateXor(builder.CreateBitOrPointerCast(value, builder.getIntNTy(bits)),
                           llvm::APInt::getSplat(bits, llvm::APInt(8, wire::kShadowKey)));
}

/// The size of the variable, if `object` is one that the program can write.
std::optional<std::uint64_t> bytesOfVariable(const Value* object, const llvm::DataLayout& layout) {
  if (const auto* slot = dyn_cast<AllocaInst>(object))
    if (const auto size = slot->getAllocationSize(layout)) return size->getKnownMinValue();
  const auto* global = dyn_cast<llvm::GlobalVariable>(object);
  if (global == nullptr || global->isConstant() || !global->getValueType()->isSized())
    return std::nullopt;
  return layout.getTypeAllocSize(global->getValueType()).getKnownMinValue();
}

} // namespace

void callIfFaulty(Runtime& runtime, Value* condition, Instruction* place, StringRef name,
                  llvm::ArrayRef<Value*> arguments) {
  ProbeBuilder cold(llvm::SplitBlockAndInsertIfThen(
      condition, place, /*Unreachable=*/false,
      llvm::MDBuilder(place->getContext()).createUnlikelyBranchWeights()));
  auto* call = llvm::cast<llvm::CallInst>(runtime.call(cold, name, arguments));
  call->addFnAttr(llvm::Attribute::Cold);
  call->addFnAttr(llvm::Attribute::get(place->getContext(), "call-inline-cost", "0"));
}

ShadowKeeper::ShadowKeeper(Runtime& runtime, Function& function, const Variables& variables,
                           Value* check)
    : runtime_(runtime), layout_(function.getDataLayout()), check_(check) {
  Instruction* start = startOf(function);
  ProbeBuilder builder(start);
  LoadInst* base = builder.CreateLoad(
      builder.getPtrTy(),
      function.getParent()->getOrInsertGlobal("__tacit_shadow", builder.getPtrTy()));
  base->setMetadata(llvm::LLVMContext::MD_invariant_load,
                    llvm::MDNode::get(function.getContext(), {}));
  base_ = base;
  for (const Variable& variable : variables.all()) startVariable(variable, start);
}

/// The shadow of the stack has what earlier calls left there.
void ShadowKeeper::startVariable(const Variable& variable, Instruction* start) {
  if (auto* copy = dyn_cast<llvm::Argument>(variable.storage); copy && copy->hasByValAttr()) {
    ProbeBuilder builder(start);
    runtime_.call(builder, "shadow_note",
                  {copy, builder.getInt64(layout_.getTypeAllocSize(copy->getParamByValType()))});
  }
  auto* slot = dyn_cast<AllocaInst>(variable.storage);
  if (slot == nullptr || variable.inRegister || isCheck(*slot)) return;
  ProbeBuilder builder(slot->isStaticAlloca() ? start : slot->getNextNode());
  forget(builder, slot,
         builder.CreateMul(builder.CreateZExtOrTrunc(slot->getArraySize(), builder.getInt64Ty()),
                           builder.getInt64(layout_.getTypeAllocSize(slot->getAllocatedType()))));
}

Value* ShadowKeeper::shadowOf(ProbeBuilder& builder, Value* address) {
  // The fields of one object then share the arithmetic.
  llvm::APInt offset(64, 0);
  Value* object = address->stripAndAccumulateInBoundsConstantOffsets(layout_, offset);
  if (offset.isNegative() || object->getType() != address->getType()) {
    object = address;
    offset = 0;
  }
  Value* place =
      builder.CreateAnd(builder.CreatePtrToInt(object, builder.getInt64Ty()), wire::kShadowMask);
  return builder.offset(builder.CreatePtrAdd(base_, place), offset.getSExtValue());
}

void ShadowKeeper::forget(ProbeBuilder& builder, Value* address, Value* bytes) {
  if (isa<ConstantInt>(bytes) && isa<AllocaInst>(address))
    builder.CreateMemSet(shadowOf(builder, address), builder.getInt8(0), bytes, llvm::Align(1));
  else
    runtime_.call(builder, "shadow_forget", {address, bytes});
}

void ShadowKeeper::afterWrite(Instruction& write) {
  auto* store = dyn_cast<StoreInst>(&write);
  Value* address = write.getOperand(store != nullptr ? 1 : 0);
  Value* value = write.getOperand(store != nullptr ? 0 : 1);
  const bool isPlain = store != nullptr && store->isSimple();
  // Once an atomic write is done, another thread may have the memory.
  ProbeBuilder builder(isPlain ? write.getNextNode() : &write);
  Value* bytes = builder.getInt64(layout_.getTypeStoreSize(value->getType()).getKnownMinValue());
  if (!isPlain)
    forget(builder, address, bytes);
  else if (Value* copy = encoded(builder, value))
    builder.CreateAlignedStore(copy, shadowOf(builder, address), llvm::Align(1));
  else
    runtime_.call(builder, "shadow_note", {address, bytes});
}

void ShadowKeeper::afterRead(LoadInst& read) {
  if (check_ == nullptr) return;
  Instruction* next = read.getNextNode();
  ProbeBuilder builder(next);
  Value* address = read.getPointerOperand();
  const std::array<Value*, 3> arguments = {
      check_, address,
      builder.getInt64(layout_.getTypeStoreSize(read.getType()).getKnownMinValue())};
  // A record may be read whole before all of it has been written.
  Value* expected = encoded(builder, builder.CreateFreeze(&read));
  if (expected == nullptr) {
    runtime_.call(builder, "shadow_verify", arguments);
    return;
  }
  Value* copy = builder.CreateAlignedLoad(expected->getType(), shadowOf(builder, address),
                                          llvm::Align(1), /*isVolatile=*/true);
  callIfFaulty(runtime_, builder.CreateICmpNE(copy, expected), next, "shadow_verify", arguments);
}

/// Says whether the call is surely the allocator's.
bool ShadowKeeper::followHeap(CallBase& call) {
  const HeapCall heap = heapCallOf(call);
  if (heap.freed != nullptr && heap.freesMalloced) {
    ProbeBuilder before(&call);
    Value* bytes = runtime_.call(before, "block_bytes", {heap.freed}, before.getInt64Ty());
    if (check_ != nullptr && heap.bytes != nullptr)
      runtime_.call(before, "shadow_verify", {check_, heap.freed, bytes});
    forget(before, heap.freed, bytes);
  }
  if (heap.bytes != nullptr || heap.givesString) {
    ProbeBuilder after(placeAfter(call));
    if (heap.givesString)
      runtime_.call(after, "shadow_note_string", {&call, after.getInt64(UINT64_MAX)});
    else
      runtime_.call(after, heap.freed != nullptr ? "shadow_note" : "shadow_forget",
                    {&call, heap.bytes});
  }
  return calleeOf(call) != nullptr && (heap.freed != nullptr || heap.bytes != nullptr);
}

void ShadowKeeper::verifyArguments(CallBase& call, StringRef name) {
  ProbeBuilder builder(&call);
  const auto verify = [&](Value* buffer, bool isString, Value* bytes) {
    const auto* global = dyn_cast<llvm::GlobalVariable>(llvm::getUnderlyingObject(buffer));
    if (global == nullptr || !global->isConstant())
      runtime_.call(builder, isString ? "shadow_verify_string" : "shadow_verify",
                    {check_, buffer, bytes});
  };
  for (const BufferUse& use : kBufferReads)
    if (describes(use, call, name))
      verify(call.getArgOperand(use.buffer), isOfString(use.extent), bytesOf(builder, use, call));
  if (!name.ends_with("printf")) return;
  for (Value* argument : llvm::drop_begin(call.args(), call.getFunctionType()->getNumParams()))
    if (argument->getType()->isPointerTy()) verify(argument, true, builder.getInt64(kPrintedBytes));
}

/// Says whether the callee is known to fill a buffer.
bool ShadowKeeper::noteBuffer(CallBase& call, StringRef name) {
  const auto* use = llvm::find_if(
      kBufferWrites, [&](const BufferUse& each) { return describes(each, call, name); });
  if (use == kBufferWrites.end()) return false;
  ProbeBuilder builder(placeAfter(call));
  Value* buffer = call.getArgOperand(use->buffer);
  Value* bytes = bytesOf(builder, *use, call);
  // A line may have zeros in it.
  if (name == "fgets") forget(builder, buffer, bytes);
  runtime_.call(builder, isOfString(use->extent) ? "shadow_note_string" : "shadow_note",
                {buffer, bytes});
  return true;
}

/// A callee in another file may keep no shadow, so what it leaves in a variable is taken as right.
void ShadowKeeper::noteArguments(CallBase& call) {
  const Function* callee = calleeOf(call);
  const auto written = callee == nullptr ? std::nullopt : writtenArgumentsOf(*callee);
  for (unsigned index = 0; index < call.arg_size(); ++index) {
    Value* argument = call.getArgOperand(index);
    if (!argument->getType()->isPointerTy() || isa<llvm::ConstantPointerNull>(argument) ||
        (written && (index < written->first || index >= written->second)))
      continue;
    Value* object = llvm::getUnderlyingObject(argument);
    const auto bytes = bytesOfVariable(object, layout_);
    if (!bytes && !written) continue;
    ProbeBuilder builder(placeAfter(call));
    // A global may be large, and is seldom written whole, so it is adopted as it is read.
    if (bytes && isa<AllocaInst>(object))
      runtime_.call(builder, "shadow_note", {object, builder.getInt64(*bytes)});
    else
      forget(builder, bytes ? object : argument, builder.getInt64(bytes.value_or(sizeof(void*))));
  }
}

void ShadowKeeper::aroundCall(CallBase& call) {
  const Function* callee = calleeOf(call);
  const std::string name =
      callee == nullptr || callee->getName().starts_with("_Z") ? "?" : shortNameOf(*callee);
  if (check_ != nullptr) verifyArguments(call, name);
  if (!followHeap(call) && !noteBuffer(call, name)) noteArguments(call);
}

} // namespace tacit::instrument
