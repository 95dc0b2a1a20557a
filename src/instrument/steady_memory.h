// Keeps the shadow of wire/shadow.h up to date in one function, and checks reads against it.
#pragma once

#include "instrument/runtime.h"
#include "instrument/subject.h"

namespace tacit::instrument {

/// A module that keeps the shadow declares this variable.
inline constexpr StringRef kShadowBase = "__tacit_shadow";
Value* shadowBaseOf(llvm::Module& module);

class ShadowKeeper {
public:
  /// `check` is the record to report with, or null if the function's reads are not checked.
  ShadowKeeper(Runtime& runtime, Function& function, const Variables& variables, ModuleFacts& facts,
               Value* check);

  void afterWrite(Instruction& write);
  void afterRead(LoadInst& read);
  void aroundCall(CallBase& call);

private:
  Value* shadowOf(ProbeBuilder& builder, Value* address);
  void forget(ProbeBuilder& builder, Value* address, Value* bytes);
  void startVariable(const Variable& variable, Instruction* start);
  bool followHeap(CallBase& call);
  void verifyArguments(CallBase& call, StringRef name);
  bool noteBuffer(CallBase& call, StringRef name);
  void noteArgument(CallBase& call, Value* argument, std::uint64_t bytes);
  void noteResult(CallBase& call, StringRef name);
  void lendArguments(CallBase& call, Function& callee);

  Runtime& runtime_;
  ModuleFacts& facts_;
  const llvm::DataLayout& layout_;
  Value* check_;
  llvm::MDNode* aliasTag_;
  Value* base_ = nullptr;
};

} // namespace tacit::instrument
