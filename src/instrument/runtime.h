// Calls into the runtime, as `wire/abi.h` declares it, and the words that rows are made of.
#pragma once

#include "instrument/ir.h"
#include "wire/abi.h"

namespace tacit::instrument {

class Runtime {
public:
  explicit Runtime(llvm::Module& module) : module_(module) {}

  /// Calls `__tacit_<name>`, whose parameters have the types of `arguments`.
  Value* call(ProbeBuilder& builder, StringRef name, llvm::ArrayRef<Value*> arguments,
              llvm::Type* result = nullptr);
  /// Gives 1 if the fields could not be read, else 0. `frame` may be null.
  Value* snapshot(ProbeBuilder& builder, Value* out, Value* root,
                  llvm::ArrayRef<wire::Field> fields, Value* frame);
  /// The module's `wire::ModuleRecord`, which has no contents until `embed`.
  llvm::GlobalVariable& record();

private:
  llvm::Module& module_;
  llvm::GlobalVariable* record_ = nullptr;
  llvm::DenseMap<llvm::Constant*, llvm::GlobalVariable*> tables_;
};

void hideFromSanitizers(llvm::GlobalVariable& global);

/// A new stack slot in the function that `builder` is in.
AllocaInst* newLocal(ProbeBuilder& builder, llvm::Type* type);
inline Value* wordAddress(ProbeBuilder& builder, Value* words, std::uint64_t index) {
  return builder.offset(words, static_cast<std::int64_t>(index * sizeof(wire::Word)));
}

wire::Scalar wireScalarOf(const model::Type& type);
/// Whether some values of the type do not fit a word.
inline bool isWide(const model::Type& type) { return type.bits > 64; }

/// Reads just the bytes that hold a scalar which starts `bit` bits above `address`.
Value* loadBytes(ProbeBuilder& builder, Value* address, std::int64_t bit, const model::Type& type);

/// Stores the scalar that starts `shift` bits up in `value` as a row holds it. For a wide type,
/// gives 1 if the value is absent because it does not fit, and else 0. Otherwise gives null.
Value* storeWord(ProbeBuilder& builder, Value* out, Value* value, const model::Type& type,
                 unsigned shift = 0);

} // namespace tacit::instrument
