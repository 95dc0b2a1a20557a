// What memory a function may change, by itself or through its callees.
#pragma once

#include "instrument/aliasing.h"

namespace tacit::instrument {

class Effects {
public:
  static Effects anything();

  /// Each says whether it was news.
  bool add(const AliasClass& written);
  bool add(const Effects& other);

  /// A container that changes may give up the memory of its elements.
  bool mayFree() const { return isAnything_ || writes_.contains({0, kElementClass}); }
  bool mayWrite(const AliasClass& memory) const;
  /// Whether a write that is known hits this very field or variable.
  bool isSeenToWrite(const AliasClass& memory) const;
  /// As `model::Opaque::writes` has it.
  std::vector<AliasClass> classes() const;

private:
  std::set<AliasClass> writes_;
  bool isAnything_ = false;
};

class EffectIndex {
public:
  EffectIndex(llvm::Module& module, Aliasing& aliasing, Library& library);

  /// `owner` is the function that the instruction is in, or was cloned from.
  Effects of(const Instruction& instruction, const Function& owner);
  /// Leaves out the function's own locals.
  const Effects& of(const Function& function) const { return summaries_.at(&function); }
  /// The scalar variables that `effects` is seen to write, by name.
  std::vector<llvm::GlobalVariable*> globalsIn(const Effects& effects) const;

private:
  const Function* visibleCallee(const Instruction& instruction, const Function& owner);
  Effects ofCall(const CallBase& call, bool withLocals);
  Effects ofInstruction(const Instruction& instruction, bool withLocals);
  void addObject(Effects& effects, const Value* pointer, bool withLocals);

  Aliasing& aliasing_;
  Library& library_;
  llvm::DenseMap<const Function*, Effects> summaries_;
  std::map<AliasClass, llvm::GlobalVariable*> globals_;
};

/// Whether the function's text is in another file than the one being compiled.
bool isFromHeader(const Function& function);

} // namespace tacit::instrument
