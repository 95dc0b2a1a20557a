// The parts of LLVM that nearly every file of the pass needs. This header is precompiled.
#pragma once

#include "model/point.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallBitVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>

#include <map>
#include <optional>
#include <set>

namespace tacit::instrument {

using llvm::AllocaInst;
using llvm::BasicBlock;
using llvm::CallBase;
using llvm::ConstantInt;
using llvm::DICompositeType;
using llvm::DIDerivedType;
using llvm::DIType;
using llvm::dyn_cast;
using llvm::dyn_cast_or_null;
using llvm::Function;
using llvm::Instruction;
using llvm::isa;
using llvm::LoadInst;
using llvm::StoreInst;
using llvm::StringRef;
using llvm::Value;

/// Whether a sanitizer or a probe made it, and not the program's source.
inline bool isCheck(const Instruction& instruction) {
  return instruction.hasMetadata(llvm::LLVMContext::MD_nosanitize);
}

/// Builds code that the sanitizers leave alone.
class ProbeBuilder : public llvm::IRBuilder<llvm::ConstantFolder, llvm::IRBuilderCallbackInserter> {
public:
  explicit ProbeBuilder(Instruction* before)
      : IRBuilder(before->getContext(), llvm::ConstantFolder(),
                  llvm::IRBuilderCallbackInserter(&Instruction::setNoSanitizeMetadata)) {
    SetInsertPoint(before);
  }

  Value* offset(Value* pointer, std::int64_t bytes) {
    return bytes == 0 ? pointer : CreatePtrAdd(pointer, getInt64(bytes));
  }

  /// A float as a double. Widening a signalling NaN would raise an exception that the program can
  /// see, so it is made quiet first.
  Value* widenedQuietly(Value* single) {
    constexpr unsigned kQuietBit = 22;
    Value* bits = CreateBitCast(single, getInt32Ty());
    Value* isNan = CreateICmpUGT(CreateAnd(bits, 0x7fffffff), getInt32(0x7f800000));
    Value* quiet = CreateOr(bits, CreateShl(CreateZExt(isNan, getInt32Ty()), kQuietBit));
    return CreateFPExt(CreateBitCast(quiet, getFloatTy()), getDoubleTy());
  }
};

} // namespace tacit::instrument
