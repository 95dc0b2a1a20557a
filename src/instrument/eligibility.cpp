#include "instrument/eligibility.h"

#include "instrument/type_views.h"

#include <llvm/IR/InlineAsm.h>

namespace tacit::instrument {
namespace {

/// One constructor or destructor can become several functions, of which one has its body.
bool onlyForwards(const Function& function) {
  if (roleOf(function) == Role::Ordinary) return false;
  const llvm::DISubprogram* declaration = function.getSubprogram()->getDeclaration();
  if (function.getName().ends_with("D0Ev")) return true;
  return llvm::any_of(llvm::instructions(function), [&](const Instruction& instruction) {
    const auto* call = dyn_cast<CallBase>(&instruction);
    const Function* callee = call == nullptr ? nullptr : calleeOf(*call);
    const llvm::DISubprogram* source = callee == nullptr ? nullptr : callee->getSubprogram();
    return source != nullptr && callee != &function && source->getDeclaration() == declaration;
  });
}

/// Whether the call compiles only after the optimiser has folded constants into it or removed it.
bool reliesOnOptimiser(const CallBase& call) {
  if (call.hasFnAttr("dontcall-error") || call.hasFnAttr("dontcall-warn")) return true;
  const auto* assembly = dyn_cast<llvm::InlineAsm>(call.getCalledOperand());
  if (assembly == nullptr) return false;
  unsigned argument = 0;
  for (const llvm::InlineAsm::ConstraintInfo& constraint : assembly->ParseConstraints()) {
    if (!constraint.hasArg()) continue;
    const auto isImmediate = [](const std::string& code) {
      return StringRef("insIJKLMNOeZ").contains(code);
    };
    if (!isa<llvm::Constant>(call.getArgOperand(argument++)) &&
        llvm::all_of(constraint.Codes, isImmediate))
      return true;
  }
  return false;
}

/// A second copy of such text would define its symbols twice.
bool definesSymbols(const CallBase& call) {
  const auto* assembly = dyn_cast<llvm::InlineAsm>(call.getCalledOperand());
  if (assembly == nullptr) return false;
  llvm::SmallVector<StringRef> statements;
  llvm::SplitString(assembly->getAsmString(), statements, "\n;");
  return llvm::any_of(statements, [](StringRef statement) {
    const auto [label, rest] = statement.trim().split(':');
    return label.size() != statement.trim().size() && !label.empty() && !llvm::isDigit(label[0]) &&
           llvm::all_of(label, [](char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; });
  });
}

} // namespace

bool isWanted(const Function& function, const ModuleFacts& module) {
  const llvm::DISubprogram* source = function.getSubprogram();
  if (function.isDeclaration() || source == nullptr || source->getType() == nullptr) return false;
  if (source->isArtificial() || source->isThunk() || source->getName().empty()) return false;
  const std::string path = pathOf(source->getFile());
  return !module.options.isSystemFile(path) && !onlyForwards(function) &&
         module.options.selects(module.names.nameOf(*source), path);
}

std::optional<std::string> obstacleIn(const Function& function) {
  if (function.isPresplitCoroutine()) return "it is a coroutine";
  if (function.hasFnAttribute(llvm::Attribute::Naked)) return "it is a naked function";
  if (function.getCallingConv() == llvm::CallingConv::X86_INTR ||
      function.hasFnAttribute("no_caller_saved_registers"))
    return "it is an interrupt handler";
  if (function.isVarArg() &&
      llvm::any_of(function.args(), [](const auto& argument) { return argument.hasByValAttr(); }))
    return "it takes both a large struct by value and variable arguments";
  for (const Instruction& instruction : llvm::instructions(function)) {
    const auto* call = dyn_cast<CallBase>(&instruction);
    if (call == nullptr) continue;
    if (call->isMustTailCall()) return "it ends in a musttail call";
    if (reliesOnOptimiser(*call)) return "it compiles only when optimised";
    if (definesSymbols(*call)) return "its inline assembly defines a label";
  }
  return std::nullopt;
}

} // namespace tacit::instrument
