#include "instrument/fault_symbols.h"

#include "instrument/eligibility.h"
#include "instrument/heap_calls.h"
#include "instrument/runtime.h"

namespace tacit::instrument {
namespace {

bool holdsLabel(const llvm::Constant* constant) {
  if (isa<llvm::BlockAddress>(constant)) return true;
  return !isa<llvm::GlobalValue>(constant) &&
         llvm::any_of(constant->operand_values(), [](const Value* part) {
           return holdsLabel(llvm::cast<llvm::Constant>(part));
         });
}

bool getsStandIn(const Function& function) {
  if (function.isDeclaration() || obstacleIn(function)) return false;
  return !function.hasAvailableExternallyLinkage() ||
         function.hasFnAttribute(llvm::Attribute::AlwaysInline);
}

bool canBeBorrowed(const llvm::GlobalValue& symbol) {
  // The linker may drop such a symbol's group, and then nothing outside it may point there.
  if (symbol.getName().starts_with("llvm.") || (symbol.hasLocalLinkage() && symbol.hasComdat()) ||
      symbol.getSection() == "llvm.metadata" || symbol.getAddressSpace() != 0)
    return false;
  const auto* variable = dyn_cast<llvm::GlobalVariable>(&symbol);
  return variable == nullptr || !variable->hasInitializer() ||
         !holdsLabel(variable->getInitializer());
}

/// Whether the operand must be a constant, or may as well lead to the overlay's own function.
bool staysAsItIs(const llvm::Use& operand, const llvm::DenseSet<const Value*>& standIns) {
  if (isa<llvm::LandingPadInst>(operand.getUser())) return true;
  const auto* call = dyn_cast<CallBase>(operand.getUser());
  if (call == nullptr) return false;
  if (call->getIntrinsicID() == llvm::Intrinsic::eh_typeid_for) return true;
  if (!call->isCallee(&operand) || !standIns.contains(operand)) return false;
  const auto* callee = llvm::cast<Function>(operand);
  return callee->hasLocalLinkage() || callee->hasFnAttribute(llvm::Attribute::AlwaysInline);
}

void forEachConstantOperand(const std::vector<Function*>& functions,
                            llvm::function_ref<void(llvm::Use&)> visit) {
  const llvm::DenseSet<const Value*> standIns(functions.begin(), functions.end());
  std::vector<llvm::Use*> operands;
  for (Function* function : functions)
    for (Instruction& instruction : llvm::instructions(*function))
      for (llvm::Use& operand : instruction.operands())
        if (isa<llvm::Constant>(operand) && !isa<llvm::ConstantData>(operand) &&
            !staysAsItIs(operand, standIns))
          operands.push_back(&operand);
  for (llvm::Use* operand : operands) visit(*operand);
}

void collectSymbols(llvm::Constant* constant, llvm::SetVector<llvm::GlobalValue*>& symbols) {
  if (auto* symbol = dyn_cast<llvm::GlobalValue>(constant)) {
    if (canBeBorrowed(*symbol)) symbols.insert(symbol);
  } else if (!isa<llvm::BlockAddress>(constant)) {
    for (Value* part : constant->operand_values())
      collectSymbols(llvm::cast<llvm::Constant>(part), symbols);
  }
}

/// Computes constants at the start of one function.
class Borrower {
public:
  Borrower(Function& function, llvm::GlobalVariable& table,
           const llvm::DenseMap<Value*, std::uint64_t>& numbers)
      : builder_(startOf(function)), numbers_(numbers),
        symbols_(builder_.CreateLoad(builder_.getPtrTy(), &table)) {}

