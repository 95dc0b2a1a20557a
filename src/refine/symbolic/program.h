// The bitcode of a program and its libraries. Each translation unit stays a module of its own, and
// is read in full only when it is needed.
#pragma once

#include "instrument/options.h"
#include "refine/symbolic/binary.h"
#include "refine/symbolic/routine.h"

#include <llvm/IR/LLVMContext.h>

namespace tacit::symbolic {

class Program {
public:
  /// Where the linker put a symbol.
  struct Address {
    const Binary* binary = nullptr;
    std::uint64_t offset = 0;
  };

  /// Throws `Error`.
  Program(const std::string& path, const std::string& models);
  ~Program();

  bool isLibrary() const { return !binaries_.front().isExecutable; }
  /// `name`, `file:name`, a signature or a symbol. Throws `Error` unless exactly one matches.
  const Routine& entryNamed(const std::string& name);

  /// What the linker binds it to, or a model of it. If neither is known, some declaration that is
  /// the same for all uses of the name.
  const llvm::GlobalValue& resolve(const llvm::GlobalValue& global);
  /// Null unless the resolved function has a body that is sure to be the one which runs.
  const Routine* routineOf(const llvm::Function& function);
  bool isModel(const llvm::GlobalValue& global) const;
  /// Of a function's probed copy, if it is static or inline.
  std::optional<Address> addressOf(const llvm::GlobalValue& global) const;

  /// Whether code runs before `main` that may change the globals.
  bool hasConstructors() const;
  /// What may call `routine` although `entry` does not, in words. Empty if there is nothing.
  std::string otherCaller(const Routine& routine, const Routine& entry);

private:
  struct Unit;

  void add(std::string_view bitcode, const Binary* binary, unsigned file);
  Unit& open(Unit& unit);
  Unit& unitOf(const llvm::GlobalValue& global) const { return *byModule_.at(global.getParent()); }
  std::vector<llvm::Function*> functionsNamed(const std::string& name, bool looksEverywhere,
                                              std::vector<std::string>& others);
  std::string otherCaller(const llvm::Function& function, std::set<std::string>& closed);

  std::vector<Binary> binaries_;
  std::string models_;
  instrument::Options options_;
  llvm::LLVMContext context_;
  std::vector<std::unique_ptr<Unit>> units_;
  llvm::DenseMap<const llvm::Module*, Unit*> byModule_;
  llvm::DenseMap<const llvm::GlobalValue*, const llvm::GlobalValue*> resolved_;
  std::map<const llvm::Function*, Routine> routines_;
};

} // namespace tacit::symbolic
