// Types, functions and files as the source spells them.
#pragma once

#include "instrument/ir.h"

namespace tacit::instrument {

bool isCxx(const llvm::DISubprogram& function);

/// Absolute and normalised.
std::string pathOf(const llvm::DIFile* file);

/// `const char *name`, `int (*name)(int)`. With no name, the type alone.
std::string declarationOf(const DIType* type, const std::string& name, bool isCxx);
/// `struct node *`, as a cast to point at `pointee` writes it.
std::string pointerTypeName(const DIType* pointee, bool isCxx);
/// `ns::Stack<int>`, or for a record without a name, that of its typedef.
std::string recordName(const DIType* type);
/// Qualified, except for a static local.
std::string globalName(const llvm::GlobalValue& global);

/// Names the functions of a module. A lambda goes by the variable that holds it.
class FunctionNames {
public:
  explicit FunctionNames(const llvm::Module& module);

  /// Qualified, without template arguments.
  std::string nameOf(const llvm::DISubprogram& function) const;
  /// `parameters` has one name for each parameter, `this` included. Any may be empty.
  std::string signatureOf(const llvm::DISubprogram& function,
                          llvm::ArrayRef<std::string> parameters) const;

private:
  std::string qualified(const llvm::DIScope* scope, bool withArguments) const;

  llvm::DenseMap<const DIType*, StringRef> closures_;
};

} // namespace tacit::instrument
