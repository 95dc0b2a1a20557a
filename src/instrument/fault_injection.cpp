#include "instrument/fault_injection.h"

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "instrument/fault_sites.h"
#include "instrument/heap_calls.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace tacit::instrument {
namespace {

/// Marks the bitcode that a module carries.
constexpr StringRef kCarriedMark = "tacit.carried";
constexpr StringRef kOfferingName = "__tacit_offering_constructor";

/// Those that decide which functions get checks, and how hard the optimiser works on them.
std::string carriedArguments(const llvm::Module& module, const Options& options) {
  std::string text = (*module.debug_compile_units_begin())->isOptimized() ? "-O2\n" : "-O0\n";
  for (const std::string& glob : options.only) text += "--tacit-only=" + glob + '\n';
  for (const std::string& glob : options.skip) text += "--tacit-skip=" + glob + '\n';
  for (const std::string& folder : options.systemFolders) text += "-isystem\n" + folder + '\n';
  return text;
}

std::string contentsOf(llvm::Module& module, const Options& options) {
  std::string contents = carriedArguments(module, options) + '\0';
  llvm::raw_string_ostream out(contents);
  llvm::NamedMDNode* mark = module.getOrInsertNamedMetadata(kCarriedMark);
  llvm::WriteBitcodeToFile(module, out);
  mark->eraseFromParent();
  return contents;
}

void deferToStandIn(Function& function, llvm::GlobalVariable& standIns, std::uint64_t number) {
  BasicBlock& entry = function.getEntryBlock();
  BasicBlock* own = entry.splitBasicBlock(startOf(function));
  BasicBlock* other = BasicBlock::Create(function.getContext(), "", &function);
  ProbeBuilder test(entry.getTerminator());
  test.SetCurrentDebugLocation({});
  Value* standIn = test.CreateLoad(test.getPtrTy(), wordAddress(test, &standIns, number));
  test.CreateCondBr(test.CreateIsNotNull(standIn), other, own,
                    llvm::MDBuilder(function.getContext()).createUnlikelyBranchWeights());
  entry.back().eraseFromParent();

  llvm::IRBuilder<> builder(other);
  llvm::CallInst* call =
      builder.CreateCall(function.getFunctionType(), standIn,
                         llvm::to_vector_of<Value*>(llvm::make_pointer_range(function.args())));
  call->setCallingConv(function.getCallingConv());
  call->setAttributes(function.getAttributes().removeFnAttributes(function.getContext()));
  // Only that hands on variable arguments.
  if (function.isVarArg()) call->setTailCallKind(llvm::CallInst::TCK_MustTail);
  call->getType()->isVoidTy() ? builder.CreateRetVoid() : builder.CreateRet(call);
}

void addOffer(llvm::Module& module, const SharedSymbols& symbols, const std::string& contents) {
  llvm::IRBuilder<> constants(module.getContext());
  llvm::GlobalVariable* standIns =
      addPrivateData(module,
                     llvm::Constant::getNullValue(
                         llvm::ArrayType::get(constants.getPtrTy(), symbols.functions.size() + 1)),
                     /*isConstant=*/false);
  for (const auto& [number, function] : llvm::enumerate(symbols.functions))
    deferToStandIn(*function, *standIns, number);
  std::vector<llvm::Constant*> entries;
  for (llvm::GlobalValue* symbol : symbols.borrowed) entries.push_back(tableEntryFor(*symbol));
  llvm::GlobalVariable* offer = addPrivateData(
      module,
      llvm::ConstantStruct::getAnon(
          {constants.getInt64(wire::fault::kVersion), constants.getInt64(stableHash(contents)),
           constants.getInt64(contents.size()),
           addPrivateData(module, llvm::ConstantDataArray::getString(module.getContext(), contents),
                          /*isConstant=*/true),
           addPointerArray(module, entries), standIns}),
      /*isConstant=*/false);

  Function* constructor = Function::createWithDefaultAttr(
      llvm::FunctionType::get(constants.getVoidTy(), false), llvm::GlobalValue::InternalLinkage, 0,
      kOfferingName, &module);
  ProbeBuilder builder(llvm::ReturnInst::Create(
      module.getContext(), BasicBlock::Create(module.getContext(), "", constructor)));
  Runtime(module).call(builder, "offer", {offer});
  llvm::appendToGlobalCtors(module, constructor, /*Priority=*/1);
}

/// The program runs its own constructors, and has its own copy of all that is not needed here.
void dropProgramsLists(llvm::Module& module) {
  module.setModuleInlineAsm("");
  for (llvm::GlobalVariable& global : llvm::make_early_inc_range(module.globals()))
    if (global.hasAppendingLinkage()) global.eraseFromParent();
}

/// The checks add one. It may need the program's globals, which the loader cannot give it.
Function* takeConstructor(llvm::Module& module) {
  llvm::GlobalVariable* list = module.getNamedGlobal("llvm.global_ctors");
  if (list == nullptr) return nullptr;
  llvm::Constant* function =
      list->getInitializer()->getAggregateElement(0U)->getAggregateElement(1);
  list->eraseFromParent();
  return llvm::cast<Function>(function);
}

void makeLibraryCode(llvm::Module& module) {
  for (llvm::GlobalValue& symbol : module.global_values()) {
    if (symbol.getName().starts_with("llvm.")) continue;
    symbol.setVisibility(llvm::GlobalValue::DefaultVisibility);
    if (!symbol.isDeclaration() && !symbol.hasLocalLinkage())
      symbol.setLinkage(llvm::GlobalValue::InternalLinkage);
    symbol.setDSOLocal(!symbol.isDeclaration());
    if (auto* object = dyn_cast<llvm::GlobalObject>(&symbol)) object->setComdat(nullptr);
  }
  llvm::Type* level = llvm::Type::getInt32Ty(module.getContext());
  for (const auto& [flag, value] : {std::pair("PIC Level", 2), std::pair("PIE Level", 0)})
    module.setModuleFlag(llvm::Module::Max, flag,
                         llvm::ConstantAsMetadata::get(ConstantInt::get(level, value)));
  llvm::ModuleAnalysisManager unused;
  llvm::GlobalDCEPass().run(module, unused);
}

/// `tacit inject` names the bitcode's file after the module's hash.
void makeOverlay(llvm::Module& module, const Options& options, llvm::function_ref<void()> enforce) {
  const std::string path = module.getModuleIdentifier();
  std::uint64_t hash = 0;
  if (llvm::sys::path::stem(path).getAsInteger(16, hash))
    throw Error("this bitcode is for 'tacit inject' to compile");
  SharedSymbols symbols(module);
  dropProgramsLists(module);
  FaultSites sites(module, options, symbols);
  if (options.enforcedSpec.empty())
    replaceFile(path + wire::fault::kSiteMapSuffix, model::encode(sites.map()));
  else
    enforce();
  llvm::GlobalVariable& table = *addPrivateData(
      module, llvm::ConstantPointerNull::get(llvm::PointerType::getUnqual(module.getContext())),
      /*isConstant=*/false);
  Function* start = takeConstructor(module);
  llvm::appendToUsed(module, &sites.add(hash, table, start));
  if (start != nullptr) symbols.functions.push_back(start);
  borrowSymbols(symbols, table);
  makeLibraryCode(module);
  std::string fault;
  if (llvm::raw_string_ostream out(fault); llvm::verifyModule(module, &out))
    throw Error("the fault sites came out wrong, which is a bug in Tacit: " + fault);
}

} // namespace

void addInjection(llvm::Module& module, const Options& options,
                  llvm::function_ref<void()> instrument) {
  if (module.getNamedMetadata(kCarriedMark) != nullptr)
    return makeOverlay(module, options, instrument);
  if (module.getFunction(kOfferingName) != nullptr) return;
  const SharedSymbols symbols(module);
  const std::string contents = contentsOf(module, options);
  instrument();
  addOffer(module, symbols, contents);
}

} // namespace tacit::instrument
