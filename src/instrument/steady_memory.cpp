#include "instrument/steady_memory.h"

#include "instrument/cold_calls.h"
#include "instrument/heap_calls.h"
#include "instrument/library.h"
#include "instrument/steady_buffers.h"
#include "instrument/steady_plan.h"
#include "instrument/steady_strangers.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/MDBuilder.h>

namespace tacit::instrument {
namespace {

/// What a call is taken to write through a pointer that leads into no known variable.
constexpr std::uint64_t kLentScalarBytes = 16;
constexpr std::uint64_t kFilledBytes = 4096;
/// A `struct dirent` is the largest of those that the C library fills again at each call.
constexpr std::uint64_t kLibraryRecordBytes = 280;
constexpr std::uint64_t kMostLentBytes = std::uint64_t{1} << 30U;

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

/// A number after a bare pointer may well be its length.
Value* bytesLentThrough(ProbeBuilder& builder, CallBase& call, unsigned index) {
  Value* least =
      builder.getInt64(std::max(call.getParamDereferenceableBytes(index), kLentScalarBytes));
  if (call.getParamDereferenceableBytes(index) != 0 || index + 1 == call.arg_size() ||
      !call.getArgOperand(index + 1)->getType()->isIntegerTy())
    return least;
  Value* length = builder.CreateZExtOrTrunc(call.getArgOperand(index + 1), builder.getInt64Ty());
  return builder.CreateSelect(builder.CreateICmpULT(length, builder.getInt64(kMostLentBytes)),
                              builder.CreateBinaryIntrinsic(llvm::Intrinsic::umax, length, least),
                              least);
}

/// A type of the shadow's own, so that the optimiser knows it from all of the program's but bytes.
llvm::MDNode* aliasTagOfShadow(const Function& function) {
  const llvm::Module& module = *function.getParent();
  const bool isOfCxx = llvm::dwarf::isCPlusPlus(static_cast<llvm::dwarf::SourceLanguage>(
      (*module.debug_compile_units_begin())->getSourceLanguage()));
  llvm::MDBuilder tags(function.getContext());
  llvm::MDNode* root = tags.createTBAARoot(isOfCxx ? "Simple C++ TBAA" : "Simple C/C++ TBAA");
  llvm::MDNode* type = tags.createTBAAScalarTypeNode(
      "tacit shadow", tags.createTBAAScalarTypeNode("omnipotent char", root));
  return tags.createTBAAStructTagNode(type, type, 0);
}

} // namespace

Value* shadowBaseOf(llvm::Module& module) {
  return module.getOrInsertGlobal(kShadowBase, llvm::PointerType::getUnqual(module.getContext()));
}

ShadowKeeper::ShadowKeeper(Runtime& runtime, Function& function, const Variables& variables,
                           ModuleFacts& facts, Value* check)
    : runtime_(runtime), facts_(facts), layout_(function.getDataLayout()), check_(check),
      aliasTag_(aliasTagOfShadow(function)) {
  Instruction* start = startOf(function);
  ProbeBuilder builder(start);
  LoadInst* base = builder.CreateLoad(builder.getPtrTy(), shadowBaseOf(*function.getParent()));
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
    builder.CreateAlignedStore(copy, shadowOf(builder, address), llvm::Align(1))
        ->setMetadata(llvm::LLVMContext::MD_tbaa, aliasTag_);
  else
    runtime_.call(builder, "shadow_note", {address, bytes});
}

void ShadowKeeper::afterRead(LoadInst& read) {
  if (check_ == nullptr) return;
  Instruction* next = read.getNextNode();
  ProbeBuilder builder(next);
  Value* address = read.getPointerOperand();
  Value* bytes = builder.getInt64(layout_.getTypeStoreSize(read.getType()).getKnownMinValue());
  // A record may be read whole before all of it has been written.
  Value* expected = encoded(builder, builder.CreateFreeze(&read));
  if (expected == nullptr) {
    runtime_.call(builder, "shadow_verify", {check_, address, bytes});
    return;
  }
  // Not volatile: where the optimiser spares the program a read, it may drop the check too.
  LoadInst* copy =
      builder.CreateAlignedLoad(expected->getType(), shadowOf(builder, address), llvm::Align(1));
  copy->setMetadata(llvm::LLVMContext::MD_tbaa, aliasTag_);
  Value* reach = builder.getInt32(static_cast<std::uint32_t>(reachOfRead(read, facts_)));
  callIfFaulty(runtime_, builder.CreateICmpNE(copy, expected), next, "shadow_differs",
               {check_, address, bytes, reach});
}

/// Says whether the call is surely the allocator's. A block that is freed keeps its shadow.
bool ShadowKeeper::followHeap(CallBase& call) {
  const HeapCall heap = heapCallOf(call);
  const bool resizes = heap.freed != nullptr && heap.bytes != nullptr;
  if (resizes && check_ != nullptr) {
    ProbeBuilder before(&call);
    runtime_.call(before, "shadow_verify_block", {check_, heap.freed});
  }
  if (heap.bytes != nullptr || heap.givesString) {
    ProbeBuilder after(placeAfter(call));
    runtime_.call(after, heap.isMalloced ? "shadow_allocated" : "shadow_forget",
                  {&call, heap.givesString ? after.getInt64(1) : heap.bytes});
    if (heap.givesString)
      runtime_.call(after, "shadow_note_string", {&call, after.getInt64(UINT64_MAX)});
    if (resizes) runtime_.call(after, "shadow_note", {&call, heap.bytes});
  }
  return calleeOf(call) != nullptr && (heap.freed != nullptr || heap.bytes != nullptr);
}

void ShadowKeeper::verifyArguments(CallBase& call, StringRef name) {
  ProbeBuilder builder(&call);
  for (const auto& [start, bytes, isString] : buffersReadBy(builder, call, name))
    if (!isConstantMemory(start))
      runtime_.call(builder, isString ? "shadow_verify_string" : "shadow_verify",
                    {check_, start, bytes});
}

/// Says whether the callee is known to fill a buffer.
bool ShadowKeeper::noteBuffer(CallBase& call, StringRef name) {
  ProbeBuilder builder(placeAfter(call));
  const std::optional<BufferSpan> filled = bufferFilledBy(builder, call, name);
  if (!filled) return false;
  const auto [start, bytes, isString] = *filled;
  if (const auto* clearing = dyn_cast<llvm::MemSetInst>(&call)) {
    builder.CreateMemSet(shadowOf(builder, start), encoded(builder, clearing->getValue()), bytes,
                         llvm::Align(1));
    return true;
  }
  // A line may have zeros in it.
  if (name == "fgets") forget(builder, start, bytes);
  runtime_.call(builder, isString ? "shadow_note_string" : "shadow_note", {start, bytes});
  if (name == "qsort") {
    runtime_.call(builder, "shadow_pause", {builder.getInt32(-1)});
    ProbeBuilder before(&call);
    runtime_.call(before, "shadow_pause", {before.getInt32(1)});
  }
  return true;
}

/// What the callee leaves in a variable is taken as right. Of other memory, `bytes` are forgotten.
void ShadowKeeper::noteArgument(CallBase& call, Value* argument, std::uint64_t bytes) {
  if (!argument->getType()->isPointerTy() || isa<llvm::ConstantPointerNull>(argument)) return;
  Value* object = llvm::getUnderlyingObject(argument);
  const auto whole = bytesOfVariable(object, layout_);
  if (!whole && bytes == 0) return;
  ProbeBuilder builder(placeAfter(call));
  // A global may be large, and is seldom written whole, so it is adopted as it is read.
  if (whole && isa<AllocaInst>(object))
    runtime_.call(builder, "shadow_note", {object, builder.getInt64(*whole)});
  else
    forget(builder, whole ? object : argument, builder.getInt64(whole.value_or(bytes)));
}

/// For the functions that write through a pointer which is not among their arguments.
void ShadowKeeper::noteResult(CallBase& call, StringRef name) {
  const auto pointerAt = [&](unsigned index) {
    Value* argument = index < call.arg_size() ? call.getArgOperand(index) : nullptr;
    return argument != nullptr && argument->getType()->isPointerTy() ? argument : nullptr;
  };
  const auto isOneOf = [&](StringRef names) { return names.contains(' ' + name.str() + ' '); };
  const auto after = [&](StringRef entry, llvm::ArrayRef<Value*> arguments) {
    ProbeBuilder builder(placeAfter(call));
    if (!llvm::is_contained(arguments, nullptr)) runtime_.call(builder, entry, arguments);
  };
  Value* result = call.getType()->isPointerTy() ? &call : nullptr;
  if (isOneOf(" strtok strtok_r strsep ")) after("shadow_note_token", {result});
  if (isOneOf(" getline getdelim ")) after("shadow_note_line", {pointerAt(0), pointerAt(1)});
  if (name.starts_with("getopt_long")) after("shadow_note_options", {pointerAt(3)});
  if (isOneOf(" localtime gmtime ctime asctime readdir setlocale localeconv strerror "))
    after("shadow_forget", {result, ProbeBuilder(&call).getInt64(kLibraryRecordBytes)});
}

/// Whether another file's function keeps the shadow is known only when the program runs.
void ShadowKeeper::lendArguments(CallBase& call, Function& callee) {
  const auto isPointer = [](const Value* value) { return value->getType()->isPointerTy(); };
  if (!isPointer(&call) && llvm::none_of(call.args(), isPointer)) return;
  ProbeBuilder test(&call);
  Value* record = &recordOfCallee(callee);
  LoadInst* keepsShadow =
      test.CreateLoad(test.getInt8Ty(), test.offset(record, offsetof(wire::Callee, keepsShadow)));
  keepsShadow->setAtomic(llvm::AtomicOrdering::Unordered);
  ProbeBuilder cold(coldPlaceBefore(&call, test.CreateIsNull(keepsShadow)));
  bool isAnnounced = false;
  for (unsigned index = 0; index < call.arg_size(); ++index) {
    Value* argument = call.getArgOperand(index);
    if (!isPointer(argument) || isConstantMemory(argument)) continue;
    Value* object = llvm::getUnderlyingObject(argument);
    const auto whole = bytesOfVariable(object, layout_);
    callCold(runtime_, cold, "shadow_lend",
             {record, whole ? object : argument,
              whole ? cold.getInt64(*whole) : bytesLentThrough(cold, call, index)});
    isAnnounced = true;
  }
  if (!isAnnounced) callCold(runtime_, cold, "shadow_lend", {record, record, cold.getInt64(0)});
}

void ShadowKeeper::aroundCall(CallBase& call) {
  Function* callee = calleeOf(call);
  const std::string name = callee == nullptr ? "?" : cNameOf(*callee);
  if (check_ != nullptr) verifyArguments(call, name);
  if (call.isInlineAsm() || printsCount(call, name))
    for (Value* argument : call.args()) noteArgument(call, argument, kLentScalarBytes);
  if (scansUnboundedText(call, name)) lendArguments(call, *callee);
  if (followHeap(call) || noteBuffer(call, name)) return;
  const auto filled = callee == nullptr ? std::nullopt : argumentsFilledBy(*callee);
  if (!filled && callee != nullptr && !callee->isIntrinsic()) return lendArguments(call, *callee);
  std::uint64_t bytes =
      StringRef(name).starts_with("strto") || name == "strsep" || name == "getline"
          ? kLentScalarBytes
          : kFilledBytes;
  if (!filled) bytes = 0;
  const auto [first, end] = filled.value_or(std::pair(0U, UINT_MAX));
  for (unsigned index = first; index < std::min(end, call.arg_size()); ++index)
    noteArgument(call, call.getArgOperand(index), bytes);
  noteResult(call, name);
}

} // namespace tacit::instrument
