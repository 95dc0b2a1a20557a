#include "instrument/runtime.h"

#include "instrument/field_reader.h"

#include <bit>

namespace tacit::instrument {

Value* Runtime::call(ProbeBuilder& builder, StringRef name, llvm::ArrayRef<Value*> arguments,
                     llvm::Type* result) {
  llvm::SmallVector<llvm::Type*, 5> parameters;
  for (const Value* argument : arguments) parameters.push_back(argument->getType());
  auto* type =
      llvm::FunctionType::get(result != nullptr ? result : builder.getVoidTy(), parameters, false);
  llvm::FunctionCallee callee = module_.getOrInsertFunction("__tacit_" + name.str(), type);
  if (auto* function = dyn_cast<Function>(callee.getCallee());
      function && !function->doesNotThrow()) {
    function->setDoesNotThrow();
    function->addFnAttr(llvm::Attribute::NonLazyBind);
  }
  return builder.CreateCall(callee, arguments);
}

Value* Runtime::snapshot(ProbeBuilder& builder, Value* out, Value* root,
                         llvm::ArrayRef<wire::Field> fields, Value* frame) {
  llvm::SmallVector<wire::Word, 16> words;
  for (const wire::Field& field : fields) words.push_back(std::bit_cast<wire::Word>(field));
  llvm::Constant* contents = llvm::ConstantDataArray::get(module_.getContext(), words);
  llvm::GlobalVariable*& table = tables_[contents];
  if (table == nullptr) {
    table = new llvm::GlobalVariable(module_, contents->getType(), /*isConstant=*/true,
                                     llvm::GlobalValue::PrivateLinkage, contents, "__tacit_fields");
    hideFromSanitizers(*table);
  }
  const bool mindsFrees = frame != nullptr;
  if (!mindsFrees) frame = llvm::ConstantPointerNull::get(builder.getPtrTy());
  auto* absent = llvm::cast<CallBase>(
      call(builder, "snapshot", {out, root, table, builder.getInt32(fields.size()), frame},
           builder.getInt64Ty()));
  if (Function* reader = readerOf(module_, absent->getFunctionType(), fields, mindsFrees))
    absent->setCalledFunction(reader);
  return absent;
}

llvm::GlobalVariable& Runtime::record() {
  if (record_ != nullptr) return *record_;
  llvm::LLVMContext& context = module_.getContext();
  llvm::Type* half = llvm::Type::getInt32Ty(context);
  llvm::Type* word = llvm::Type::getInt64Ty(context);
  llvm::Type* pointer = llvm::PointerType::getUnqual(context);
  auto* type = llvm::StructType::get(
      context, {half, half, half, half, word, word, pointer, pointer, pointer});
  record_ = new llvm::GlobalVariable(module_, type, /*isConstant=*/false,
                                     llvm::GlobalValue::InternalLinkage,
                                     llvm::Constant::getNullValue(type), "__tacit_module");
  hideFromSanitizers(*record_);
  return *record_;
}

void hideFromSanitizers(llvm::GlobalVariable& global) {
  llvm::GlobalValue::SanitizerMetadata exemption;
  exemption.NoAddress = exemption.NoHWAddress = 1;
  global.setSanitizerMetadata(exemption);
}

AllocaInst* newLocal(ProbeBuilder& builder, llvm::Type* type) {
  BasicBlock& entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
  auto* local = new AllocaInst(type, 0, "", entry.begin());
  local->setNoSanitizeMetadata();
  return local;
}

wire::Scalar wireScalarOf(const model::Type& type) {
  if (type.isFloat()) return type.bits == 32 ? wire::Scalar::Float : wire::Scalar::Unsigned;
  return type.isSigned && !type.isPointer() ? wire::Scalar::Signed : wire::Scalar::Unsigned;
}

Value* loadBytes(ProbeBuilder& builder, Value* address, std::int64_t bit, const model::Type& type) {
  llvm::Type* bytes = builder.getIntNTy(llvm::alignTo((bit % 8) + type.bits, 8));
  if (type.isFloat() && type.bits == 32) bytes = builder.getFloatTy();
  return builder.CreateAlignedLoad(bytes, builder.offset(address, bit / 8), llvm::Align(1));
}

Value* storeWord(ProbeBuilder& builder, Value* out, Value* value, const model::Type& type,
                 unsigned shift) {
  Value* absent = nullptr;
  if (value->getType()->isFloatTy()) value = builder.widenedQuietly(value);
  if (value->getType()->isIntegerTy()) {
    if (shift != 0) value = builder.CreateLShr(value, shift);
    if (type.bits < value->getType()->getIntegerBitWidth())
      value = builder.CreateTrunc(value, builder.getIntNTy(type.bits));
    Value* word = builder.CreateIntCast(value, builder.getInt64Ty(), type.isSigned);
    if (isWide(type)) {
      absent =
          builder.CreateICmpNE(builder.CreateIntCast(word, value->getType(), type.isSigned), value);
      word = builder.CreateSelect(absent, builder.getInt64(0), word);
      absent = builder.CreateZExt(absent, builder.getInt64Ty());
    }
    value = word;
  }
  builder.CreateStore(value, out);
  return absent;
}

} // namespace tacit::instrument