  Value* valueOf(llvm::Constant* constant) {
    if (Value* known = values_.lookup(constant)) return known;
    Value* value = compute(constant);
    return values_[constant] = value;
  }

private:
  Value* compute(llvm::Constant* constant) {
    llvm::Type* pointer = builder_.getPtrTy();
    if (const auto number = numbers_.find(constant); number != numbers_.end()) {
      Value* entry = builder_.CreateLoad(pointer, wordAddress(builder_, symbols_, number->second));
      if (!llvm::cast<llvm::GlobalValue>(constant)->isThreadLocal()) return entry;
      return builder_.CreateCall(llvm::FunctionType::get(pointer, false), entry);
    }
    if (!isa<llvm::ConstantExpr, llvm::ConstantStruct, llvm::ConstantArray>(constant))
      return constant;
    llvm::SmallVector<Value*> parts;
    for (Value* part : constant->operand_values())
      parts.push_back(valueOf(llvm::cast<llvm::Constant>(part)));
    if (llvm::equal(parts, constant->operand_values())) return constant;
    if (auto* formula = dyn_cast<llvm::ConstantExpr>(constant)) {
      Instruction* instruction = builder_.Insert(formula->getAsInstruction());
      for (unsigned at = 0; at < parts.size(); ++at) instruction->setOperand(at, parts[at]);
      return instruction;
    }
    Value* whole = llvm::PoisonValue::get(constant->getType());
    for (unsigned at = 0; at < parts.size(); ++at)
      whole = builder_.CreateInsertValue(whole, parts[at], at);
    return whole;
  }

  ProbeBuilder builder_;
  const llvm::DenseMap<Value*, std::uint64_t>& numbers_;
  Value* symbols_;
  llvm::DenseMap<Value*, Value*> values_;
};

} // namespace

SharedSymbols::SharedSymbols(llvm::Module& module) {
  for (Function& function : module)
    if (getsStandIn(function)) functions.push_back(&function);
  // A fault or a check may want a global that no function names.
  for (llvm::GlobalVariable& global : module.globals())
    if (!global.isDeclarationForLinker()) collectSymbols(&global, borrowed);
  forEachConstantOperand(functions, [&](llvm::Use& operand) {
    collectSymbols(llvm::cast<llvm::Constant>(operand), borrowed);
  });
}

void borrowSymbols(const SharedSymbols& symbols, llvm::GlobalVariable& table) {
  llvm::DenseMap<Value*, std::uint64_t> numbers;
  for (const auto& [number, symbol] : llvm::enumerate(symbols.borrowed)) numbers[symbol] = number;
  std::map<Function*, Borrower> borrowers;
  std::vector<Instruction*> spent;
  forEachConstantOperand(symbols.functions, [&](llvm::Use& operand) {
    auto* user = llvm::cast<Instruction>(operand.getUser());
    Function* function = user->getFunction();
    Borrower& borrower = borrowers.try_emplace(function, *function, table, numbers).first->second;
    operand = borrower.valueOf(llvm::cast<llvm::Constant>(operand));
    const auto* call = dyn_cast<llvm::IntrinsicInst>(user);
    if (call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::threadlocal_address &&
        !isa<llvm::Constant>(operand))
      spent.push_back(user);
  });
  for (Instruction* call : spent) {
    call->replaceAllUsesWith(call->getOperand(0));
    call->eraseFromParent();
  }
}

llvm::Constant* tableEntryFor(llvm::GlobalValue& symbol) {
  if (!symbol.isThreadLocal()) return &symbol;
  Function* finder = Function::createWithDefaultAttr(
      llvm::FunctionType::get(symbol.getType(), false), llvm::GlobalValue::InternalLinkage, 0,
      "__tacit_thread_local", symbol.getParent());
  llvm::IRBuilder<> builder(BasicBlock::Create(symbol.getContext(), "", finder));
  builder.CreateRet(builder.CreateThreadLocalAddress(&symbol));
  return finder;
}

llvm::GlobalVariable* addPrivateData(llvm::Module& module, llvm::Constant* contents,
                                     bool isConstant) {
  auto* global =
      new llvm::GlobalVariable(module, contents->getType(), isConstant,
                               llvm::GlobalValue::PrivateLinkage, contents, "__tacit_fault_data");
  global->setAlignment(llvm::Align(sizeof(void*)));
  hideFromSanitizers(*global);
  return global;
}

llvm::GlobalVariable* addPointerArray(llvm::Module& module,
                                      llvm::ArrayRef<llvm::Constant*> pointers) {
  auto* type =
      llvm::ArrayType::get(llvm::PointerType::getUnqual(module.getContext()), pointers.size());
  return addPrivateData(module, llvm::ConstantArray::get(type, pointers), /*isConstant=*/true);
}

} // namespace tacit::instrument
