// Finds the variables, fields, enumerators and types that a spec names, by debug information.
#pragma once

#include "instrument/source_types.h"

namespace tacit::instrument {

struct FoundMember {
  const DIDerivedType* member = nullptr;
  /// From the start of the record that was searched.
  std::uint64_t bitOffset = 0;
};

/// Looks in bases and anonymous members too.
std::optional<FoundMember> findMember(const DIType* record, StringRef name);

class SpecNames {
public:
  SpecNames(llvm::Module& module, TypeIndex& types);

  /// One of `function`'s own static locals comes before a global. Null if there is neither.
  llvm::GlobalVariable* global(const std::string& name, const Function& function) const;
  /// Null if it is not known.
  const DIType* typeOf(const llvm::GlobalVariable& global) const;
  std::optional<Int> enumerator(const std::string& name) const;
  /// For the target of a cast such as `struct node *`.
  std::optional<const DIType*> pointeeNamed(StringRef pointerType) const;

private:
  llvm::LLVMContext& context_;
  TypeIndex& types_;
  std::multimap<std::string, llvm::GlobalVariable*> globals_;
  std::map<std::string, Int> enumerators_;
  llvm::StringMap<const DIType*> pointees_;
};

} // namespace tacit::instrument
